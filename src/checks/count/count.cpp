#include "checks/count/count.h"

#include <algorithm>

#include "checks/count/parts.h"
#include "model/words.h"

namespace benchaudit::count {

using namespace relations;

/// A small whole number is the maximum of some list by chance.
constexpr float k_bits_of_a_statistic = 3;

const Terms& generic_nouns() {
  static const Terms k_nouns = terms_of({&words::k_case});
  return k_nouns;
}

bool counts_other_cases(const Count& count, const Terms& rows) {
  return count.name.has(words::k_case) && count_without(rows, generic_nouns(), count.nouns) > 0;
}

bool is_summarised(Search& search, const Place& claim, const Place& row) {
  const auto reads_them = [&](const Place& field) {
    const std::span<Trial* const> trials = search.trials_of(field);
    return std::ranges::any_of(trials, [&](const Trial* trial) {
      const Operand& operand = trial->relation.operands.front();
      return operand.take == Take::statistic && operand.place->row == &row &&
             (trial->relation.fit == Fit::certain ||
              (trial->own.holds > trial->own.breaks && trial->own.bits >= k_bits_of_a_statistic));
    });
  };
  return claim.sibling([&](const Place& field) {
    return reads_them(field) ||
           (field.kind == Kind::object && field.children.size() < 32 &&
            std::ranges::any_of(field.children, [&](const Place* inner) { return reads_them(*inner); }));
  }) != nullptr;
}

void propose(Search& search) {
  static const Terms k_counting_terms = terms_of({&words::k_counting});
  for (const Place* place : search.claims()) {
    const Name& name = place->title();
    // Settings may describe other runs too, each under its name.
    const bool is_of_a_plan = place->role == model::Role::setting && place->in_case &&
                              place->parent->parent->role == model::Role::setting;
    const bool is_chosen =
        place->role == model::Role::limit || place->role == model::Role::index || is_of_a_plan;
    const bool is_item = place->is_row && !place->is_keyed;
    const bool is_a_size =
        place->unit.dimension != Dimension::none &&
        (name.words.empty() || search.model().names.of(name.words.back()).unit.dimension != Dimension::none ||
         name.has(words::k_per));
    if (!place->is_count || is_a_size || !is_plain_or_sum(place->statistic) || is_chosen || is_item ||
        place->titled->parent == nullptr || !search.is_open(*place))
      continue;
    Count count{*place, name, {}, name.has(words::k_counting) || place->owner().name->has(words::k_counting)};
    std::ranges::copy_if(name.terms, std::back_inserter(count.nouns),
                         [](const Term& term) { return !model::has(k_counting_terms, term); });
    const Wanted wanted{.among = &model::Model::row_places,
                        .statistic = model::StatisticIs::a_word,
                        .explained = k_counting_terms,
                        .most = 6};
    count.tables = candidates_for(search, *place, wanted, [&](const Place& row) {
      return row.key.empty() && !place->lies_within(row) &&
             !(row.is_number() && (row.is_keyed || row.title().has(words::k_not_samples)) &&
               !row.title().has(words::k_repetition) && row.title().subject.size() < 2);
    });
    // `bytes_match` may count the rows whose flag has that name.
    if (place->unit.dimension != Dimension::none) {
      propose_labelled_rows(search, count);
      continue;
    }
    propose_total_of_endings(search, count);
    propose_endings(search, count);
    propose_repetitions(search, count);
    propose_labelled_rows(search, count);
    propose_lengths(search, count);
    if (search.is_open(*place)) propose_groups(search, count);
  }
}

}  // namespace benchaudit::count
