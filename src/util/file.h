// Files that the user names directly: settings, keys and outputs. Receipts are read through a Source.
#pragma once

#include <string>
#include <string_view>

#include "util/function_ref.h"
#include "util/result.h"

namespace benchaudit {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

/// The failure for the current `errno`.
tl::unexpected<Failure> fail_with_errno();

Result<std::string> read_file(const std::string& path);
Result<void> write_all(int fd, std::string_view bytes);
/// Afterwards `path` holds all of `bytes` or is as it was, even across a signal or a full disk.
/// A device or pipe, such as /dev/stdout, is written directly.
Result<void> write_atomically(const std::string& path, std::string_view bytes);
/// The same for content too large to hold: `produce` hands it over piece by piece.
using PieceWriter = FunctionRef<void(std::string_view)>;
Result<void> write_pieces_atomically(const std::string& path, FunctionRef<void(PieceWriter)> produce);

}  // namespace benchaudit
