#include "source/archive_pass.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdio>
#include <memory>
#include <new>
#include <optional>
#include <vector>

#include "util/shared_library.h"
#include "util/text.h"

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

constexpr std::size_t k_block = std::size_t{64} << 10U;

/// The bytes of a file from front to back, decompressed if they need it.
class FileContent {
 public:
  explicit FileContent(const SeekableFile& file) : file_(file) {
    std::array<char, 4> magic{};
    const std::string_view head(magic.data(), magic.size());
    if (file.size() >= magic.size() && file.read_at(0, magic) && is_compressed(head))
      decompressor_.emplace(head, [this] { return next_stored(); });
  }

  /// As a `PieceSupply`.
  Result<std::string_view> next() { return decompressor_ ? decompressor_->next() : next_stored(); }

  /// Hands over all that is left, which makes the decompressor verify its checksum.
  Result<void> stream(std::uint64_t limit, PieceSink sink) {
    for (std::uint64_t size = 0; size <= limit;) {
      const auto piece = next();
      if (!piece) return tl::unexpected(piece.error());
      size += piece->size();
      if (size <= limit && (piece->empty() || !sink(*piece))) return {};
    }
    return fail(fmt::format("it unpacks to more than {} bytes", limit), Failure::Kind::over_limit);
  }

  bool can_seek() const { return !decompressor_; }

  la_int64_t skip(la_int64_t wanted) {
    const auto length = std::min(static_cast<std::uint64_t>(wanted), file_.size() - offset_);
    offset_ += length;
    return static_cast<la_int64_t>(length);
  }

  la_int64_t seek(la_int64_t distance, int whence) {
    const std::uint64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? offset_ : file_.size();
    const std::uint64_t to = from + static_cast<std::uint64_t>(distance);
    if (to > file_.size()) return ARCHIVE_FATAL;
    offset_ = to;
    return static_cast<la_int64_t>(to);
  }

 private:
  Result<std::string_view> next_stored() {
    const std::size_t length = std::min<std::uint64_t>(k_block, file_.size() - offset_);
    if (auto filled = file_.read_at(offset_, {block_.data(), length}); !filled)
      return tl::unexpected(filled.error());
    offset_ += length;
    return std::string_view(block_.data(), length);
  }

  const SeekableFile& file_;
  std::uint64_t offset_ = 0;
  std::vector<char> block_ = std::vector<char>(k_block);
  std::optional<Decompressor> decompressor_;
};

class ArchiveReader {
 public:
  explicit ArchiveReader(const SeekableFile& file)
      : content_(file), handle_(LIBARCHIVE(read_new)(), LIBARCHIVE(read_free)) {
    if (!handle_) throw std::bad_alloc();
  }

  Result<void> open() {
    archive* const handle = handle_.get();
    LIBARCHIVE(read_support_format_tar)(handle);
    if (content_.can_seek()) {
      LIBARCHIVE(read_support_format_zip_seekable)(handle);
      LIBARCHIVE(read_set_seek_callback)(handle, &on_seek);
    }
    if (LIBARCHIVE(read_open2)(handle, this, nullptr, &on_read, content_.can_seek() ? &on_skip : nullptr,
                               nullptr) != ARCHIVE_OK)
      return failure();
    return {};
  }

  /// After the last member. libarchive takes a tar that stops between two members for a whole one.
  Result<void> confirm_end() {
    constexpr la_int64_t k_tar_block = 512;
    constexpr std::uint64_t k_most_padding = std::uint64_t{64} << 20U;
    archive* const handle = handle_.get();
    if (!input_state_) return failure();
    const bool is_zip = LIBARCHIVE(format)(handle) == ARCHIVE_FORMAT_ZIP;
    if (!is_zip &&
        LIBARCHIVE(filter_bytes)(handle, 0) - LIBARCHIVE(read_header_position)(handle) < k_tar_block)
      return fail(fmt::format("it is cut off after {}: the blocks of zeros that end a tar file are missing",
                              counted(members_, "member")));
    if (content_.can_seek()) return {};
    return content_.stream(k_most_padding, [](std::string_view) { return true; });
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
  tl::unexpected<Failure> failure() const {
    if (!input_state_) return tl::unexpected(input_state_.error());
    const char* cause = LIBARCHIVE(error_string)(handle_.get());
    return fail(fmt::format("it is damaged or no archive ({})", cause != nullptr ? cause : "cut off"));
  }

  static la_ssize_t on_read(archive*, void* self, const void** block) {
    auto& reader = *static_cast<ArchiveReader*>(self);
    if (reader.input_state_) reader.input_state_ = reader.content_.next();
    if (!reader.input_state_) return ARCHIVE_FATAL;
    *block = reader.input_state_->data();
    return static_cast<la_ssize_t>(reader.input_state_->size());
  }

  static la_int64_t on_skip(archive*, void* self, la_int64_t wanted) {
    return static_cast<ArchiveReader*>(self)->content_.skip(wanted);
  }

  static la_int64_t on_seek(archive*, void* self, la_int64_t distance, int whence) {
    return static_cast<ArchiveReader*>(self)->content_.seek(distance, whence);
  }

  FileContent content_;
  std::size_t members_ = 0;
  Result<std::string_view> input_state_;  ///< The last piece, or why there is none.
  std::vector<char> output_ = std::vector<char>(k_block);
  Utf8Names names_;
  std::unique_ptr<archive, int (*)(archive*)> handle_;
};

}  // namespace

Result<void> pass_over_archive(const SeekableFile& file, MemberVisitor visit) {
  ArchiveReader reader(file);
  if (auto opened = reader.open(); !opened) return opened;
  while (true) {
    const auto header = reader.next();
    if (!header) return tl::unexpected(header.error());
    const std::optional<MemberHeader>& member = *header;
    if (!member) return reader.confirm_end().and_then([&] { return file.confirm_unchanged(); });
    const auto go_on = visit(*member, [&](PieceSink sink) { return reader.stream(sink); });
    if (!go_on) return tl::unexpected(go_on.error());
    if (!*go_on) return file.confirm_unchanged();
  }
}

Result<void> stream_decompressed(const SeekableFile& file, std::uint64_t limit, PieceSink sink) {
  return FileContent(file).stream(limit, sink).and_then([&] { return file.confirm_unchanged(); });
}

}  // namespace benchaudit

#undef LIBARCHIVE
