// A folder on disk as a source. Files are read and never mapped: a mapped file that shrinks kills the
// process.
#include "source/folder_source.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <filesystem>

#include "source/links.h"
#include "source/repository.h"
#include "source/seekable_file.h"
#include "source/source.h"
#include "util/file.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit {
namespace {

using FileStatus = struct stat;

constexpr std::size_t k_first_piece = std::size_t{8} << 10U;  // Enough to tell what kind of file it is.
constexpr std::size_t k_later_piece = std::size_t{120}
                                      << 10U;  // Stays in cache and below malloc's mmap size.

Entry::Type type_of_mode(mode_t mode) {
  if (S_ISREG(mode)) return Entry::Type::file;
  if (S_ISDIR(mode)) return Entry::Type::folder;
  return S_ISLNK(mode) ? Entry::Type::link : Entry::Type::other;
}

Entry::Type type_of_child(DIR* folder, const dirent& child) {
  if (child.d_type != DT_UNKNOWN) return type_of_mode(DTTOIF(child.d_type));
  FileStatus status{};
  const bool known = fstatat(dirfd(folder), child.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0;
  return known ? type_of_mode(status.st_mode) : Entry::Type::other;
}

bool is_same_version(const FileStatus& a, const FileStatus& b) {
  return a.st_ino == b.st_ino && a.st_size == b.st_size && a.st_mtim.tv_sec == b.st_mtim.tv_sec &&
         a.st_mtim.tv_nsec == b.st_mtim.tv_nsec;
}

/// The empty files that standard output and standard error go to. In `check . > audit.json` the shell has
/// made one before the walk starts, and it is not the receipt of a run that was killed.
std::vector<std::string> own_empty_outputs() {
  std::vector<std::string> paths;
  for (const char* stream : {"/dev/stdout", "/dev/stderr"}) {
    std::error_code problem;
    if (std::filesystem::file_size(stream, problem) == 0)
      paths.push_back(std::filesystem::canonical(stream, problem));
  }
  return paths;
}

tl::unexpected<Failure> fail_as_changed() {
  return fail("it changed while it was being read");
}

/// An open regular file, which must stay as it was when it was opened.
class OpenFile : public SeekableFile {
 public:
  OpenFile(Descriptor descriptor, const FileStatus& status)
      : descriptor_(std::move(descriptor)), status_(status) {}

  std::uint64_t size() const override { return static_cast<std::uint64_t>(status_.st_size); }

  Result<void> read_at(std::uint64_t offset, std::span<char> into) const override {
    for (std::size_t done = 0; done < into.size();) {
      const ssize_t got =
          pread(descriptor_.get(), &into[done], into.size() - done, static_cast<off_t>(offset + done));
      if (got == 0) return fail_as_changed();
      if (got < 0 && errno != EINTR) return fail_with_errno();
      if (got > 0) done += static_cast<std::size_t>(got);
    }
    return {};
  }

  /// For a small file. One read that ends where the file did is all of it, so nothing need be asked
  /// afterwards.
  Result<void> stream_at_once(PieceSink sink) const {
    std::array<char, k_first_piece> buffer;
    const ssize_t got = TEMP_FAILURE_RETRY(pread(descriptor_.get(), buffer.data(), size() + 1, 0));
    if (got < 0) return fail_with_errno();
    if (got != status_.st_size) return fail_as_changed();
    if (got > 0) sink({buffer.data(), size()});
    return {};
  }

  Result<void> confirm_unchanged() const override {
    FileStatus now{};
    if (fstat(descriptor_.get(), &now) != 0) return fail_with_errno();
    if (!is_same_version(status_, now)) return fail_as_changed();
    return {};
  }

 private:
  Descriptor descriptor_;
  FileStatus status_;
};

class FolderSource : public Source {
 public:
  FolderSource(Descriptor descriptor, std::string root, std::string working_folder)
      : descriptor_(std::move(descriptor)),
        root_(std::move(root)),
        working_folder_(std::move(working_folder)) {
    git_.repository = enclosing_repository(root_);
    if (!git_.repository.empty())
      git_.prefix = resolve_path("", "./" + root_.substr(git_.repository.size())).value_or("");
  }

  Result<Entry> stat(const std::string& path) const override {
    const auto status = status_of(path);
    if (!status) return tl::unexpected(status.error());
    const Entry::Type type = type_of_mode(status->st_mode);
    return Entry{std::string(file_name(path)), type,
                 type == Entry::Type::file ? static_cast<std::uint64_t>(status->st_size) : 0};
  }

  Result<std::vector<Entry>> list(const std::string& folder) const override {
    auto opened = open_inside(folder, O_RDONLY | O_DIRECTORY);
    if (!opened) return tl::unexpected(opened.error());
    const auto close_folder = [](DIR* handle) { closedir(handle); };
    const std::unique_ptr<DIR, decltype(close_folder)> handle(fdopendir(opened->get()), close_folder);
    if (!handle) return fail_with_errno();
    opened->release();
    std::vector<Entry> entries;
    while (true) {
      errno = 0;
      const dirent* child = readdir(handle.get());
      if (child == nullptr) break;
      const std::string_view name = child->d_name;
      if (name != "." && name != "..")
        entries.push_back({std::string(name), type_of_child(handle.get(), *child)});
    }
    if (errno != 0) return fail_with_errno();
    for (const std::string& output : own_outputs_) {
      if (parent_path(output) == join_path(root_, folder))
        std::erase_if(entries, [&](const Entry& entry) { return entry.name == file_name(output); });
    }
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) { return a.name < b.name; });
    return entries;
  }

  Result<void> stream(const std::string& path, FunctionRef<bool(std::string_view)> sink) const override {
    const auto file = open_file(path);
    if (!file) return tl::unexpected(file.error());
    if (file->size() < k_first_piece) return file->stream_at_once(sink);
    std::uint64_t left = file->size();
    const auto buffer = std::make_unique_for_overwrite<char[]>(std::min<std::uint64_t>(left, k_later_piece));
    for (std::size_t piece = k_first_piece; left > 0; piece = k_later_piece) {
      const std::size_t length = std::min<std::uint64_t>(left, piece);
      if (auto filled = file->read_at(file->size() - left, {buffer.get(), length}); !filled) return filled;
      if (!sink({buffer.get(), length})) return {};
      left -= length;
    }
    return file->confirm_unchanged();
  }

  Result<std::shared_ptr<const SeekableFile>> open_seekable(const std::string& path) const override {
    auto file = open_file(path);
    if (!file) return tl::unexpected(file.error());
    return std::make_shared<OpenFile>(std::move(*file));
  }

  std::string display(const std::string& path) const override {
    std::string absolute = join_path(root_, path);
    if (working_folder_.empty()) return absolute;
    std::string shown;
    std::string_view shared = working_folder_;
    for (; !is_within(absolute, shared); shared = parent_path(shared)) shown += "../";
    if (absolute.size() > shared.size()) shown.append(absolute, shared.size() + 1);
    if (shown.ends_with('/')) shown.pop_back();
    return shown.empty() ? "." : shown;
  }

  GitLocation git_location() const override { return git_; }

 private:
  /// The kernel confines the look-up. Where it cannot (an old kernel, an absolute link), links are followed
  /// here.
  Result<Descriptor> open_inside(const std::string& path, int flags) const {
    if (path.find('\0') != std::string::npos)
      return fail("No such file or directory", Failure::Kind::missing);
    open_how how{};
    how.flags = static_cast<unsigned>(flags | O_CLOEXEC);
    how.resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS;
    const char* name = path.empty() ? "." : path.c_str();
    Descriptor file(static_cast<int>(syscall(SYS_openat2, descriptor_.get(), name, &how, sizeof how)));
    if (file) return file;
    if (errno == ENOENT || errno == ENOTDIR || errno == EACCES) return fail_with_errno();
    const auto real = follow_links(path, root_, [this](const std::string& at) { return read_link(at); });
    if (!real) return tl::unexpected(real.error());
    return open_without_links(real->empty() ? "." : *real, flags);
  }

  Result<std::optional<std::string>> read_link(const std::string& path) const {
    std::array<char, PATH_MAX> target{};
    const ssize_t length = readlinkat(descriptor_.get(), path.c_str(), target.data(), target.size());
    if (length >= 0) return std::string(target.data(), static_cast<std::size_t>(length));
    if (errno != EINVAL) return fail_with_errno();
    return std::nullopt;
  }

  /// One name at a time, so that a folder replaced by a link in the meantime is not followed.
  Result<Descriptor> open_without_links(const std::string& path, int flags) const {
    Descriptor at;
    const auto names = split(path, '/');
    for (std::size_t i = 0; i < names.size(); ++i) {
      const int mode = (i + 1 == names.size() ? flags : O_PATH | O_DIRECTORY) | O_NOFOLLOW | O_CLOEXEC;
      Descriptor next(openat(at ? at.get() : descriptor_.get(), std::string(names[i]).c_str(), mode));
      if (!next) return fail_with_errno();
      at = std::move(next);
    }
    return at;
  }

  Result<FileStatus> status_of(const std::string& path) const {
    const auto file = open_inside(path, O_PATH);
    if (!file) return tl::unexpected(file.error());
    FileStatus status{};
    if (fstat(file->get(), &status) != 0) return fail_with_errno();
    return status;
  }

  Result<OpenFile> open_file(const std::string& path) const {
    // The type is asked first because opening a FIFO or a device has effects. One call settles the usual
    // case; its answer is used only if the confined open below succeeds.
    FileStatus status{};
    if (fstatat(descriptor_.get(), path.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(status.st_mode)) {
      const auto followed = status_of(path);
      if (!followed) return tl::unexpected(followed.error());
      if (S_ISDIR(followed->st_mode)) return fail("it is a folder");
      if (!S_ISREG(followed->st_mode)) return fail("it is not a regular file");
      status = *followed;
    }
    auto file = open_inside(path, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    if (!file) return tl::unexpected(file.error());
    return OpenFile(std::move(*file), status);
  }

  Descriptor descriptor_;
  std::string root_;            ///< Absolute, without links.
  std::string working_folder_;  ///< Empty if paths are best shown in full.
  GitLocation git_;
  std::vector<std::string> own_outputs_ = own_empty_outputs();
};

Result<SourcePtr> make_folder_source(const std::string& root, bool prefer_absolute) {
  Descriptor descriptor(open(root.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!descriptor) return fail_with_errno();
  std::error_code problem;
  std::string real = std::filesystem::canonical(root, problem);
  if (problem) return fail(problem.message());
  std::string working_folder = std::filesystem::current_path(problem);
  const bool apart = !is_within(real, working_folder) && !is_within(working_folder, real);
  if (working_folder == "/" || (prefer_absolute && apart)) working_folder.clear();
  return std::make_shared<FolderSource>(std::move(descriptor), std::move(real), std::move(working_folder));
}

}  // namespace

Result<SourcePtr> open_folder(const std::string& root) {
  return make_folder_source(root, false);
}

Result<SourcePtr> open_absolute_folder(const std::string& root) {
  return make_folder_source(root, true);
}

}  // namespace benchaudit
