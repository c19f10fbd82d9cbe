// When, on what and at which commit a run says that it took place.
#include <algorithm>

#include "claims/cases.h"
#include "claims/phrases.h"
#include "claims/run.h"
#include "source/source_cache.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit {
namespace {

const WordList k_context_commit_keys("suspicious.commit");
const WordList k_context_date_keys("suspicious.date");
const WordList k_context_foreign_keys("provenance.foreign");

constexpr std::size_t k_most_context_containers = 64;
constexpr std::size_t k_longest_machine = 60;
constexpr std::size_t k_shortest_commit = 7;
constexpr std::size_t k_longest_commit = 40;

/// The strings near the top of a document, outer ones first. A list's first item speaks for the rest.
std::vector<Value> leading_strings(const Receipt& receipt, Value root) {
  std::vector<Value> strings;
  std::vector<Value> containers{root};
  for (std::size_t i = 0; i < std::min(containers.size(), k_most_context_containers); ++i) {
    const Value container = containers[i];
    if (container.is_array()) containers.push_back(container.at(0));
    for (const Value field : Fields(container)) {
      if (field.is_string() && !field.text().empty()) strings.push_back(field);
      if (field.is_container() && !receipt.name(field).has(k_context_foreign_keys))
        containers.push_back(field);
    }
  }
  return strings;
}

std::string commit_of(const Receipt& receipt, Value field) {
  const std::string_view id = field.text().substr(0, field.text().find_first_of("-+ "));
  const bool named =
      under_key(receipt, field, 1, [](const Name& key) { return key.has(k_context_commit_keys); });
  return named && !receipt.name(field).has(k_context_foreign_keys) && is_hex(id) &&
                 id.size() >= k_shortest_commit && id.size() <= k_longest_commit
             ? to_lower(id)
             : "";
}

/// `gpu`, `gpu_name` and `gpu.name` all name the GPU; `gpu_driver` does not.
std::string_view thing_named_by(const Receipt& receipt, Value field) {
  for (const Value keyed : {field, field.parent(), field.parent().parent()}) {
    const std::vector<std::string>& words = receipt.name(keyed).words;
    const auto last = std::find_if(words.rbegin(), words.rend(),
                                   [](const std::string& word) { return !is_phrase(word, "run.naming"); });
    if (last != words.rend()) return *last;
  }
  return {};
}

RunContext stated_context(const Receipt& receipt, Value root) {
  RunContext context;
  const auto machine_words = phrases("run.machine");
  auto best = machine_words.end();
  for (const Value field : leading_strings(receipt, root)) {
    if (context.date.empty() && receipt.name(field).has(k_context_date_keys))
      context.date = date_in(field.text());
    if (context.commit.empty()) context.commit = commit_of(receipt, field);
    if (const auto word = std::find(machine_words.begin(), best, thing_named_by(receipt, field));
        word != best) {
      best = word;
      context.machine = clip(trim(field.text()), k_longest_machine);
    }
  }
  return context;
}

void fill_gaps(RunContext& context, const RunContext& other) {
  for (const auto part : {&RunContext::date, &RunContext::commit, &RunContext::machine}) {
    if ((context.*part).empty()) context.*part = other.*part;
  }
}

}  // namespace

RunContext context_of(const Receipt& receipt) {
  RunContext context = stated_context(receipt, receipt.root());
  const Run run = run_of(receipt.source, receipt.path);
  for (const std::string& path : run.descriptions) {
    if (path == receipt.path) continue;
    fill_gaps(context, receipt.source.cache().memo<RunContext>().get(path, [&] {
      const auto description = run_description(receipt, path);
      return description ? stated_context(receipt, (*description)->root()) : RunContext();
    }));
  }
  fill_gaps(context, {.date = date_in(file_name(run.path))});
  return context;
}

}  // namespace benchaudit
