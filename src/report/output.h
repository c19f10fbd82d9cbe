// A buffer in front of a sink, so that no reporter holds its whole output.
#pragma once

#include <fmt/format.h>

#include <iterator>
#include <string>
#include <string_view>

#include "benchaudit/render.h"

namespace benchaudit::report {

class Output {
 public:
  explicit Output(const Sink& sink) : sink_(sink) {}

  Output& operator<<(std::string_view text) {
    buffer_.append(text);
    if (buffer_.size() >= k_piece_size) flush();
    return *this;
  }

  template <typename... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(buffer_), format, std::forward<Args>(args)...);
    if (buffer_.size() >= k_piece_size) flush();
  }

  void flush() {
    if (!buffer_.empty()) sink_(buffer_);
    buffer_.clear();
  }

 private:
  static constexpr std::size_t k_piece_size = 65536;

  const Sink& sink_;
  std::string buffer_;
};

}  // namespace benchaudit::report
