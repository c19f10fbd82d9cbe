#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "util/file.h"

namespace benchaudit::cli {
namespace {

constexpr std::chrono::milliseconds k_first_draw{400};
constexpr std::chrono::milliseconds k_between_draws{100};
constexpr std::size_t k_bar_width = 24;

}  // namespace

ProgressBar::ProgressBar()
    : enabled_(is_capable_terminal(STDERR_FILENO)),
      next_draw_(std::chrono::steady_clock::now() + k_first_draw) {}

ProgressBar::~ProgressBar() {
  if (drawn_) write_all(STDERR_FILENO, "\r\x1b[K");
}

void ProgressBar::update(std::size_t done, std::size_t total) {
  if (!enabled_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + k_between_draws;
  drawn_ = true;
  const std::string bar(k_bar_width * done / std::max<std::size_t>(total, 1), '=');
  write_all(STDERR_FILENO,
            fmt::format("\rauditing [{:<{}}] {}/{} files\x1b[K", bar, k_bar_width, done, total));
}

bool is_capable_terminal(int fd) {
  const char* terminal = std::getenv("TERM");
  return isatty(fd) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace benchaudit::cli
