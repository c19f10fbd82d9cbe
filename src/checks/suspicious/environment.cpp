// What a receipt records of its machine, its tools and its paths.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "checks/failure/words.h"
#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "claims/run.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const BuiltinRule k_version_error({
    .id = "suspicious/version-error",
    .severity = Severity::warning,
    .summary = "Error text stands where a version belongs",
    .explanation = "In `\"compiler_version\": \"sh: cc: command not found\"` the probe failed and its output "
                   "was kept, so the tool that ran is unknown.",
    .remedy = "Check the exit status of each version probe, and record null for a tool that is absent.",
});

const BuiltinRule k_absent_toolchain({
    .id = "suspicious/absent-toolchain",
    .severity = Severity::warning,
    .summary = "There are results for a tool that is recorded as absent",
    .explanation = "In `{\"toolchains\": {\"java\": null}, \"results\": {\"java\": {\"time_s\": 1.2}}}` the "
                   "results are from another "
                   "run or machine than the one described.",
    .remedy = "Rerun everything in one go, or record the environment with each section.",
});

const BuiltinRule k_unrecorded({
    .id = "suspicious/unrecorded-environment",
    .severity = Severity::note,
    .summary = "No machine or no commit is recorded",
    .explanation = "`{\"samples_ms\": [4.1, 4.2, 4.1]}` does not say what was measured or on what, so it "
                   "cannot be repeated or compared.",
    .remedy = "Record the CPU, the operating system and the commit.",
});

const BuiltinRule k_home_folder({
    .id = "suspicious/home-folder",
    .severity = Severity::note,
    .summary = "A path gives away a home folder or user name",
    .explanation = "A path such as `/home/<name>/bench/input.bin` publishes a user's name and resolves on no "
                   "other machine. The "
                   "accounts of CI runners and containers are not reported.",
    .remedy = "Write paths relative to the repository.",
});

constexpr std::size_t k_most_absent_tools = 64;

/// The scalars in the blocks that describe the machine and its tools, and those named as versions.
std::vector<Value> environment_facts(const Receipt& receipt) {
  std::vector<Value> facts;
  std::unordered_set<NodeId> seen;
  const auto add = [&](Value field) {
    if ((field.is_string() || field.is_null()) && seen.insert(field.id()).second) facts.push_back(field);
  };
  const auto describes = [](const Name& key) {
    // A longer key, such as `q4_design_system`, is the name of a case.
    return (key.ends_with(words::k_environment) && key.words.size() <= 2) ||
           (!key.words.empty() && is_phrase(key.words.back(), "word.version"));
  };
  for (const Value block : receipt.members(describes)) {
    add(block);
    for (const Value field : Fields(block)) {
      add(field);
      for (const Value inner : Fields(field)) add(inner);
    }
  }
  return facts;
}

void check_versions(Receipt& receipt, const std::vector<Value>& facts) {
  Offenders broken(k_version_error);
  for (const Value fact : facts) {
    const Name& key = receipt.name(fact);
    const bool is_meant_for_errors = key.has(failure::words::k_errored) ||
                                     key.ends_with(failure::words::k_error_text) ||
                                     key.statistic == Statistic::standard_error;
    const bool names_version = has_word(key.words, "word.version");
    if (!contains(fact.text(), " ") || is_meant_for_errors || (enclosing_item(fact) && !names_version) ||
        !has_phrase(fact.text().substr(0, 200), "environment.error_text"))
      continue;
    broken.add(fact, 0, [&] {
      return Detail{.message = fmt::format("{} holds error text instead of a version: {}",
                                           case_label(receipt, fact), clip(show(fact), 80))};
    });
  }
  broken.report(receipt.ledger);
}

/// "go" for "go", "go_version" and {"go": {"version": null}}.
std::string tool_of(const Receipt& receipt, Value fact) {
  std::vector<std::string> parts = receipt.name(fact).words;
  if (!parts.empty() && is_phrase(parts.back(), "word.version")) parts.pop_back();
  return join(parts.empty() ? receipt.name(fact.parent()).words : parts, "_");
}

bool holds_measurement(const Receipt& receipt, Value record) {
  const auto is_figure = [&](Value field) {
    return field.number() > 0 && (!field.is_integer() || receipt.unit(field).dimension != Dimension::none);
  };
  return static_cast<bool>(Fields(record).find([&](Value field) {
    return is_figure(field) || is_figure(field.at(0)) || Fields(field).find(is_figure);
  }));
}

/// The results under each of the tools' names, as a key or as a row's tag.
std::map<std::string, std::vector<Value>> results_of(const Receipt& receipt,
                                                     const std::map<std::string, Value, std::less<>>& tools) {
  std::map<std::string, std::vector<Value>> results;
  const auto outside_environment = [&](Value value) {
    return !under_key(receipt, value.parent(), 3, [](const Name& key) {
      return key.ends_with(words::k_environment) || key.ends_with(failure::words::k_setting);
    });
  };
  for (const Value member : receipt.members(
           [&](const Name& key) { return key.words.size() == 1 && tools.contains(key.words[0]); })) {
    const bool is_figure = member.number() > 0 && (!member.is_integer() || receipt.is_time(member));
    const bool is_result = is_figure || member.at(0).number() > 0 || holds_measurement(receipt, member);
    if (is_result && !receipt.name(member).has(words::k_arm_setting) && outside_environment(member))
      results[receipt.name(member).words[0]].push_back(member);
  }
  for (const Table& table : receipt.tables()) {
    for (const Column& column : table.columns) {
      for (std::size_t row = 0;
           row < table.rows.size() && column.kind == Kind::string && column.path.size() == 1; ++row) {
        const Value tag = table.cell(column, row);
        if (tag.text().size() > 24) break;
        const std::string tool = to_lower(tag.text());
        if (tools.contains(tool) && holds_measurement(receipt, table.rows[row]) && outside_environment(tag))
          results[tool].push_back(tag);
      }
    }
  }
  return results;
}

void check_toolchains(Receipt& receipt, const std::vector<Value>& facts) {
  std::map<std::string, Value, std::less<>> absent;
  for (const Value fact : facts) {
    // Versions that are plain numbers are those of tasks or formats.
    const auto is_number = [](Value other) { return other.is_number(); };
    const bool is_of_tasks =
        fact.is_null() && fact.parent().key() == "versions" && Fields(fact.parent()).find(is_number);
    if (absent.size() < k_most_absent_tools && !enclosing_item(fact) && !is_of_tasks &&
        (fact.is_null() || is_phrase(fact.text(), "environment.absent")))
      absent.emplace(tool_of(receipt, fact), fact);
  }
  absent.erase("");
  if (absent.empty()) return;
  Detail detail{.count = 0};
  std::vector<std::string> amounts;
  Value first;
  for (const auto& [tool, results] : results_of(receipt, absent)) {
    if (first) detail.members.push_back(absent.at(tool));
    if (!first) first = absent.at(tool);
    amounts.push_back(fmt::format("{} for `{}`", counted(results.size(), "result"), tool));
    detail.related.insert(detail.related.end(), {absent.at(tool), results[0]});
    ++detail.count;
  }
  if (!first) return;
  detail.message = fmt::format("{} recorded as absent, yet the receipt has {}",
                               amounts.size() == 1 ? "a tool is" : "tools are", join(amounts, " and "));
  receipt.ledger.report(k_absent_toolchain, first, std::move(detail));
}

void check_recorded(Receipt& receipt) {
  const auto records = [&](const WordList& list) {
    const std::vector<Value> fields = receipt.members(
        [&](const Name& key) { return key.has(list) && key.unit.dimension == Dimension::none; });
    return std::any_of(fields.begin(), fields.end(), [](Value field) {
      return field.is_object() ? field.size() > 0 : field.is_string() && !field.text().empty();
    });
  };
  const RunContext run = context_of(receipt);
  const bool has_machine = !run.machine.empty() || records(words::k_machine);
  const bool has_commit =
      !run.commit.empty() || !receipt.facts.own_commits.empty() || records(words::k_commit);
  if (has_machine && has_commit) return;
  receipt.ledger.report(
      k_unrecorded, receipt.root(),
      {.message = fmt::format("no {} is recorded", has_machine  ? "commit"
                                                   : has_commit ? "machine"
                                                                : "machine and no commit")});
}

/// The first home folder in the text that is somebody's, as "/home/name"; empty if there is none.
std::string_view home_folder_in(std::string_view text) {
  const auto is_name_byte = [](char c) {
    return is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-' ||
           static_cast<unsigned char>(c) >= 0x80;
  };
  for (const std::string& prefix : phrases("environment.home")) {
    for (std::size_t at = text.find(prefix); at != std::string_view::npos; at = text.find(prefix, at + 1)) {
      std::size_t end = at + prefix.size();
      while (end < text.size() && is_name_byte(text[end])) ++end;
      const std::string_view user = text.substr(at + prefix.size(), end - at - prefix.size());
      // "example.org/home/news" and "src/home/index" are no home folders; "-I/home/name" and
      // "/mnt/c/Users/name" are.
      const bool starts_path = at < 2 || !is_name_byte(text[at - 1]) || !is_name_byte(text[at - 2]) ||
                               text[at - 2] == '-' || !prefix.ends_with(prefix[0]);
      if (starts_path && !user.empty() && user[0] != '.' && !is_phrase(user, "environment.anonymous"))
        return text.substr(at, end - at);
    }
  }
  return {};
}

void check_home_folders(Receipt& receipt) {
  const Document& document = receipt.document;
  Offenders leaks(k_home_folder);
  const auto examine = [&](Value value, std::string_view text) {
    if (text.size() < 7 ||
        (text.find('/') == std::string_view::npos && text.find('\\') == std::string_view::npos))
      return;
    const std::string_view folder = home_folder_in(text);
    if (folder.empty()) return;
    leaks.add(value, -static_cast<double>(value.offset()), [&] {
      return Detail{.message = fmt::format("a path gives away the home folder {}", clip(folder, 60))};
    });
  };
  for (NodeId id = 0; id < document.node_count(); ++id) {
    if (const Value value = document.value(id); value.is_string()) examine(value, value.text());
  }
  for (KeyId key = 1; key < document.key_count(); ++key) {
    if (!document.members(key).empty()) examine(document.value(document.members(key)[0]), document.key(key));
  }
  leaks.report(receipt.ledger);
}

}  // namespace

void check_environment(Receipt& receipt, const Measurements& measurements) {
  const std::vector<Value> facts = environment_facts(receipt);
  check_versions(receipt, facts);
  check_toolchains(receipt, facts);
  check_home_folders(receipt);
  const auto is_timing = [](const Name& key) {
    return key.unit.dimension == Dimension::time || key.unit.dimension == Dimension::rate;
  };
  if (!measurements.all().empty() || !receipt.members(is_timing).empty()) check_recorded(receipt);
}

}  // namespace benchaudit::suspicious
