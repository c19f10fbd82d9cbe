#include "checks/published/binding.h"

#include <algorithm>

#include "checks/published/doubts.h"

namespace benchaudit::published {
namespace {

Bindings bind_lines(const Attempt& attempt, const Bindings& known) {
  std::vector<std::optional<Proposal>> proposals(known.size());
  for (const Line& line : attempt.layout.lines) {
    LineBinder binder(attempt, line);
    for (std::size_t subject = 0; subject < line.numbers.size(); ++subject) {
      if (const auto& number = line.numbers[subject]) proposals[*number] = binder.bind(subject);
    }
  }
  return without_doubtful(attempt.layout, known, proposals);
}

bool holds(const std::optional<Binding>& binding) {
  return binding && binding->holds();
}

void keep_better(std::optional<Binding>& known, Binding found) {
  const bool is_elsewhere = found.is_elsewhere || (known && known->is_elsewhere);
  if (!known || found.holds() || found.support.holds > known->support.holds) known = std::move(found);
  known->is_elsewhere = is_elsewhere;
}

void add_fitting_files(const std::vector<Field>& fields, Way way, std::size_t layout, Sources& fitting) {
  const auto is_named = [&](const std::vector<Evidence>& found) {
    return !found.empty() && found.front().match->missing <= (way == Way::key ? 0 : 1);
  };
  for (const Field& field : fields) {
    if (2 * std::ranges::count_if(field.by_subject, is_named) < std::ssize(field.by_subject)) continue;
    fitting.ways.emplace(way, layout);
    for (const std::vector<Evidence>& found : field.by_subject) {
      for (const Evidence& evidence : found) {
        if (std::ranges::count(fitting.files, evidence.match->file) == 0)
          fitting.files.push_back(evidence.match->file);
      }
    }
  }
}

}  // namespace

bool is_settled(const std::optional<Binding>& binding) {
  return binding && (binding->holds() || binding->outdated);
}

bool is_wrong(const std::optional<Binding>& binding) {
  return binding && !is_settled(binding);
}

bool is_mostly_bound(const Bindings& bindings) {
  return 2 * std::count(bindings.begin(), bindings.end(), std::nullopt) < std::ssize(bindings);
}

Sources bind_table(const Table& table, const Sources& sources, Anchor anchor, const Settings& settings,
                   Budget& budget, Bindings& bindings) {
  Sources fitting{.selector = sources.selector, .ways = {}};
  for (const auto& [way, index] : sources.ways) {
    if (std::ranges::all_of(bindings, holds)) break;
    const Layout& layout = table.layouts[index];
    const bool is_guess = anchor > Anchor::cited;
    if (way == Way::statistic && is_guess && is_mostly_bound(bindings)) continue;
    if (is_guess && layout.subjects.size() < 2) continue;
    const Attempt attempt{
        table, layout, sources, settings, way, anchor, fields_for(layout, way, sources, budget)};
    if (attempt.fields.empty()) continue;
    add_fitting_files(attempt.fields, way, index, fitting);
    Bindings found = bind_lines(attempt, bindings);
    for (std::size_t number = 0; number < found.size(); ++number) {
      std::optional<Binding>& binding = found[number];
      if (!binding || holds(bindings[number])) continue;
      binding->layout = index;
      keep_better(bindings[number], std::move(*binding));
    }
  }
  return fitting;
}

}  // namespace benchaudit::published
