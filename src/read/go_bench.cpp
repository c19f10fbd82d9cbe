#include "read/go_bench.h"

#include <map>
#include <set>

#include "read/number.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

using Fields = std::vector<std::string_view>;

std::string_view take_field(std::string_view& line) {
  std::size_t size = 0;
  while (size < line.size() && !is_space(line[size])) ++size;
  const std::string_view field = line.substr(0, size);
  line = trim(line.substr(size));
  return field;
}

bool is_benchmark_name(std::string_view field) {
  constexpr std::string_view k_prefix = "Benchmark";
  if (!field.starts_with(k_prefix)) return false;
  const std::string_view rest = field.substr(k_prefix.size());
  return rest.empty() || rest[0] < 'a' || rest[0] > 'z';
}

bool is_iteration_count(std::string_view field) {
  return is_decimal(field) && plain_number(field);
}

/// Whether the line is an iteration count followed by pairs of a value and a unit.
bool is_measurement(std::string_view line) {
  if (!is_iteration_count(take_field(line)) || line.empty()) return false;
  while (!line.empty()) {
    if (!plain_number(take_field(line)) || line.empty() || parse_number(take_field(line))) return false;
  }
  return true;
}

/// "key: value", where the key starts in lower case and has neither spaces nor capitals.
bool is_configuration(std::string_view line) {
  const std::string_view key = take_field(line);
  return key.size() > 1 && key[0] >= 'a' && key[0] <= 'z' && key.find(':') == key.size() - 1 &&
         std::none_of(key.begin(), key.end(), [](char c) { return c >= 'A' && c <= 'Z'; });
}

bool reports_crash(std::string_view line) {
  return line.starts_with("panic: ") || line.starts_with("fatal error: ") || line.starts_with("signal: ") ||
         line.starts_with("*** Test killed");
}

/// The measurement that ends the line, after whatever a benchmark printed without a line break.
std::string_view measurement_in(std::string_view line) {
  constexpr int k_most_tabs_tried = 8;
  if (is_measurement(line)) return line;
  // Go puts a tab after the iteration count.
  std::size_t tab = line.find('\t');
  for (int tried = 0; tab != std::string_view::npos && tried < k_most_tabs_tried; ++tried) {
    const std::string_view before = trim(line.substr(0, tab));
    const std::string_view tail = line.substr(before.find_last_not_of("0123456789") + 1);
    if (is_measurement(tail)) return tail;
    tab = line.find('\t', tab + 1);
  }
  return {};
}

/// The line from the benchmark's name on, if printed text runs into that name.
std::string_view without_glued_text(std::string_view line) {
  const std::size_t tab = line.find('\t');
  const std::string_view before = trim(line.substr(0, tab));
  const std::size_t name = before.find("Benchmark", before.rfind(' ') + 1);
  const bool starts_result = tab != std::string_view::npos && name != std::string_view::npos;
  return starts_result && !line.starts_with("ok") && !line.starts_with("FAIL") ? line.substr(name) : line;
}

/// "sort_test.go:9: ...", with which Go starts each message that a benchmark logs.
bool starts_log_message(std::string_view line) {
  const std::string_view place = take_field(line);
  const std::size_t file_end = place.rfind(".go:");
  return file_end != std::string_view::npos && place.ends_with(':') &&
         is_decimal(place.substr(file_end + 4, place.size() - file_end - 5));
}

class GoReader {
 public:
  GoReader(Draft& draft, std::string_view text) : draft_(draft), text_(text) {}

  Reading read() && {
    Lines lines(text_);
    while (const auto line = lines.next()) take(*line);
    confirm_crashes();
    if (!waiting_name_.empty() && failures_.empty())
      return draft_.refuse("the file is cut off: its last benchmark has no whole result",
                           offset_in(text_, waiting_name_), "go-bench");
    build();
    return draft_.finish(builder_, "go-bench");
  }

 private:
  struct Benchmark {
    std::string_view name;
    std::string_view package;
    Fields runs;
  };

  /// A logged message may say anything. Its further lines are indented more than its first.
  bool is_log_text(std::string_view line) {
    const std::size_t offset = offset_in(text_, line);
    const std::size_t indent = offset - (text_.rfind('\n', offset) + 1);
    if (starts_log_message(line)) {
      log_indent_ = indent;
    } else if (!log_indent_ || indent <= *log_indent_ || is_measurement(line)) {
      log_indent_.reset();
    }
    return log_indent_.has_value();
  }

  void take(std::string_view line) {
    if (is_log_text(line)) return;
    const bool indented = offset_in(text_, line) > 0 && text_[offset_in(text_, line) - 1] == '\t';
    std::string_view rest = without_glued_text(line);
    const std::string_view first = take_field(rest);
    if (const std::size_t mark = line.find("--- FAIL: "); mark != std::string_view::npos) {
      failures_.push_back(line.substr(mark + 4));
      waiting_name_ = {};
    } else if (const std::size_t skip = line.find("--- SKIP: Benchmark"); skip != std::string_view::npos) {
      skips_.push_back(line.substr(skip + 4));
      waiting_name_ = {};
    } else if (first == "FAIL" || line == "PASS" || (first == "ok" && contains(line, "  "))) {
      close(first == "FAIL" ? line : std::string_view());
    } else if (is_benchmark_name(first)) {
      start(first, rest);
    } else if (const auto result = waiting_name_.empty() ? "" : measurement_in(line); !result.empty()) {
      // What the benchmark itself printed has split its result line.
      add_run(waiting_name_, result);
    } else if (reports_crash(line)) {
      crashes_.push_back(line);
    } else if (!indented && waiting_name_.empty() && is_configuration(line)) {
      configure(line, first.substr(0, first.size() - 1), rest);
    }
  }

  void start(std::string_view name, std::string_view rest) {
    if (const std::string_view result = measurement_in(rest); !result.empty()) {
      add_run(name, result);
    } else if (name.size() > std::string_view("Benchmark").size() && !name.ends_with(':')) {
      waiting_name_ = name;
    }
  }

  /// What looks like a crash is one unless its package goes on to pass: a benchmark may print "signal: 12
  /// dB".
  void confirm_crashes() {
    failures_.insert(failures_.end(), crashes_.begin(), crashes_.end());
    crashes_.clear();
  }

  /// A FAIL line stands for a failure of its own only if the package named none.
  void close(std::string_view failure) {
    if (failure.empty()) crashes_.clear();
    confirm_crashes();
    if (!failure.empty() && failures_.size() == failures_before_ && (failure != "FAIL" || failures_.empty()))
      failures_.push_back(failure);
    if (failure != "FAIL") failures_before_ = failures_.size();
    waiting_name_ = {};
    closed_ = true;
  }

  void configure(std::string_view line, std::string_view key, std::string_view value) {
    has_header_ |= key == "goos";
    if (key == "goos") {
      confirm_crashes();
      closed_ = false;
    }
    std::string_view& current = configuration_[key];
    if (!current.empty()) configuration_hash_ ^= stable_hash(current, stable_hash(key));
    current = value;
    if (!current.empty()) configuration_hash_ ^= stable_hash(current, stable_hash(key));
    if (seen_settings_.insert(line).second) settings_.emplace_back(key, value);
  }

  /// Lines with one name are repeats only under one configuration: packages reuse names.
  void add_run(std::string_view name, std::string_view measurement) {
    const auto [found, is_new] = index_.try_emplace({configuration_hash_, name}, benchmarks_.size());
    if (is_new) benchmarks_.push_back({name, configuration_["pkg"]});
    benchmarks_[found->second].runs.push_back(measurement);
    waiting_name_ = {};
    closed_ = false;
  }

  void add_text(std::string_view text) { builder_.string(text, offset_in(text_, text)); }

  void add_list(std::string_view key, const Fields& lines) {
    builder_.key(key);
    builder_.begin_array(0);
    for (const std::string_view line : lines) add_text(line);
    builder_.end();
  }

  void add_number(std::string_view key, std::string_view token) {
    builder_.key(key);
    builder_.number(plain_number(token).value_or(Printed{}), offset_in(text_, token), token.size());
  }

  void add_benchmark(const Benchmark& benchmark) {
    builder_.begin_object(offset_in(text_, benchmark.name));
    builder_.key("name");
    add_text(benchmark.name);
    if (!benchmark.package.empty()) {
      builder_.key("pkg");
      add_text(benchmark.package);
    }
    builder_.key("runs");
    builder_.begin_array(offset_in(text_, benchmark.runs[0]));
    for (std::string_view run : benchmark.runs) {
      builder_.begin_object(offset_in(text_, run));
      add_number("iterations", take_field(run));
      while (!run.empty()) {
        const std::string_view value = take_field(run);
        add_number(take_field(run), value);
      }
      builder_.end();
    }
    builder_.end();
    builder_.end();
  }

  /// One object for as long as no key repeats.
  void add_settings() {
    builder_.key("configurations");
    builder_.begin_array(0);
    std::set<std::string_view> keys;
    for (const auto& [key, value] : settings_) {
      if (value.empty()) continue;
      if (keys.contains(key)) {
        builder_.end();
        keys.clear();
      }
      if (keys.empty()) builder_.begin_object(offset_in(text_, key));
      keys.insert(key);
      builder_.key(key);
      add_text(value);
    }
    if (!keys.empty()) builder_.end();
    builder_.end();
  }

  void build() {
    builder_.begin_object(0);
    add_settings();
    builder_.key("go_benchmarks");
    builder_.begin_array(0);
    for (const Benchmark& benchmark : benchmarks_) add_benchmark(benchmark);
    builder_.end();
    add_list("failures", failures_);
    add_list("skips", skips_);
    builder_.key("finished");
    // A tool that filters the output leaves neither the header nor the closing line.
    builder_.boolean(closed_ || !has_header_, text_.find_last_not_of(" \t\r\n"));
  }

  Draft& draft_;
  std::string_view text_;
  DocumentBuilder builder_;
  std::vector<Benchmark> benchmarks_;
  std::map<std::pair<std::uint64_t, std::string_view>, std::size_t> index_;
  std::map<std::string_view, std::string_view> configuration_;
  std::uint64_t configuration_hash_ = 0;
  std::vector<std::pair<std::string_view, std::string_view>> settings_;
  std::set<std::string_view> seen_settings_;
  Fields failures_, skips_, crashes_;
  std::optional<std::size_t> log_indent_;  ///< Of the logged message that is being passed over.
  std::size_t failures_before_ = 0;        ///< Those of earlier packages.
  std::string_view waiting_name_;          ///< A benchmark that has started and has no result yet.
  bool has_header_ = false;
  bool closed_ = false;
};

}  // namespace

bool is_go_bench(std::string_view text) {
  Lines lines(text);
  std::string_view previous;
  while (const auto line = lines.next()) {
    if (line->starts_with("--- FAIL: Benchmark") ||
        (line->starts_with("goarch: ") && contains(previous, "goos: ")))
      return true;
    previous = *line;
    if (!line->starts_with("Benchmark")) continue;
    std::string_view rest = *line;
    if (is_benchmark_name(take_field(rest)) && is_measurement(rest) && contains(rest, "/")) return true;
  }
  return false;
}

Reading read_go_bench(Draft& draft, std::string_view text) {
  return GoReader(draft, text).read();
}

}  // namespace benchaudit::read
