#include "source/archive_pass.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <memory>
#include <new>
#include <optional>
#include <vector>

#include "util/shared_library.h"

#define LIBARCHIVE(name) BENCHAUDIT_LAZY(libarchive(), archive_##name)

namespace benchaudit {
namespace {

const SharedLibrary& libarchive() {
  static const SharedLibrary library("libarchive.so.13");
  return library;
}

/// libarchive converts names to the thread's locale, and in the "C" locale loses those that are not ASCII.
class Utf8Names {
 public:
  Utf8Names() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(utf8);
  }
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() { uselocale(before_); }

 private:
  locale_t before_;
};

class ArchiveReader {
 public:
  enum class Content { members, one_stream };

  explicit ArchiveReader(const SeekableFile& file)
      : file_(file), handle_(LIBARCHIVE(read_new)(), LIBARCHIVE(read_free)) {
    if (!handle_) throw std::bad_alloc();
  }

  Result<void> open(Content content) {
    archive* const handle = handle_.get();
    // Anything but ARCHIVE_OK means that libarchive would run an outside program.
    if (LIBARCHIVE(read_support_filter_gzip)(handle) != ARCHIVE_OK ||
        LIBARCHIVE(read_support_filter_zstd)(handle) != ARCHIVE_OK) {
      return fail("this libarchive was built without gzip or Zstandard");
    }
    if (content == Content::one_stream) {
      LIBARCHIVE(read_support_format_raw)(handle);
    } else {
      LIBARCHIVE(read_support_format_tar)(handle);
      LIBARCHIVE(read_support_format_zip_seekable)(handle);
    }
    LIBARCHIVE(read_set_seek_callback)(handle, &on_seek);
    if (LIBARCHIVE(read_open2)(handle, this, nullptr, &on_read, &on_skip, nullptr) != ARCHIVE_OK)
      return failure();
    return {};
  }

  /// Nothing at the end.
  Result<std::optional<MemberHeader>> next() {
    archive_entry* entry = nullptr;
    const int status = LIBARCHIVE(read_next_header)(handle_.get(), &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return failure();
    const char* name = LIBARCHIVE(entry_pathname)(entry);
    if (name == nullptr) return fail("the name of one of its members cannot be decoded");
    MemberHeader header{.position = members_++, .name = name};
    header.declared_size = static_cast<std::uint64_t>(std::max<la_int64_t>(LIBARCHIVE(entry_size)(entry), 0));
    const auto type = LIBARCHIVE(entry_filetype)(entry);
    if (const char* original = LIBARCHIVE(entry_hardlink)(entry)) {
      header.target = original;
    } else if (const char* target = LIBARCHIVE(entry_symlink)(entry)) {
      header.type = Entry::Type::link;
      header.target = target;
    } else if (type != AE_IFREG) {
      header.type = type == AE_IFDIR ? Entry::Type::folder : Entry::Type::other;
    }
    return header;
  }

  Result<void> stream(PieceSink sink) {
    while (true) {
      const la_ssize_t got = LIBARCHIVE(read_data)(handle_.get(), output_.data(), output_.size());
      if (got < 0) return failure();
      if (got == 0 || !sink({output_.data(), static_cast<std::size_t>(got)})) return {};
    }
  }

 private:
  static constexpr std::size_t k_block = std::size_t{64} << 10U;

  tl::unexpected<Failure> failure() const {
    if (!input_state_) return tl::unexpected(input_state_.error());
    const char* cause = LIBARCHIVE(error_string)(handle_.get());
    return fail(fmt::format("it is damaged or no archive ({})", cause != nullptr ? cause : "cut off"));
  }

  static la_ssize_t on_read(archive*, void* self, const void** block) {
    auto& reader = *static_cast<ArchiveReader*>(self);
    const std::size_t length = std::min<std::uint64_t>(k_block, reader.file_.size() - reader.offset_);
    reader.input_state_ = reader.file_.read_at(reader.offset_, {reader.input_.data(), length});
    if (!reader.input_state_) return ARCHIVE_FATAL;
    reader.offset_ += length;
    *block = reader.input_.data();
    return static_cast<la_ssize_t>(length);
  }

  static la_int64_t on_skip(archive*, void* self, la_int64_t wanted) {
    auto& reader = *static_cast<ArchiveReader*>(self);
    const auto length = std::min(static_cast<std::uint64_t>(wanted), reader.file_.size() - reader.offset_);
    reader.offset_ += length;
    return static_cast<la_int64_t>(length);
  }

  static la_int64_t on_seek(archive*, void* self, la_int64_t distance, int whence) {
    auto& reader = *static_cast<ArchiveReader*>(self);
    const std::uint64_t size = reader.file_.size();
    const std::uint64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? reader.offset_ : size;
    const std::uint64_t to = from + static_cast<std::uint64_t>(distance);
    if (to > size) return ARCHIVE_FATAL;
    reader.offset_ = to;
    return static_cast<la_int64_t>(to);
  }

  const SeekableFile& file_;
  std::uint64_t offset_ = 0;
  std::size_t members_ = 0;
  Result<void> input_state_;
  std::vector<char> input_ = std::vector<char>(k_block);
  std::vector<char> output_ = std::vector<char>(k_block);
  Utf8Names names_;
  std::unique_ptr<archive, int (*)(archive*)> handle_;
};

Result<void> pass_over(const SeekableFile& file, ArchiveReader::Content content, MemberVisitor visit) {
  ArchiveReader reader(file);
  if (auto opened = reader.open(content); !opened) return opened;
  while (true) {
    const auto header = reader.next();
    if (!header) return tl::unexpected(header.error());
    const std::optional<MemberHeader>& member = *header;
    if (!member) break;
    const auto go_on = visit(*member, [&](PieceSink sink) { return reader.stream(sink); });
    if (!go_on) return tl::unexpected(go_on.error());
    if (!*go_on) break;
  }
  return file.confirm_unchanged();
}

}  // namespace

Result<void> pass_over_archive(const SeekableFile& file, MemberVisitor visit) {
  return pass_over(file, ArchiveReader::Content::members, visit);
}

bool is_compressed(std::string_view head) {
  return head.starts_with("\x1f\x8b") || head.starts_with("\x28\xb5\x2f\xfd");
}

Result<void> stream_decompressed(const SeekableFile& file, std::uint64_t limit, PieceSink sink) {
  return pass_over(
      file, ArchiveReader::Content::one_stream,
      [&](const MemberHeader&, MemberContent content) -> Result<bool> {
        std::uint64_t size = 0;
        const auto streamed =
            content([&](std::string_view piece) { return (size += piece.size()) <= limit && sink(piece); });
        if (!streamed) return tl::unexpected(streamed.error());
        if (size > limit)
          return fail(fmt::format("it unpacks to more than {} bytes", limit), Failure::Kind::over_limit);
        return false;
      });
}

}  // namespace benchaudit

#undef LIBARCHIVE
