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

class GoReader {
 public:
  explicit GoReader(Draft& draft) : draft_(draft), text_(draft.text) {}

  Reading read() && {
    Lines lines(text_);
    while (const auto line = lines.next()) take(*line);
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

  void take(std::string_view line) {
    const bool indented = offset_in(text_, line) > 0 && text_[offset_in(text_, line) - 1] == '\t';
    std::string_view rest = line;
    const std::string_view first = take_field(rest);
    if (const std::size_t mark = line.find("--- FAIL: "); mark != std::string_view::npos) {
      failures_.push_back(line.substr(mark + 4));
      waiting_name_ = {};
    } else if (const std::size_t skip = line.find("--- SKIP: Benchmark"); skip != std::string_view::npos) {
      skips_.push_back(line.substr(skip + 4));
      waiting_name_ = {};
    } else if (first == "FAIL" || line == "PASS" || (first == "ok" && contains(line, "  "))) {
      close(first == "FAIL" ? line : std::string_view());
    } else if (reports_crash(line)) {
      failures_.push_back(line);
    } else if (is_benchmark_name(first)) {
      start(first, rest);
    } else if (!waiting_name_.empty() && is_measurement(line)) {
      // What the benchmark itself printed has split its result line.
      add_run(waiting_name_, line);
    } else if (!indented && waiting_name_.empty() && is_configuration(line)) {
      configure(line, first.substr(0, first.size() - 1), rest);
    }
  }

  void start(std::string_view name, std::string_view rest) {
    if (is_measurement(rest)) {
      add_run(name, rest);
    } else if (name.size() > std::string_view("Benchmark").size() && !name.ends_with(':')) {
      waiting_name_ = name;
    }
  }

  /// A FAIL line stands for a failure of its own only if the package named none.
  void close(std::string_view failure) {
    if (!failure.empty() && failures_.size() == failures_before_ && (failure != "FAIL" || failures_.empty()))
      failures_.push_back(failure);
    if (failure != "FAIL") failures_before_ = failures_.size();
    waiting_name_ = {};
    closed_ = true;
  }

  void configure(std::string_view line, std::string_view key, std::string_view value) {
    has_header_ |= key == "goos";
    if (key == "goos") closed_ = false;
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

  void add_text(std::string_view text) {
    builder_.string_in_text(offset_in(text_, text), text.size(), offset_in(text_, text));
  }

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
  Fields failures_, skips_;
  std::size_t failures_before_ = 0;  ///< Those of earlier packages.
  std::string_view waiting_name_;    ///< A benchmark that has started and has no result yet.
  bool has_header_ = false;
  bool closed_ = false;
};

}  // namespace

bool is_go_bench(std::string_view text) {
  Lines lines(text);
  std::string_view previous;
  while (const auto line = lines.next()) {
    if (line->starts_with("--- FAIL: Benchmark") ||
        (line->starts_with("goarch: ") && previous.starts_with("goos: ")))
      return true;
    previous = *line;
    if (!line->starts_with("Benchmark")) continue;
    std::string_view rest = *line;
    if (is_benchmark_name(take_field(rest)) && is_measurement(rest) && contains(rest, "/")) return true;
  }
  return false;
}

Reading read_go_bench(Draft& draft) {
  return GoReader(draft).read();
}

}  // namespace benchaudit::read
