// Everything that reads a receipt or its evidence goes through a Source.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "util/function_ref.h"
#include "util/result.h"

namespace benchaudit {

class SeekableFile;
class SourceCache;
enum class Algorithm;
struct FileDigest;

/// Takes the next piece of a file, and returns whether it wants more.
using PieceSink = FunctionRef<bool(std::string_view)>;

struct Entry {
  /// `other` is a FIFO, a device or a socket; it is never opened. Only `list` reports `link`.
  enum class Type { file, folder, link, other };
  std::string name;
  Type type = Type::file;
  std::uint64_t size = 0;  ///< Set by `stat` only.
};

/// Where a source's files sit in a git repository.
struct GitLocation {
  std::string repository;  ///< A path on disk; empty if the source is in no repository.
  std::string prefix;      ///< The source's root, relative to the top of the repository.
  std::string commit;      ///< The revision that the source shows; empty for the work tree.
};

/// A tree of files below an audit root: a folder, a git revision or an archive. Paths are relative to the
/// root (see util/path.h). Links are followed while they stay inside it. Every method is thread-safe.
class Source {
 public:
  Source();
  virtual ~Source();

  virtual Result<Entry> stat(const std::string& path) const = 0;
  /// Sorted by name.
  virtual Result<std::vector<Entry>> list(const std::string& folder) const = 0;
  /// Hands the file to `sink` piece by piece, until the end or until `sink` returns false.
  virtual Result<void> stream(const std::string& path, FunctionRef<bool(std::string_view)> sink) const = 0;
  /// The whole file, with spare capacity for the JSON parser; `over_limit` if it is longer than `limit`.
  virtual Result<std::string> read(const std::string& path, std::uint64_t limit) const;
  /// For reading out of order. Unless the source can do better, the file is held in memory.
  virtual Result<std::shared_ptr<const SeekableFile>> open_seekable(const std::string& path) const;
  /// Call `digest_of_file`, which remembers the result.
  virtual Result<FileDigest> compute_digest(const std::string& path, Algorithm algorithm) const;
  /// The path as the user would type it from the working directory.
  virtual std::string display(const std::string& path) const = 0;
  virtual GitLocation git_location() const { return {}; }

  /// What is worked out once however many receipts need it.
  SourceCache& cache() const { return *cache_; }

 private:
  std::unique_ptr<SourceCache> cache_;
};

using SourcePtr = std::shared_ptr<const Source>;

/// The folder at `root` on disk.
Result<SourcePtr> open_folder(const std::string& root);
/// Files given as (path, content).
SourcePtr memory_source(std::vector<std::pair<std::string, std::string>> files);

}  // namespace benchaudit
