#include "cli/own_outputs.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "benchaudit/status.h"
#include "util/file.h"

namespace benchaudit::cli {
namespace {

constexpr off_t k_bytes_examined = 1024;

/// How an output is known: by a glob for its start, or for its last line.
struct OutputMark {
  OutputKind kind;
  const char* start = "*";
  const char* last_line = "*";
};

constexpr auto k_output_marks = std::to_array<OutputMark>({
    {OutputKind::report, R"({"schema": 1, "tool": "benchaudit", *)"},
    {OutputKind::report, R"({"$schema": *{"tool": {"driver": {"name": "benchaudit", *)"},
    {OutputKind::report, "<?xml *<testsuites name=\"benchaudit\" *"},
    {OutputKind::report, "<!DOCTYPE html>*<title>benchaudit: *"},
    // A page may well start with a heading of this name, but not go on with the summary in bold.
    {OutputKind::report, "## benchaudit\n\n\\*\\**receipt*\\*\\*\n*"},
    {.kind = OutputKind::report, .last_line = "[1-9]* receipt* ([1-9]*): *"},
    {.kind = OutputKind::report, .last_line = "no receipt to audit"},
    {OutputKind::baseline, R"({"benchaudit_baseline": *)"},
    {OutputKind::pack, "# Written by `benchaudit learn` *"},
    {OutputKind::tensor, "\x93NUMPY*"},
});

std::string_view noun_for(OutputKind kind) {
  constexpr std::array k_nouns{"a report of benchaudit", "a baseline", "a pack that `learn` wrote",
                               "a .npy file"};
  return k_nouns.at(static_cast<std::size_t>(kind));
}

std::string bytes_at(const Descriptor& file, off_t offset) {
  std::string bytes(k_bytes_examined, '\0');
  bytes.resize(std::max<ssize_t>(pread(file.get(), bytes.data(), bytes.size(), offset), 0));
  return bytes;
}

}  // namespace

void require_replaceable(const std::string& path, OutputKind kind) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw Error(fmt::format("cannot write {}: {}", path, fail_with_errno().value().message));
  const std::string start = bytes_at(file, 0);
  std::string last_line = bytes_at(file, std::max<off_t>(status.st_size - k_bytes_examined, 0));
  last_line.resize(last_line.find_last_not_of("\r\n") + 1);
  last_line.erase(0, last_line.rfind('\n') + 1);
  const bool is_own = std::ranges::any_of(k_output_marks, [&](const OutputMark& mark) {
    return mark.kind == kind && fnmatch(mark.start, start.c_str(), 0) == 0 &&
           fnmatch(mark.last_line, last_line.c_str(), 0) == 0;
  });
  if (!is_own) {
    throw Error(
        fmt::format("{} exists and is not {}, so it was left as it is; name another file, or delete it", path,
                    noun_for(kind)));
  }
}

}  // namespace benchaudit::cli
