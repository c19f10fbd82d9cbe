#include "engine/settings_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "claims/vocabulary.h"
#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::engine {
namespace {

constexpr std::int64_t k_settings_version = 1;

class SettingsParser {
 public:
  explicit SettingsParser(std::string name) : name_(std::move(name)) {}

  SettingsFile parse(std::string_view text) && {
    toml::table top;
    try {
      top = toml::parse(text);
    } catch (const toml::parse_error& mistake) {
      reject(mistake.source(), mistake.description());
    }
    if (const toml::node* version = top.get("version");
        version != nullptr && version->value_exact<std::int64_t>() != k_settings_version) {
      reject(version->source(), fmt::format("this release reads settings of version {}", k_settings_version));
    }
    allow_keys(top, {"version", "select", "ignore", "include", "exclude", "rules", "baseline",
                     "builtin_packs", "replay", "require_limitations", "severity", "thresholds", "words",
                     "waiver", "program", "results"});
    Settings& settings = file_.settings;
    settings.select = selectors(top, "select");
    settings.ignore = selectors(top, "ignore");
    settings.include = strings(top, "include");
    settings.exclude = strings(top, "exclude");
    settings.rule_packs = strings(top, "rules");
    settings.baseline = string(top, "baseline");
    settings.builtin_packs = boolean(top, "builtin_packs", true);
    settings.replay = boolean(top, "replay", true);
    settings.require_limitations = boolean(top, "require_limitations", false);
    if (const toml::node* node = top.get("severity")) read_severities(table(*node));
    if (const toml::node* node = top.get("thresholds")) read_thresholds(table(*node));
    if (const toml::node* node = top.get("words")) read_words(table(*node));
    for (const toml::table* waiver : tables(top, "waiver")) read_waiver(*waiver);
    for (const toml::table* program : tables(top, "program")) read_program(*program);
    for (const toml::table* results : tables(top, "results")) read_results(*results);
    return std::move(file_);
  }

 private:
  std::string place(const toml::source_region& at) const {
    return fmt::format("{}:{}:{}", name_, at.begin.line, at.begin.column);
  }

  [[noreturn]] void reject(const toml::source_region& at, std::string_view mistake) const {
    throw Error(fmt::format("{}: {}", place(at), mistake));
  }

  void allow_keys(const toml::table& table, const std::vector<std::string_view>& known) const {
    for (const auto& [key, value] : table) {
      if (std::find(known.begin(), known.end(), key.str()) == known.end()) {
        reject(key.source(),
               fmt::format("unknown setting `{}`{}", key.str(), did_you_mean(key.str(), known)));
      }
    }
  }

  const toml::table& table(const toml::node& node) const {
    if (!node.is_table()) reject(node.source(), "expected a table");
    return *node.as_table();
  }

  std::vector<const toml::table*> tables(const toml::table& parent, std::string_view key) const {
    std::vector<const toml::table*> found;
    const toml::node* node = parent.get(key);
    if (node == nullptr) return found;
    if (!node->is_array()) reject(node->source(), fmt::format("write each one as [[{}]]", key));
    for (const toml::node& item : *node->as_array()) found.push_back(&table(item));
    return found;
  }

  std::string string(const toml::table& parent, std::string_view key) const {
    const toml::node* node = parent.get(key);
    if (node != nullptr && !node->is_string())
      reject(node->source(), fmt::format("`{}` must be a string", key));
    return node != nullptr ? node->as_string()->get() : std::string();
  }

  bool boolean(const toml::table& parent, std::string_view key, bool fallback) const {
    const toml::node* node = parent.get(key);
    if (node != nullptr && !node->is_boolean())
      reject(node->source(), fmt::format("`{}` must be true or false", key));
    return node != nullptr ? node->as_boolean()->get() : fallback;
  }

  double amount(const toml::node& node, std::string_view key) const {
    const double value = node.is_number() ? node.value_or(-1.0) : -1;
    if (!(value >= 0)) reject(node.source(), fmt::format("`{}` must be a number that is not negative", key));
    return value;
  }

  std::vector<std::string> strings(const toml::table& parent, std::string_view key) const {
    std::vector<std::string> found;
    const toml::node* node = parent.get(key);
    if (node == nullptr) return found;
    const std::string mistake = fmt::format("`{}` must be a list of strings", key);
    if (!node->is_array()) reject(node->source(), mistake);
    for (const toml::node& item : *node->as_array()) {
      if (!item.is_string()) reject(item.source(), mistake);
      found.push_back(item.as_string()->get());
    }
    return found;
  }

  std::vector<std::string> selectors(const toml::table& parent, std::string_view key) {
    std::vector<std::string> found = strings(parent, key);
    for (std::size_t i = 0; i < found.size(); ++i)
      file_.mentions.push_back({found[i], place(parent[key][i].node()->source())});
    return found;
  }

  void read_severities(const toml::table& severities) {
    for (const auto& [key, value] : severities) {
      const auto severity = parse_severity(value.value_or(std::string_view()));
      if (!severity) reject(value.source(), R"(a severity is "error", "warning" or "note")");
      file_.settings.severities.emplace_back(key.str(), *severity);
      file_.mentions.push_back({std::string(key.str()), place(key.source())});
    }
  }

  void read_thresholds(const toml::table& thresholds) {
    std::vector<std::string_view> names;
    for (const Threshold* threshold : all_thresholds()) {
      names.push_back(threshold->name);
      if (const toml::node* value = thresholds.get(threshold->name)) {
        file_.settings.thresholds.emplace_back(threshold, amount(*value, threshold->name));
      }
    }
    allow_keys(thresholds, names);
  }

  void read_words(const toml::table& words) {
    for (const auto& [known, value] : words) {
      if (!is_known_word(known.str()))
        reject(known.source(),
               fmt::format("`{}` is not a word that benchaudit knows, so it cannot give its meaning",
                           known.str()));
      for (const std::string& own : strings(words, known.str())) {
        const std::vector<std::string> split = split_words(own);
        if (split.size() != 1) reject(value.source(), fmt::format("`{}` is not one word", own));
        file_.settings.words.emplace_back(split.front(), known.str());
      }
    }
  }

  std::string expiry(const toml::node& node) const {
    std::optional<toml::date> date = node.value_exact<toml::date>();
    if (node.is_string()) {
      try {
        date = toml::parse("day = " + node.as_string()->get())["day"].value_exact<toml::date>();
      } catch (const toml::parse_error&) {
        date.reset();
      }
    }
    if (!date) reject(node.source(), "`expires` must be a date, such as 2031-01-31");
    return fmt::format("{:04}-{:02}-{:02}", date->year, date->month, date->day);
  }

  void read_waiver(const toml::table& entry) {
    allow_keys(entry, {"rule", "path", "pointer", "reason", "expires"});
    Waiver waiver{string(entry, "rule"), string(entry, "path"), string(entry, "pointer"),
                  string(entry, "reason")};
    if (waiver.rule.empty()) reject(entry.source(), "a waiver needs a `rule`");
    if (trim(waiver.reason).empty()) reject(entry.source(), "a waiver needs a `reason`");
    if (const toml::node* expires = entry.get("expires")) waiver.expires = expiry(*expires);
    file_.mentions.push_back({waiver.rule, place(entry.get("rule")->source())});
    file_.settings.waivers.push_back(std::move(waiver));
  }

  void read_program(const toml::table& entry) {
    allow_keys(entry, {"name", "command", "timeout_seconds"});
    ReferenceProgram program{string(entry, "name"), strings(entry, "command")};
    if (program.name.empty() || program.command.empty())
      reject(entry.source(), "a program needs a `name` and a `command`");
    if (const toml::node* limit = entry.get("timeout_seconds"))
      program.timeout_seconds = amount(*limit, "timeout_seconds");
    file_.settings.programs.push_back(std::move(program));
  }

  void read_results(const toml::table& entry) {
    allow_keys(entry, {"path", "regression", "sources"});
    ResultSet results{.path = string(entry, "path"), .sources = strings(entry, "sources")};
    if (results.path.empty()) reject(entry.source(), "a [[results]] table needs a `path`");
    if (const toml::node* share = entry.get("regression")) results.regression = amount(*share, "regression");
    file_.settings.results.push_back(std::move(results));
  }

  std::string name_;
  SettingsFile file_;
};

}  // namespace

SettingsFile parse_settings(std::string_view text, const std::string& name) {
  return SettingsParser(name).parse(text);
}

void check_mentions(const std::vector<Mention>& mentions, const std::vector<const Rule*>& rules) {
  for (const Mention& mention : mentions) {
    if (std::any_of(rules.begin(), rules.end(),
                    [&](const Rule* rule) { return selects(mention.selector, rule->id); }))
      continue;
    std::vector<std::string_view> known;
    for (const Rule* rule : rules) known.insert(known.end(), {rule->id, family_of(rule->id)});
    throw Error(fmt::format("{}: no rule or family is called `{}`{}", mention.place, mention.selector,
                            did_you_mean(mention.selector, known)));
  }
}

}  // namespace benchaudit::engine
