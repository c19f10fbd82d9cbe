// The contents and digests of an archive's files, in bounded memory and few passes.
#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <mutex>
#include <vector>

#include "source/archive_pass.h"
#include "source/digest.h"

namespace benchaudit {

/// A compressed archive can only be read from its start. So the first pass takes each file's SHA-256 and
/// keeps what an audit will read: text files whole, and of the others the start, which shows that they are no
/// receipts. What does not fit is loaded by later passes, a window at a time.
class ArchiveStore {
 public:
  using FileId = std::size_t;
  static constexpr std::uint64_t k_default_window = std::uint64_t{128} << 20U;

  explicit ArchiveStore(std::shared_ptr<const SeekableFile> archive,
                        std::uint64_t window_bytes = k_default_window)
      : archive_(std::move(archive)), window_bytes_(window_bytes) {}

  // For the first pass, which one thread makes.
  /// Fails with `over_limit` if the file is longer than `most_bytes`.
  Result<FileId> add(const MemberHeader& header, MemberContent content, std::uint64_t most_bytes);
  /// The order in which the files are likely to be read.
  void expect_order(std::vector<FileId> order);

  std::uint64_t size(FileId id) const { return files_[id].size; }
  Result<void> stream(FileId id, PieceSink sink);
  Result<FileDigest> digest(FileId id, Algorithm algorithm);

 private:
  using Bytes = std::shared_ptr<const std::string>;
  using Algorithms = std::bitset<k_algorithms.size()>;

  struct File {
    std::size_t position = 0;
    std::size_t rank = 0;  ///< In `order_`.
    std::uint64_t size = 0;
    std::uint64_t kept_size = 0;  ///< How much of its start is worth keeping.
  };

  Bytes kept(FileId id);
  Result<Bytes> load_window(FileId first);
  Result<void> digest_all(Algorithms algorithms);
  /// `ids` are in rising order.
  Result<void> revisit(const std::vector<FileId>& ids,
                       FunctionRef<Result<void>(FileId, MemberContent)> visit) const;

  std::shared_ptr<const SeekableFile> archive_;
  std::uint64_t window_bytes_;
  std::uint64_t first_window_bytes_ = 0;
  std::vector<File> files_;
  std::vector<FileId> order_;
  Algorithms announced_;  ///< Those in the names of members, as in "manifest-md5.txt".

  std::mutex pass_mutex_;  ///< Held during a later pass, and taken before `mutex_`.
  std::mutex mutex_;       ///< Guards what follows.
  std::vector<Bytes> window_;
  std::vector<bool> served_;
  std::array<std::vector<std::string>, k_algorithms.size()> digests_;
};

}  // namespace benchaudit
