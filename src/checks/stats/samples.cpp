// Proposes the samples of each statistic.
#include <algorithm>
#include <bit>

#include "checks/stats/parts.h"
#include "model/words.h"

namespace benchaudit::stats {
namespace {

using namespace relations;

/// The mean of rates or ratios is as often a ratio of totals.
bool is_a_quotient(const Place& place) {
  const Name& name = place.title();
  return place.unit.dimension == Dimension::rate || place.unit.dimension == Dimension::percent ||
         name.has(words::k_speedup) || name.has(words::k_ratio) || name.has(words::k_share) ||
         name.has(words::k_throughput) || name.has(words::k_change) || name.has(words::k_per);
}

/// `"mean_cost": {"mean": 0.9, "std": 0.1}` is of the column `mean_cost`.
bool is_named_after(const Place& claim, const Place& column) {
  return claim.statistic_at == &claim && claim.parent->key == column.titled->key;
}

bool may_hold_samples(const Place& claim, const Place& column) {
  if (column.role != model::Role::result || is_beside(claim, column) ||
      (!units_fit(claim, column) && claim.statistic != Statistic::cv))
    return false;
  // A run is not computed from the summary of all runs.
  if (is_called_a_summary(*column.model) && !is_called_a_summary(*claim.model) &&
      column.statistic == claim.statistic)
    return false;
  // The rates of each second add up to an amount only while every tick is a whole second.
  if (claim.statistic == Statistic::sum && column.unit.dimension == Dimension::rate && claim.is_count)
    return false;
  // As many maxima as there are claims are copies of them.
  if (column.statistic == claim.statistic && column.model->files.size() == 1 &&
      column.cells.size() < 2 * claim.cells.size())
    return false;
  if (column.kind == Kind::boolean) return claim.statistic == Statistic::mean;
  return !(column.row->is_number() || column.in_view) || !column.title().has(words::k_not_samples);
}

/// The words of its key that say how it is taken, and not of what.
Terms method_in(const Place& claim) {
  static const Terms k_warm = terms_of({&words::k_after_warmup});
  static const Terms k_method = terms_of({&words::k_method});
  return claim.title().has(words::k_after_warmup) ? k_warm
         : claim.title().has(words::k_method)     ? k_method
                                                  : Terms();
}

/// Whether the rows are called samples, runs or cases, or are all that a file holds.
bool are_runs(const Place& row) {
  const Place& list = *row.titled;
  const auto says_so = [](const Name& name) {
    return name.has(words::k_samples) || name.ends_with(words::k_case) || name.has(words::k_repetition);
  };
  return list.parent == nullptr || says_so(*list.name) ||
         (!list.parent->is_row && says_so(list.parent->title()));
}

/// Records count their tokens, and their `observations` of a quantity.
bool is_of_another_kind(const Place& claim, const Candidate& samples) {
  const Place& column = *samples.place;
  const Name& name = column.title();
  const bool counts = column.is_count && !column.is_row;
  if (counts && name.ends_with(words::k_samples) && !claim.title().has(words::k_samples) &&
      count_without(name.terms) > 0)
    return true;
  return claim.is_time && !column.is_time &&
         (name.has(words::k_counting) ||
          (counts && (name.has(words::k_repetitions) || count_without(name.terms) > 0)) ||
          (samples.likeness.only_evidence + samples.likeness.only_on_the_way > 0 && !name.subject.empty()));
}

Fit fit_of_names(const Place& claim, const Candidate& samples, bool is_named) {
  const model::Likeness& names = samples.likeness;
  const Place& column = *samples.place;
  const bool is_list = column.is_row && !column.is_keyed;
  if (names.is_exact() && samples.is_near() && (is_named || is_list || claim.is_time == column.is_time)) {
    // The points of a `curve`, or the `events` that were logged, need not be all that a statistic is of.
    const bool is_all_of_it =
        is_list ||
        (are_runs(*column.row) && (is_named || names.light <= 0 || column.title().has(words::k_samples)));
    return is_all_of_it && samples.is_unrivalled && !samples.route->is_mixed && names.only_on_the_way < 2
               ? Fit::certain
               : Fit::likely;
  }
  // `cold_start_samples` may be the only runs that there are.
  const Name& rows = column.row->title();
  const bool is_of_its_runs = names.only_evidence == 0 && rows.ends_with(words::k_samples) &&
                              !rows.has(words::k_left_out) && !rows.has(words::k_warmup) && !is_list;
  if (names.only_claim == 0 && (!names.is_qualified || is_of_its_runs) && samples.is_near() &&
      samples.is_unrivalled) {
    // A bare `median` beside the only list of numbers, or the only column that has the claim's words.
    const bool is_the_only_list = (is_list || names.only_evidence == 0) && samples.distance <= 3 &&
                                  (is_named || claim.title().subject.empty());
    const bool has_its_words =
        names.only_evidence == 1 && !samples.is_elsewhere &&
        count_without(claim.title().terms, column.title().terms) < count_without(claim.title().terms);
    return is_the_only_list || has_its_words ? Fit::likely : Fit::plausible;
  }
  return names.is_exact() || ((names.only_claim == 0 || names.only_evidence == 0) &&
                              (names.shared > 0 || samples.is_near()))
             ? Fit::plausible
             : Fit::hinted;
}

/// Whether the column may well be of something else, however its name fits.
bool is_doubtful(const Place& claim, const Candidate& samples, bool is_named) {
  const Place& column = *samples.place;
  const Name& name = column.title();
  const bool has_words = count_without(claim.title().terms) > 0;
  const bool is_one_file = column.model->files.size() == 1;
  // Statistics of statistics: the median of the runs' medians is seldom that of all samples.
  const bool is_pooled = (column.statistic == claim.statistic && !is_named_after(claim, column) &&
                          !is_extreme(claim.statistic) && claim.statistic != Statistic::sum) ||
                         (column.statistic != Statistic::none && samples.likeness.only_evidence > 0);
  // An object of numbers may be anything; one keyed by seed or by run holds samples.
  const bool is_loose_map =
      column.is_keyed && !name.has(words::k_repetition) && !name.has(words::k_samples) &&
      samples.likeness.shared == 0 && !name.has(words::k_index) &&
      column.parent->children.size() == column.cells.size() / column.parent->cells.size() + 1;
  // With one row for each claim, the rows are more likely its twins than its samples.
  const bool has_one_row_each =
      (!column.is_row || column.is_keyed) && column.cells.size() <= claim.cells.size();
  // `avg_turns_completed` is not of the `completed` of each turn, and a change in percent not of ratios.
  const bool is_other_quantity =
      (column.is_count && model::ending_named(name) != model::Ending::unknown &&
       claim.statistic != Statistic::sum) ||
      ((claim.unit.dimension == Dimension::percent ||
        claim.statistic_at->name->unit.dimension == Dimension::percent) &&
       column.unit.dimension != Dimension::percent && claim.statistic != Statistic::cv);
  // A bare statistic says too little to choose another file's column.
  const bool is_any_column =
      samples.is_elsewhere &&
      (samples.is_in_another_summary() || (!is_named && (!is_one_file || column.is_count)) ||
       (has_words && column.statistic != Statistic::none && column.statistic != claim.statistic));
  // `gen_min` may be of `gen_elapsed` or of `gen_tok_s`.
  const bool has_another_measure = has_words && column.is_time && !claim.is_time &&
                                   claim.unit.dimension == Dimension::none &&
                                   column.sibling([&](const Place& other) {
                                     return other.unit.dimension == Dimension::rate &&
                                            count_without(claim.title().terms, other.name->terms) == 0;
                                   }) != nullptr;
  // A bare `median` is not of the `byte_count` of its rows, and a row of a histogram stands for many samples.
  const bool is_a_tally = column.is_count && !column.is_row &&
                          ((!has_words && name.has(words::k_counting) && count_without(name.terms) == 0) ||
                           column.parent->child("count") != nullptr);
  return is_a_tally || is_pooled || is_loose_map || has_one_row_each || is_other_quantity || is_any_column ||
         has_another_measure || samples.route->is_by_position;
}

/// Whether programs compute a value of that name from the column in more than one way.
bool has_other_methods(const Place& claim, const Candidate& samples) {
  const Place& column = *samples.place;
  const Name& name = claim.title();
  const model::Route& route = *samples.route;
  // `median_ratio` is as often the ratio of two medians, and a warm statistic leaves out any number of
  // samples. Of many files, some may be of another arm. Many labels may narrow a file to a row that happens
  // to share them.
  return (claim.statistic == Statistic::median && name.has(words::k_ratio) && !column.is_row) ||
         (claim.statistic == Statistic::mean &&
          (is_a_quotient(claim) || (column.is_row && column.parent->is_row))) ||
         column.is_keyed || column.key.size() == 1 ||
         (name.has(words::k_after_warmup) && !column.title().has(words::k_after_warmup) &&
          !column.row->title().has(words::k_after_warmup)) ||
         (column.model->files.size() > 1 && route.filters.empty()) ||
         (route.is_narrowed && samples.is_elsewhere && column.statistic == Statistic::none &&
          route.filters.size() > 2);
}

Fit fit_of(const Place& claim, const Candidate& samples, const Block& block) {
  const model::Likeness& names = samples.likeness;
  const Place& column = *samples.place;
  const Name& name = claim.title();
  if (names.is_other_case || samples.route->is_conflicting || is_of_another_kind(claim, samples) ||
      model::has(samples.route->label_terms, claim.statistic_at->name->statistic_term))
    return Fit::hinted;
  const bool is_an_extreme = is_extreme(claim.statistic);
  const bool is_of_its_column = is_an_extreme && !column.is_row &&
                                column.row->title().ends_with(words::k_samples) &&
                                name.terms == column.title().terms && claim.unit == column.unit &&
                                claim.unit.dimension != Dimension::none;
  const bool is_a_statistic = is_surely_a_statistic(claim, block) || is_of_its_column;
  // `max_error` of a summary, or beside rows with a `max_error`. Elsewhere it is as often a limit.
  if (is_an_extreme && !is_a_statistic &&
      (column.statistic == claim.statistic || claim.parent->name->is(words::k_aggregate)) && !column.is_row &&
      !claim.is_count && !claim.is_time && names.is_exact() && names.shared > 0 && !samples.is_elsewhere &&
      samples.is_near() && samples.is_unrivalled && column.cells.size() > claim.cells.size())
    return Fit::likely;
  if (is_an_extreme && name.ends_with(words::k_capped) && !names.is_exact()) return Fit::unnamed;
  const bool is_named = names.shared > 0 || (claim.unit.dimension != Dimension::none &&
                                             claim.unit.dimension == column.unit.dimension);
  const bool says_sum = claim.statistic == Statistic::sum && std::ranges::count(name.words, "sum") > 0;
  // `visible_tenants` do not add up to `total_tenants`.
  const Terms summed = telling_without(column.title().terms, {});
  const bool is_of_some =
      names.only_evidence > 0 && !summed.empty() && !model::has(name.terms, summed.front());
  const bool is_a_total = claim.statistic == Statistic::sum && !says_sum && claim.is_count &&
                          names.shared > 0 && !is_of_some && column.is_count &&
                          !counts_what_it_numbers(claim, column) &&
                          !(column.key == claim.key && claim.is_repeated() && claim.row->key.empty());
  const bool is_sure = is_a_statistic || says_sum || is_a_total ||
                       (is_an_extreme && column.title().has(words::k_samples) && samples.distance <= 2 &&
                        !name.has(words::k_capped) && (claim.is_time || name.terms.empty()));
  return std::min(fit_of_names(claim, samples, is_named),
                  !is_sure || is_doubtful(claim, samples, is_named) ? Fit::plausible
                  : is_a_total || has_other_methods(claim, samples) ? Fit::likely
                  : column.is_row && column.parent->is_row          ? Fit::exact
                                                                    : Fit::certain);
}

std::vector<double> factors_for(const Place& claim, const Place& column) {
  if (claim.statistic == Statistic::cv || column.kind == Kind::boolean)
    return claim.unit.dimension == Dimension::percent ? std::vector<double>{100, 1}
                                                      : std::vector<double>{1, 100};
  std::vector<double> factors = unit_factors(column, claim);
  for (double& factor : factors) factor *= claim.statistic == Statistic::variance ? factor : 1;
  return factors;
}

class SampleProposer {
 public:
  SampleProposer(Search& search, const Place& claim, const Candidate& samples, Fit fit)
      : search_(search), claim_(claim), column_(*samples.place) {
    relation_ = {.rule = &rule_of(claim.statistic), .fit = fit, .operands = {{&column_, Take::statistic}}};
    // A total time may be a wall time however well the other statistics fit.
    const bool is_wall_time = claim.statistic == Statistic::sum && !claim.is_count;
    const bool is_vague_spread = claim.statistic == Statistic::range && claim.key != "range";
    // Means of means need weights, whatever the extremes of extremes do.
    const bool is_pooled =
        column_.statistic == claim.statistic && !is_named_after(claim, column_) && is_level(claim.statistic);
    relation_.freedom = is_pooled && claim.statistic == Statistic::mean ? 1 : 0;
    // A lone `max_retries` is as often a setting.
    const bool may_be_a_cap =
        claim.is_count && claim.statistic == Statistic::maximum && claim.key.starts_with("max") &&
        fit < Fit::likely && claim.sibling([&](const Place& other) {
          return other.statistic != Statistic::none && other.name->terms == claim.name->terms;
        }) == nullptr &&
        !claim.parent->name->is(words::k_aggregate);
    const bool is_of_numbering =
        claim.statistic == Statistic::sum && column_.is_count && counts_what_it_numbers(claim, column_);
    if (is_wall_time || is_of_numbering || may_be_a_cap || is_vague_spread || is_pooled ||
        fit == Fit::unnamed)
      return;
    relation_.kin.push_back(model::mixed(model::mixed(block_id(claim), column_.id), column_.model->serial));
    const model::Likeness& names = samples.likeness;
    if (fit >= Fit::plausible && !names.is_qualified && (names.shared > 0 || names.is_exact()) &&
        !claim.title().ends_with(words::k_capped))
      relation_.kin.push_back(table_kin(
          claim, column_, names.leftover + (claim.statistic_at != &claim && claim.is_whole ? 1 : 0)));
  }

  /// Returns whether some reading holds for every value.
  bool propose() {
    std::vector<Estimator> estimators = estimators_of(claim_.statistic, claim_.fraction);
    if (claim_.statistic == Statistic::mean && is_a_quotient(claim_))
      estimators.push_back({.statistic = Statistic::mean, .form = Estimator::Form::harmonic});
    if (relation_.fit < Fit::plausible) estimators.resize(std::min<std::size_t>(estimators.size(), 2));
    for (const double factor : factors_for(claim_, column_)) {
      if (propose_each(estimators, factor, Omit::nothing)) return true;
    }
    if (claim_.statistic == Statistic::maximum && claim_.title().has(words::k_absolute) &&
        !column_.title().has(words::k_absolute) && propose_largest_magnitude())
      return true;
    // A row called `mean` may add up its counts.
    if (claim_.statistic_at != &claim_ && claim_.is_whole && column_.is_count &&
        claim_.statistic == Statistic::mean && propose_each({{Statistic::sum}}, 1, Omit::nothing))
      return true;
    if (relation_.fit < Fit::plausible)
      return column_.model != claim_.model && propose_each(estimators, 1, Omit::outside_window);
    const double factor = factors_for(claim_, column_).front();
    for (const Omit omission : {Omit::warmups, Omit::failed_rows, Omit::outside_window}) {
      if (propose_each(estimators, factor, omission)) return true;
    }
    if (claim_.is_count && claim_.statistic == Statistic::sum) return false;
    // Nothing in the receipt announces these, so each must earn its place.
    const bool is_warm =
        claim_.title().has(words::k_after_warmup) && !column_.title().has(words::k_after_warmup);
    const Fit fit = relation_.fit;
    relation_.fit = is_warm ? std::max(relation_.fit, Fit::plausible) : Fit::hinted;
    estimators.resize(std::min<std::size_t>(estimators.size(), 2));
    for (const Omit omission : {Omit::first, Omit::placeholders, Omit::extremes, Omit::outliers}) {
      const bool trims = omission == Omit::extremes || omission == Omit::outliers;
      if (!(trims && is_extreme(claim_.statistic) && omission == Omit::extremes) &&
          propose_each(estimators, factor, omission))
        return true;
    }
    relation_.fit = fit >= Fit::likely ? Fit::likely : Fit::hinted;
    return propose_for_each_call(factor);
  }

 private:
  bool propose_each(const std::vector<Estimator>& estimators, double factor, Omit omission) {
    return std::ranges::any_of(estimators, [&](const Estimator& estimator) {
      Relation relation = relation_;
      relation.operands.front().estimator = estimator;
      relation.operands.front().omit = omission;
      relation.factor = Interval::exact(factor);
      return search_.propose(claim_, std::move(relation));
    });
  }

  bool propose_largest_magnitude() {
    Relation relation = relation_;
    relation.formula = "a|b|>";
    relation.operands = {statistic_of(column_, Statistic::maximum),
                         statistic_of(column_, Statistic::minimum)};
    return search_.propose(claim_, std::move(relation));
  }

  /// Each sample may time a loop of many calls, while the statistic is of one call.
  bool propose_for_each_call(double factor) {
    const Place* calls = declared_near(
        claim_, [](const Place& field) { return field.is_count && field.name->has(words::k_inner_loop); });
    if (calls == nullptr || claim_.is_count) return false;
    Relation relation = relation_;
    relation.formula = "ab/";
    relation.operands = {{&column_, Take::statistic, {claim_.statistic, claim_.fraction}}, {calls}};
    relation.factor = Interval::exact(factor);
    return search_.propose(claim_, std::move(relation));
  }

  Search& search_;
  const Place& claim_;
  const Place& column_;
  Relation relation_;
};

/// `avg_time_s` of rows that have a `retrieval_time_s` and an `inference_time_s`.
void propose_sum_of_columns(Search& search, const Place& claim, const std::vector<Candidate>& candidates) {
  if ((claim.statistic != Statistic::mean && claim.statistic != Statistic::sum) || candidates.empty()) return;
  const Place& first = *candidates.front().place;
  Relation relation{.rule = &rule_of(claim.statistic),
                    .fit = Fit::hinted,
                    .factor = Interval::exact(unit_factors(first, claim).front())};
  for (const Candidate& part : candidates) {
    if (part.place->parent != first.parent || part.place->unit != first.unit || part.route->is_shared ||
        part.cost > candidates.front().cost + 1)
      continue;
    relation.add_summand(statistic_of(*part.place, claim.statistic));
  }
  if (relation.operands.size() > 1) search.propose(claim, std::move(relation));
}

}  // namespace

void propose_statistics(Search& search, const Block& block) {
  for (const Place* claim : block) {
    if (is_surely_a_statistic(*claim, block))
      search.expect(*claim, rule_of(claim->statistic), "no samples of it were found");
    if (!search.is_open(*claim)) continue;
    const auto is_column = [&](const Place& column) { return may_hold_samples(*claim, column); };
    const std::vector<Candidate> candidates = candidates_for(
        search, *claim, {.among = &model::Model::columns, .explained = method_in(*claim), .most = 5},
        is_column);
    for (const Candidate& samples : candidates) {
      // One number of a map is no sample.
      const auto picks_one = [&](const model::Filter& filter) {
        return filter.theirs.place == samples.place && samples.place->parent != nullptr &&
               is_beside(*claim, *samples.place->parent) &&
               filter.theirs.reading == model::Axis::Reading::key;
      };
      if (samples.route->is_shared || std::ranges::any_of(samples.route->filters, picks_one)) continue;
      Fit fit = fit_of(*claim, samples, block);
      // Only the best names may be sure of themselves.
      if (samples.cost > candidates.front().cost + 1) fit = std::min(fit, Fit::plausible);
      if (SampleProposer(search, *claim, samples, fit).propose() && !search.is_open(*claim)) break;
    }
    if (search.is_open(*claim)) propose_sum_of_columns(search, *claim, candidates);
  }
}

/// `loss_final`, `best_ms`, `peak_rss`: a word says which value of a column it is.
void propose_ends_of_lists(Search& search, const Place& claim) {
  static const Terms k_end_terms = [] {
    Terms terms = terms_of({&words::k_first, &words::k_last, &words::k_least, &words::k_greatest});
    for (const std::string_view word : {"min", "max"}) terms.push_back(parse_name(word).statistic_term);
    return terms;
  }();
  const Name& name = claim.title();
  const bool is_end = name.has(words::k_first) || name.has(words::k_last);
  // `max_sem` and `worst_ratio_min` are extremes of a column of statistics.
  const bool leads_with_extreme = !name.words.empty() &&
                                  claim.model->names.of(name.words.front()).statistic != claim.statistic &&
                                  stats::is_extreme(claim.model->names.of(name.words.front()).statistic);
  const bool is_extreme = name.has(words::k_least) || name.has(words::k_greatest) || leads_with_extreme;
  if (!(is_end || is_extreme) || claim.role != model::Role::result || !search.is_open(claim)) return;
  const auto is_column = [&](const Place& column) {
    return column.is_number() && may_hold_samples(claim, column);
  };
  for (const Candidate& column : candidates_for(search, claim,
                                                {.among = &model::Model::columns,
                                                 .statistic = model::StatisticIs::a_word,
                                                 .explained = k_end_terms,
                                                 .most = 3},
                                                is_column)) {
    if (column.route->is_shared ||
        (claim.statistic != Statistic::none && column.place->statistic != claim.statistic) ||
        (column.likeness.shared == 0 && !column.likeness.is_exact()))
      continue;
    // The best rate is the greatest, and the best time the least.
    for (const Statistic statistic : {Statistic::minimum, Statistic::maximum}) {
      const Operand operand =
          is_extreme ? statistic_of(*column.place, statistic)
                     : Operand{column.place, name.has(words::k_first) ? Take::first : Take::last};
      const bool is_of_samples = is_extreme && claim.is_time && column.place->is_row &&
                                 column.likeness.is_exact() && column.distance <= 2;
      search.propose(
          claim, {.rule = is_extreme ? &rule_of(statistic) : find_builtin_rule("pattern/list"),
                  .fit = is_of_samples                     ? Fit::likely
                         : column.likeness.only_claim == 0 ? Fit::plausible
                                                           : Fit::hinted,
                  .operands = {operand},
                  .factor = Interval::exact(unit_factors(*column.place, claim).front()),
                  .kin = {table_kin(claim, *column.place, column.likeness.leftover + (is_extreme ? 0 : 1))}});
    }
  }
}

}  // namespace benchaudit::stats
