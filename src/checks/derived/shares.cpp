// Shares and percentages, against a part and its whole.
#include <algorithm>

#include "checks/derived/parts.h"
#include "model/words.h"

namespace benchaudit::derived {
namespace {

using namespace relations;
using model::Ending;

const BuiltinRule k_share({
    .id = "derived/share",
    .summary = "A percentage or a fraction is not its part over its whole",
    .explanation =
        R"(A share is recomputed from the count that its key names and a total beside it, or from the rows that have its flag.
`{"errors": 9, "total": 60, "error_rate": 0.05}` is wrong, since 9 / 60 is 0.15. It is a warning unless like values
confirm which total is meant.)",
    .remedy = "Compute the share from the counts that the receipt records.",
});

constexpr std::size_t k_most_parts_tried = 3;

Ending ending_of(const Name& name) {
  return name.has(words::k_correct) ? Ending::succeeded : model::ending_named(name);
}

/// 2 if the name is that of the share's part, 1 if it may be, 0 if it is not.
int how_it_names_the_part(const Place& claim, const Terms& subject, const Name& part) {
  static const Terms k_plain =
      terms_of({&words::k_case, &words::k_counting, &words::k_correct, &words::k_succeeded,
                &words::k_finished, &words::k_failed, &words::k_errored});
  const Terms lacking = telling_without(subject, part.terms);
  const Terms unasked = telling_without(telling_without(part.terms, subject), k_plain);
  // `accuracy`, `score` and `success_rate` are the share of what `passed`.
  const Ending ending = subject.empty() && ending_of(claim.title()) == Ending::unknown
                            ? Ending::succeeded
                            : ending_of(claim.title());
  const bool has_its_ending = ending != Ending::unknown && ending == ending_of(part);
  if (!has_its_ending && (lacking.size() == subject.size() || part.statistic == Statistic::sum) &&
      !(lacking.empty() && !subject.empty()))
    return 0;
  return unasked.empty() && (has_its_ending ? telling_without(lacking, k_plain) : lacking).empty() ? 2 : 1;
}

bool names_a_whole(const Name& name, const Terms& part) {
  static const Terms k_plain = terms_of({&words::k_case, &words::k_counting, &words::k_retry});
  return ending_of(name) == Ending::unknown &&
         (name.has(words::k_counting) || name.ends_with(words::k_case) || name.ends_with(words::k_retry)) &&
         count_without(name.terms, k_plain, part) == 0;
}

/// Hits and misses, passes and failures.
bool is_the_rest(const Name& part, const Name& other) {
  return (part.has(words::k_first_part) && other.has(words::k_second_part)) ||
         (part.has(words::k_second_part) && other.has(words::k_first_part)) ||
         (ending_of(part) != Ending::unknown && ending_of(other) != Ending::unknown &&
          ending_of(other) != Ending::skipped && ending_of(part) != ending_of(other));
}

bool is_a_total(const Nearby& count) {
  return count.distance == 1 && count.place().title().statistic == Statistic::sum &&
         ending_of(count.place().title()) == Ending::unknown;
}

void propose_from_counts(Search& search, const Place& claim, const Terms& subject) {
  std::vector<Nearby> counts = numbers_near(claim, k_operands_in_reach, [&](const Place& place) {
    const bool is_an_amount =
        place.parent == claim.parent && is_plain_or_sum(place.statistic) &&
        (place.unit.dimension == Dimension::time || place.unit.dimension == Dimension::size);
    return (place.is_count || is_an_amount) && place.role != model::Role::limit && place.key.size() > 1;
  });
  std::erase_if(counts, [](const Nearby& nearby) { return nearby.distance > 3; });
  std::size_t tried = 0;
  for (const int naming : {2, 1}) {
    for (const Nearby& part : counts) {
      const Name& name = part.place().title();
      if (how_it_names_the_part(claim, subject, name) != naming || ++tried > k_most_parts_tried) continue;
      bool is_named = false;
      const auto propose = [&](std::string_view formula, std::vector<Operand> operands, Fit fit) {
        // A score may be weighted, and a mean share be the mean of the shares of its rows.
        const bool is_plain = claim.statistic == Statistic::none && !claim.title().has(words::k_score);
        Relation relation{
            .rule = &k_share,
            .fit = is_named && is_plain && part.distance == 1 ? fit : std::min(fit, Fit::plausible),
            .formula = std::string(formula),
            .operands = std::move(operands)};
        if (formula == "ab/" && fit >= Fit::plausible)
          relation.kin = {model::mixed(claim.parent->id, relation.operands[1].id())};
        return propose_scaled(search, claim, std::move(relation), scales_of_a_fraction(claim)) &&
               !search.is_open(claim);
      };
      const auto skipped = std::ranges::find_if(counts, [](const Nearby& other) {
        return other.distance == 1 && ending_of(other.place().title()) == Ending::skipped;
      });
      for (const Nearby& other : counts) {
        if (&other == &part || other.place().unit != part.place().unit) continue;
        const Name& whole = other.place().title();
        const bool is_whole = names_a_whole(whole, name.terms) ||
                              (is_a_total(other) && std::ranges::count_if(counts, is_a_total) == 1);
        // `confident_fraction` is of `confident_tokens` among `total_tokens`.
        is_named = naming == 2 ||
                   (is_whole && is_a_total(other) && count_without(name.terms, subject, whole.terms) == 0 &&
                    count_without(subject, name.terms) == 0);
        const Fit fit = other.distance == 1 ? Fit::likely : Fit::plausible;
        // 39 tokens are no part of 3 chunks.
        const bool holds_the_part =
            is_named || part.place().cells.front().number() <= other.place().cells.front().number();
        if ((is_whole || other.distance == 1) &&
            propose("ab/", {part.operand, other.operand}, is_whole && holds_the_part ? fit : Fit::hinted))
          return;
        if (is_whole && skipped != counts.end() &&
            propose("abc-/", {part.operand, other.operand, skipped->operand}, fit))
          return;
        if (is_the_rest(name, other.place().title()) && other.distance == part.distance &&
            propose("aab+/", {part.operand, other.operand}, fit))
          return;
      }
    }
  }
}

void propose_from_rows(Search& search, const Place& claim, const Terms& subject) {
  static const Terms k_share_terms =
      terms_of({&words::k_share, &words::k_correct, &words::k_succeeded, &words::k_ratio});
  const auto is_its_flag = [&](const Place& column) {
    return column.kind == Kind::boolean && !is_beside(claim, column) &&
           how_it_names_the_part(claim, subject, column.title()) > 0;
  };
  for (const Candidate& flags :
       candidates_for(search, claim, {.among = &model::Model::columns, .explained = k_share_terms, .most = 3},
                      is_its_flag)) {
    if (flags.route->is_shared) continue;
    const bool is_of_some_rows = claim.title().has(words::k_score);
    const bool is_exact = flags.likeness.is_exact() && flags.is_near() && flags.is_unrivalled &&
                          !flags.route->has_groups && !flags.route->is_by_position && !is_of_some_rows;
    Relation relation{
        .rule = &k_share,
        .fit = is_exact                         ? Fit::likely
               : flags.likeness.only_claim == 0 ? Fit::plausible
                                                : Fit::hinted,
        .operands = {statistic_of(*flags.place, Statistic::mean)},
        .kin = {table_kin(claim, *flags.place, flags.likeness.leftover + (is_of_some_rows ? 1 : 0))}};
    if (propose_scaled(search, claim, relation, scales_of_a_fraction(claim))) continue;
    relation.operands.front().omit = Omit::failed_rows;
    propose_scaled(search, claim, relation, scales_of_a_fraction(claim));
  }
}

/// `success_rate` of rows with a status, or with an error text where they failed.
void propose_from_endings(Search& search, const Place& claim) {
  const Ending ending = model::ending_named(claim.title());
  if (ending == Ending::unknown) return;
  const auto has_endings = [&](const Place& row) {
    if (!row.key.empty() || claim.lies_within(row)) return false;
    const model::Axis axis = ending_axis(row);
    return axis && axis.place->kind != Kind::boolean;
  };
  for (const Candidate& table : candidates_for(
           search, claim, {.among = &model::Model::row_places, .explained = claim.title().terms, .most = 2},
           has_endings)) {
    if (table.route->is_shared || table.likeness.is_other_case) continue;
    const model::Axis axis = ending_axis(*table.place);
    const Operand all{table.place, Take::rows};
    // A row without the field has no error.
    const bool counts_the_rest = ending == Ending::succeeded && !axis.place->name->is(words::k_status);
    const Operand some{
        .place = table.place,
        .take = Take::rows,
        .condition = {.theirs = axis, .label = label_of(counts_the_rest ? Ending::failed : ending)}};
    propose_scaled(search, claim,
                   {.rule = &k_share,
                    .fit = Fit::plausible,
                    .formula = counts_the_rest ? "1ab/-" : "ab/",
                    .operands = {some, all},
                    .kin = {table_kin(claim, *table.place)}},
                   scales_of_a_fraction(claim));
  }
}

}  // namespace

void propose_share(Search& search, const Place& claim) {
  const Name& name = claim.title();
  const bool is_share =
      claim.unit.dimension == Dimension::percent ||
      (claim.unit.dimension == Dimension::none && (name.has(words::k_share) || name.has(words::k_ratio)));
  if (!is_share || name.has(words::k_change) || (claim.is_whole && name.ends_with(words::k_counting)) ||
      (claim.statistic != Statistic::none && claim.statistic != Statistic::mean) ||
      (claim.is_row && !claim.is_keyed))
    return;
  static const Terms k_kind_terms = terms_of({&words::k_share, &words::k_ratio, &words::k_thousandths});
  const Terms subject = telling_without(name.terms, k_kind_terms);
  propose_from_counts(search, claim, subject);
  if (search.is_open(claim)) propose_from_rows(search, claim, subject);
  if (search.is_open(claim)) propose_from_endings(search, claim);
}

}  // namespace benchaudit::derived
