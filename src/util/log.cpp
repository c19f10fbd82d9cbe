#include "util/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>

namespace benchaudit {
namespace {

std::atomic<bool> g_debug_log{false};

// A logger of our own, so that a program that embeds the library keeps its default one.
spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("benchaudit", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%n: %l: %v");
    made.set_level(spdlog::level::debug);
    return made;
  }();
  return instance;
}

}  // namespace

void enable_debug_log() {
  g_debug_log = true;
}

void log_debug(std::string_view message) {
  if (g_debug_log) logger().log(spdlog::level::debug, message);
}

void log_warning(std::string_view message) {
  logger().log(spdlog::level::warn, message);
}

}  // namespace benchaudit
