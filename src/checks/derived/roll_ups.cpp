// A summary that repeats the names of the columns that it sums up.
#include <algorithm>

#include "checks/derived/parts.h"
#include "model/words.h"

namespace benchaudit::derived {
namespace {

using namespace relations;

const BuiltinRule k_roll_up({
    .id = "derived/roll-up",
    .summary = "A value is not the sum, mean or extreme of the column that has its name",
    .explanation =
        R"(A summary, or a row called `total` or `all`, often repeats the names of the columns that it sums up. With
`"docs": [{"errors": 30}, {"errors": 42}]`, `"summary": {"errors": 73}` is reported. Like values, and the other fields
of the summary, show which statistic a value is. The rows may be in another file.)",
    .remedy = "Compute the summary from the rows that the receipt records, or name what else it covers.",
});

const WordList k_extents("role.extents");

bool is_in_a_summary(const Place& claim) {
  const Place* owner = &claim.owner();
  return owner->name->is(words::k_aggregate) ||
         (owner->name->ends_with(words::k_aggregate) && count_without(owner->name->terms) == 0) ||
         (owner->parent != nullptr && owner->parent->name->is(words::k_aggregate)) ||
         is_called_a_summary(*claim.model);
}

/// `by_category.*.total`, beside `total_files` or `questions`.
bool is_size_of_each_group(const Place& claim, const Place& column) {
  const Name& name = claim.title();
  return claim.is_count && column.is_count && column.model == claim.model &&
         column.name->is(words::k_counting) && column.parent->is_keyed &&
         claim.unit.dimension == Dimension::none && model::ending_named(name) == model::Ending::unknown &&
         (name.has(words::k_counting) || name.ends_with(words::k_case)) && count_without(name.terms) <= 1;
}

}  // namespace

void propose_roll_up(Search& search, const Place& claim) {
  if ((claim.is_row && !claim.is_keyed) || claim.title().words.empty()) return;
  // `p99_ms` of a group of seeds is the mean of their `p99_ms`.
  const bool is_of_statistics = !is_plain_or_sum(claim.statistic);
  if (is_of_statistics && claim.title().terms.empty() && claim.title().unit.dimension == Dimension::none)
    return;
  if (claim.title().has(words::k_least) || claim.title().has(words::k_greatest)) return;
  const Terms own = telling_without(claim.title().terms, {});
  const auto has_its_name = [&](const Place& column) {
    const Terms& theirs = column.title().terms;
    const bool is_named = is_of_statistics ? column.key == claim.key
                                           : is_size_of_each_group(claim, column) ||
                                                 (own.empty() ? theirs == claim.title().terms
                                                              : count_without(own, theirs) < own.size());
    return column.is_number() && is_named && column.role == model::Role::result &&
           !is_beside(claim, column) && units_fit(claim, column) && !column.is_keyed;
  };
  for (const Candidate& column :
       candidates_for(search, claim,
                      {.among = &model::Model::columns, .statistic = model::StatisticIs::a_word, .most = 3},
                      has_its_name)) {
    model::Likeness names = column.likeness;
    if (is_size_of_each_group(claim, *column.place)) names.leftover = 0;
    // As many rows as claims are copies, and no summary.
    if (column.place->cells.size() <= claim.cells.size() || column.route->is_shared || names.is_other_case ||
        column.route->is_conflicting || (column.is_in_another_summary() && !is_in_a_summary(claim)))
      continue;
    const bool is_amount = claim.is_count && column.place->is_count && !claim.title().has(words::k_workers) &&
                           !claim.title().has(words::k_per) && !claim.title().ends_with(k_extents);
    const bool is_share = claim.title().has(words::k_share) && !claim.is_count;
    const bool is_beside_its_rows =
        column.place->parent == column.place->row && column.place->row->parent != nullptr &&
        column.place->row->parent->parent == claim.parent &&
        !column.place->row->title().has(words::k_samples) && model::Axis{column.place}.labels().size() > 1;
    const bool is_its_summary = !is_of_statistics && !counts_what_it_numbers(claim, *column.place) &&
                                names.is_exact() && claim.unit.dimension == column.place->unit.dimension &&
                                column.is_near() && column.is_unrivalled &&
                                (is_in_a_summary(claim) || is_beside_its_rows) &&
                                claim.title().statistic_term == column.place->title().statistic_term;
    // A score of each query, under the very key of the summary. Rows that are groups of queries need weights.
    const bool is_score_of_each = claim.key == column.place->key && claim.unit.dimension == Dimension::none &&
                                  !claim.is_time && !claim.is_count && !claim.title().has(words::k_per) &&
                                  !names_a_comparison(claim.title()) && !column.place->row->is_keyed &&
                                  !column.route->is_mixed && is_in_a_summary(claim) &&
                                  column.place->sibling([](const Place& field) {
                                    return field.is_count && field.name->has(words::k_counting);
                                  }) == nullptr;
    const Fit fit = is_its_summary && (is_amount || is_score_of_each || (is_share && column.is_elsewhere))
                        ? Fit::likely
                    : names.only_claim + names.only_evidence <= 1 && !names.is_qualified ? Fit::plausible
                                                                                         : Fit::hinted;
    // Where all rows have one value, the summary may only repeat it.
    if (fit == Fit::likely)
      propose_scaled(search, claim, {.rule = &k_roll_up, .fit = fit, .operands = {{column.place}}},
                     {unit_factors(*column.place, claim).front()});
    using enum Statistic;
    for (const Statistic statistic :
         {is_amount ? sum : mean, is_amount ? mean : sum, maximum, median, minimum, none}) {
      const Operand operand =
          statistic == none ? Operand{column.place, Take::last} : statistic_of(*column.place, statistic);
      if (is_of_statistics && statistic != mean &&
          (statistic != median || claim.statistic == maximum || claim.statistic == minimum))
        continue;
      const bool is_usual = statistic == (is_amount ? sum : mean);
      // The counts of one summary are added up alike, and its times may well be taken in another way.
      Relation relation{.rule = &k_roll_up,
                        .fit = is_usual ? fit : std::min(fit, Fit::plausible),
                        .operands = {operand},
                        .freedom = is_of_statistics || !is_usual ? 1 : 0,
                        .bits_of_search = is_usual ? 0.0F : 1.0F};
      // The files of a folder that nothing ties to the claim are often other runs with the same settings.
      if (fit >= Fit::plausible && (claim.is_repeated() || !is_of_statistics) &&
          (column.is_tied || is_in_a_summary(claim)) && (is_usual || !column.is_elsewhere))
        relation.kin = {table_kin(claim, *column.place,
                                  names.leftover + 8 * static_cast<Hash>(statistic) +
                                      (claim.is_count  ? 2
                                       : claim.is_time ? 3
                                                       : 4))};
      if (propose_scaled(search, claim, std::move(relation), {unit_factors(*column.place, claim).front()}))
        break;
    }
    if (!search.is_open(claim)) return;
  }
}

}  // namespace benchaudit::derived
