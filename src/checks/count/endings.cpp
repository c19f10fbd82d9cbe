// Counts of the cases that passed, failed or were skipped: against the rows, the failure list and their
// total.
#include <algorithm>

#include "checks/count/parts.h"
#include "model/words.h"

namespace benchaudit::count {
namespace {

using namespace relations;
using model::Ending;

const BuiltinRule k_failures({
    .id = "failure/count",
    .summary = "A count of failures or successes contradicts the cases",
    .explanation =
        R"(A count such as `failed`, `timeouts` or `passed` is compared with the failure list beside it and with the statuses,
exit codes and error texts of the rows, as in `{"failures": 0, "runs": [{"status": "failed"}]}`. It is a warning where
the count may be of something else than those rows.)",
    .remedy = "Compute the count from the rows when the receipt is written.",
});

const BuiltinRule k_total({
    .id = "count/total",
    .summary = "A total is not the sum of its parts",
    .explanation =
        R"(`{"total": 10, "passed": 8, "failed": 1}` leaves one run unaccounted for. Parts that may overlap, such as timeouts
among errors, are allowed to.)",
    .remedy = "Count every run under exactly one outcome, and write the total from those counts.",
});

constexpr std::size_t k_most_parts = 6;

/// What is counted, beyond how it ended: "cache" in `cache_errors`, nothing in `n_failed_cases`.
Terms subject_of(const Name& name) {
  static const Terms k_plain = terms_of({&words::k_failed, &words::k_errored, &words::k_timed_out,
                                         &words::k_skipped, &words::k_succeeded, &words::k_finished,
                                         &words::k_bad_status, &words::k_counting, &words::k_case});
  return telling_without(name.terms, k_plain);
}

/// `timeout: 30` is a setting, and `error: 2` a margin.
Ending ending_counted(const Place& place) {
  const bool is_singular =
      place.key == "error" || place.key == "skip" || place.key == "pass" || place.key == "passes";
  const bool counts = place.is_count && !place.is_row && place.role == model::Role::result &&
                      place.unit.dimension == Dimension::none && is_plain_or_sum(place.statistic);
  return counts && !is_singular && !place.name->ends_with(words::k_exit_code)
             ? model::ending_named(*place.name)
             : Ending::unknown;
}

/// `errors` and `timeouts` may be some of the failures, where `failed` is all of them.
bool is_a_kind_of_failure(const Name& name) {
  return !name.has(words::k_failed) && model::ending_named(name) == Ending::failed;
}

bool has_unknown_endings(const model::Axis& axis) {
  return axis.labels().contains(label_of(Ending::unknown));
}

Fit fit_for_rows(const Count& count, Ending ending, const Candidate& table, const model::Axis& axis) {
  const Name& field = axis.place->title();
  const bool has_its_word = count.name.has(words::k_passed) == field.has(words::k_passed) ||
                            (field.has(words::k_correct) && !count.name.has(words::k_finished));
  const bool is_status = axis.place->kind == Kind::string && field.is(words::k_status);
  const bool is_flag =
      axis.place->kind == Kind::boolean && subject_of(field).size() <= (field.has(words::k_correct) ? 1 : 0);
  // A null error says that the question was answered, and not that the answer was right.
  const bool is_direct = is_status ? !has_unknown_endings(axis)
                         : is_flag ? has_its_word || ending != Ending::succeeded
                                   : field.ends_with(words::k_exit_code);
  const bool has_other_kinds = ending == Ending::failed && count.place.sibling([](const Place& other) {
    return ending_counted(other) == Ending::failed;
  }) != nullptr;
  const bool is_of_calls =
      is_flag && field.has(words::k_passed) && count.place.sibling([](const Place& other) {
        return ending_counted(other) == Ending::succeeded && !other.name->has(words::k_passed);
      }) != nullptr;
  const bool has_skips = !is_status && axis.place->sibling([](const Place& other) {
    return other.name->has(words::k_skipped);
  }) != nullptr;
  if (!is_direct || has_other_kinds || is_of_calls || has_skips || !table.is_near() ||
      table.route->is_mixed || table.route->is_narrowed || count.name.has(words::k_finished) ||
      (!is_status && (ending == Ending::skipped || is_a_kind_of_failure(count.name))))
    return Fit::plausible;
  // `failed_count` is not sure to be of `failed_slos`.
  const Name& rows = table.place->title();
  const bool is_of_other_things = model::ending_named(rows) != Ending::unknown ||
                                  (counts_other_cases(count, rows.terms) && !axis.place->is_row);
  if (is_of_other_things && table.distance > 2) return Fit::plausible;
  const bool is_sure = (is_status || axis.place->is_row) && !is_of_other_things && table.is_unrivalled &&
                       !table.is_elsewhere && !table.place->title().has(words::k_retry) &&
                       !is_a_kind_of_failure(count.name);
  return is_sure ? Fit::certain : Fit::likely;
}

void propose_for_rows(Search& search, const Count& count, Ending ending, const Candidate& table) {
  const Place& row = *table.place;
  const std::vector<const Place*> itself{&row};
  const Place* ending_field = ending_axis(row).place;
  for (const Place* field : row.kind == Kind::object ? row.children : itself) {
    const Name& name = field->title();
    const bool says_ending = field->kind == Kind::string
                                 ? name.is(words::k_status) || name.starts_with(words::k_errored)
                             : field->kind == Kind::boolean
                                 ? model::ending_named(name) != Ending::unknown || name.has(words::k_correct)
                                 : name.ends_with(words::k_exit_code) || field == ending_field;
    if (!says_ending) continue;
    const model::Axis axis{field, model::Axis::Reading::ending};
    const Operand rows{
        .place = &row, .take = Take::rows, .condition = {.theirs = axis, .label = label_of(ending)}};
    Relation relation{
        .rule = &k_failures, .fit = fit_for_rows(count, ending, table, axis), .operands = {rows}};
    // A row with a status that is not known here may count either way.
    if (has_unknown_endings(axis) && name.is(words::k_status) && table.is_near() && table.is_unrivalled &&
        count.name.has(words::k_failed) && !table.is_elsewhere) {
      Operand unknown = rows;
      unknown.condition.label = label_of(Ending::unknown);
      search.propose(
          count.place,
          {.rule = &k_failures, .fit = Fit::certain, .formula = "aab+~", .operands = {rows, unknown}});
    }
    if (!has_unknown_endings(axis) && (field->kind == Kind::boolean || name.is(words::k_status)))
      relation.kin = {table_kin(count.place, row)};
    if (relation.fit < Fit::likely && !subject_of(name).empty()) relation.kin.clear();
    if (search.propose(count.place, relation) || ending != Ending::failed) continue;
    // Some harnesses count a skipped case as failed.
    relation.formula = "ab+";
    relation.operands.push_back(rows);
    relation.operands.back().condition.label = label_of(Ending::skipped);
    search.propose(count.place, std::move(relation));
  }
}

/// A list may hold each message once, or two messages for a case. Only whether it is empty is then sure.
void propose_for_list(Search& search, const Count& count, Ending ending) {
  for (const Place* key = &count.place;
       key->parent != nullptr && key->depth + 2 > count.place.depth && !key->is_row && !key->is_case;
       key = key->parent) {
    const Place* list = key->sibling([&](const Place& other) {
      return other.kind == Kind::array && model::ending_named(*other.name) == ending &&
             subject_of(*other.name).empty() && !other.name->ends_with(words::k_exit_code);
    });
    if (list == nullptr) continue;
    const bool has_other_kinds =
        count.place.sibling([&](const Place& other) { return ending_counted(other) == ending; }) != nullptr;
    const bool is_of_cases = !is_a_kind_of_failure(*list->name) && !is_a_kind_of_failure(count.name) &&
                             list->rows()->children.size() < 2 && !has_other_kinds;
    const Operand length{list, Take::length};
    search.propose(count.place, {.rule = &k_failures,
                                 .fit = !is_of_cases          ? Fit::plausible
                                        : key == &count.place ? Fit::certain
                                                              : Fit::likely,
                                 .operands = {length}});
    if (!has_other_kinds && ending == Ending::failed)
      search.propose(count.place,
                     {.rule = &k_failures, .fit = Fit::likely, .formula = "a1<a^~", .operands = {length}});
    return;
  }
}

}  // namespace

void propose_endings(Search& search, const Count& count) {
  const Ending ending = ending_counted(count.place);
  if (ending == Ending::unknown) return;
  if (subject_of(count.name).empty()) propose_for_list(search, count, ending);
  for (const Candidate& table : count.tables) {
    Terms explained = table.route->label_terms;
    for (const Term& term : model::terms_below(*table.place, nullptr)) explained.push_back(term);
    const bool is_of_these_rows = count_without(subject_of(count.name), explained) == 0 &&
                                  table.likeness.only_claim <= static_cast<int>(count.nouns.size());
    if (is_of_these_rows && table.is_tied && !table.route->is_shared && !table.likeness.is_other_case &&
        table.place->role == model::Role::result)
      propose_for_rows(search, count, ending, table);
  }
}

void propose_total_of_endings(Search& search, const Count& count) {
  const bool is_total = count.place.statistic == Statistic::sum && subject_of(count.name).empty();
  const bool may_be_total = is_total || count.says_count || count.name.ends_with(words::k_case) ||
                            count.name.ends_with(words::k_retry);
  if (!may_be_total || model::ending_named(count.name) != Ending::unknown ||
      count.place.role != model::Role::result)
    return;
  std::vector<const Place*> parts;
  std::vector<const Place*> others;
  for (const Place* field : count.place.siblings()) {
    if (field == &count.place || !field->is_count || field->is_row || field->role != model::Role::result)
      continue;
    const bool is_part = ending_counted(*field) != Ending::unknown &&
                         count_without(subject_of(*field->name), count.nouns) == 0;
    (is_part ? parts : others).push_back(field);
  }
  const auto has_part = [&](const auto& test) {
    return std::ranges::any_of(parts, [&](const Place* part) { return test(*part->name); });
  };
  if (parts.size() < 2 || parts.size() > k_most_parts ||
      !has_part([](const Name& name) { return model::ending_named(name) == Ending::succeeded; }))
    return;
  // `errors` may be the calls that broke, beside wrong answers that nobody counts.
  const bool is_whole =
      has_part([](const Name& name) { return name.has(words::k_failed); }) || has_part([&](const Name& name) {
        return name.has(words::k_errored) && !count.nouns.empty() &&
               model::has(name.terms, count.nouns.back());
      });
  // `conversations_completed` and `conversations_failed` are the parts of `num_conversations`, beside any
  // `failed`.
  const auto lacks_its_noun = [&](const Place* part) {
    return count_without(count.nouns, part->name->terms) > 0;
  };
  const bool has_own_parts =
      !subject_of(count.name).empty() && std::ranges::count_if(parts, std::not_fn(lacks_its_noun)) >= 2;
  if (has_own_parts) std::erase_if(parts, lacks_its_noun);
  const bool has_load = !has_own_parts && count.place.sibling([](const Place& field) {
    return field.name->has(words::k_workers) || field.name->has(words::k_retry);
  }) != nullptr;
  const bool is_named = is_total || (!count.nouns.empty() &&
                                     model::has(parts.front()->name->terms, count.nouns.back()) && !has_load);
  const Fit fit = is_whole && has_own_parts                      ? Fit::likely
                  : !is_whole || !subject_of(count.name).empty() ? Fit::plausible
                  : is_named && others.empty()                   ? Fit::certain
                  : is_named                                     ? Fit::likely
                                                                 : Fit::plausible;
  const auto propose_sum = [&](const std::vector<const Place*>& terms, Fit how) {
    Relation relation{.rule = &k_total, .fit = how};
    for (const Place* part : terms) relation.add_summand({part});
    return terms.size() > 1 && search.propose(count.place, std::move(relation));
  };
  if (propose_sum(parts, fit)) return;
  // Timeouts may be among the errors, and skipped cases may be left out of the total.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    std::vector<const Place*> fewer = parts;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    if (!parts[i]->name->has(words::k_failed) || parts.size() > 2) propose_sum(fewer, fit);
  }
  // Outcomes with other names: "flaky", "partial".
  for (std::size_t first = 0; first < std::min(others.size(), k_most_parts); ++first) {
    std::vector<const Place*> more = parts;
    for (std::size_t last = first; last < std::min(others.size(), first + 3); ++last) {
      more.push_back(others[last]);
      propose_sum(more, Fit::plausible);
    }
  }
}

}  // namespace benchaudit::count
