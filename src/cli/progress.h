#pragma once

#include <chrono>
#include <cstddef>

namespace benchaudit::cli {

/// A bar on standard error, if that is a terminal. It appears once an audit has run for a while, and is
/// erased at the end.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(std::size_t done, std::size_t total);

 private:
  bool enabled_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

/// Whether the descriptor is a terminal that understands escape codes.
bool is_capable_terminal(int fd);

}  // namespace benchaudit::cli
