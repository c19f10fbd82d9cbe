#include "relations/excuses.h"

#include <algorithm>
#include <array>

#include "model/words.h"
#include "util/text.h"

namespace benchaudit::relations {
namespace {

/// Other statistics that agree this far show that a list is the whole sample.
constexpr float k_bits_of_a_whole_sample = 8;
constexpr std::size_t k_least_rows_with_a_habit = 5;
constexpr int k_kin_that_may_be_chance = 2;
constexpr float k_bits_beyond_chance = 20;
constexpr double k_small_term = 0.01;
constexpr double k_widest_near_miss = 0.2;

const Operand& first_operand(const Hearing& hearing) {
  return hearing.relation().operands.front();
}

bool is_of_rows(const Hearing& hearing) {
  const Relation& relation = hearing.relation();
  return (relation.operands.size() == 1 || relation.formula.back() == '&') &&
         first_operand(hearing).take != Take::value;
}

bool is_a_statistic(const Hearing& hearing) {
  return is_of_rows(hearing) && first_operand(hearing).take == Take::statistic;
}

bool is_the_whole_sample(const Hearing& hearing) {
  return is_a_statistic(hearing) && hearing.kin.bits >= k_bits_of_a_whole_sample &&
         hearing.kin.holds > hearing.kin.breaks;
}

bool is_a_number_of_rows(const Hearing& hearing) {
  return is_of_rows(hearing) && first_operand(hearing).take >= Take::rows;
}

/// Whether a field beside the claim passes `test` and is true, positive or not empty.
bool is_set_beside(const Hearing& hearing, const Place& place, const auto& test) {
  return place.model == hearing.claim().model && place.sibling([&](const Place& field) {
    if (&field == &hearing.claim() || !test(*field.name)) return false;
    const Value value = beside(hearing.claim(), hearing.cell, field);
    return value.is_true() || value.number() > 0 || value.size() > 0;
  }) != nullptr;
}

bool is_set_near(const Hearing& hearing, const auto& test) {
  return is_set_beside(hearing, hearing.claim(), test) ||
         is_set_beside(hearing, *first_operand(hearing).place->titled, test);
}

/// An excuse for a row is none if the relation holds, to many digits, in other rows that have it too.
template <bool (*applies)(const Hearing&)>
bool sets_it_apart(const Hearing& hearing) {
  if (!applies(hearing)) return false;
  if (hearing.like.bits < k_bits_that_settle_it || hearing.like.breaks > 0) return true;
  const std::vector<Cell> cells = spread(hearing.trial.outcomes.size(), k_least_rows_with_a_habit);
  return std::ranges::none_of(cells, [&](Cell cell) {
    return cell != hearing.cell && hearing.trial.outcomes[cell].holds() &&
           applies({hearing.search, hearing.trial, cell, hearing.like, hearing.kin});
  });
}

bool all_its_kin_hold(const Hearing& hearing) {
  return hearing.kin.holds > k_kin_that_may_be_chance && hearing.kin.breaks == 0;
}

Interval computed(const Hearing& hearing) {
  return *hearing.search.evaluator.evaluate(hearing.claim(), hearing.cell, hearing.relation());
}

/// `"cases_truncated": true`; training that stopped before `num_epochs`; `mismatch_count` beside
/// `mismatch_sample`.
bool list_is_marked_as_cut(const Hearing& hearing) {
  if (!is_of_rows(hearing)) return false;
  const Operand& rows = first_operand(hearing);
  const Place& list = rows.take == Take::length ? *rows.place : *rows.place->row;
  const Name& name = list.title();
  const bool takes_every_row = rows.take >= Take::rows || rows.estimator.statistic == Statistic::sum;
  // `sample_times` and `per_sample` are all the samples, and `sample_rows` a few of the rows. So is a
  // `sample` that fits nothing.
  const bool is_unconfirmed = hearing.kin.holds <= hearing.kin.breaks + 1 && hearing.like.holds == 0;
  const bool is_an_excerpt =
      name.ends_with(words::k_excerpt) && !name.has(words::k_per)
          ? (takes_every_row && !list.is_number()) ||
                (is_unconfirmed && !hearing.trial.outcomes[hearing.cell].holds() && hearing.like.breaks > 0)
          : name.starts_with(words::k_excerpt) && list.kind == Kind::object && is_unconfirmed;
  // `"truncated": 3` may count answers that were cut, where the other statistics fit the rows.
  return (is_an_excerpt && !hearing.claim().title().has(words::k_excerpt)) ||
         (!is_the_whole_sample(hearing) &&
          is_set_near(hearing, [](const Name& name) { return name.has(words::k_shortened); }));
}

/// A load test states `"count": 5000` and keeps the first few latencies to look at.
bool list_is_shorter_than_its_count(const Hearing& hearing) {
  if (!is_a_statistic(hearing) || is_the_whole_sample(hearing)) return false;
  const Place* count = hearing.claim().sibling([](const Place& field) {
    const Name& name = *field.name;
    return field.is_count && name.has(words::k_counting) && name.words != std::vector<std::string>{"n"} &&
           (name.subject.size() <= 1 || name.ends_with(words::k_case)) && name.statistic == Statistic::none;
  });
  if (count == nullptr || count == &hearing.claim() || !first_operand(hearing).place->is_row) return false;
  const Sample* sample =
      hearing.search.evaluator.sample(hearing.claim(), hearing.cell, first_operand(hearing));
  return sample != nullptr && beside(hearing.claim(), hearing.cell, *count).number() >=
                                  2 * static_cast<double>(sample->values().size());
}

/// A summary says `"n": 3` of one arm, where the folders beside it hold the six runs of two. A load test
/// keeps every request, and its statistics say `"count": 8` of those that ended within the measured minute.
bool it_is_of_fewer_rows(const Hearing& hearing) {
  const Operand& operand = first_operand(hearing);
  const bool is_of_files = operand.place->model->files.size() > 1;
  if (operand.take != Take::statistic || (!is_of_files && operand.place->is_row)) return false;
  const Place* count = hearing.claim().sibling(
      [](const Place& field) { return field.is_count && field.name->is(words::k_counting); });
  const Sample* sample = hearing.search.evaluator.sample(hearing.claim(), hearing.cell, operand);
  // `n` is as often the size of the problem.
  if (count == nullptr || (count->key == "n" && !is_of_files && hearing.kin.holds > hearing.kin.breaks))
    return false;
  return sample != nullptr && beside(hearing.claim(), hearing.cell, *count).number() <
                                  static_cast<double>(sample->values().size());
}

/// An excerpt without a count: no statistic fits, and the stated extremes enclose every sample.
bool list_lies_within_stated_extremes(const Hearing& hearing) {
  if (!is_a_statistic(hearing) || hearing.kin.holds > 0) return false;
  const Place& claim = hearing.claim();
  const auto stated = [&](Statistic statistic) {
    const Place* place = claim.statistic == statistic ? &claim : claim.sibling([&](const Place& other) {
      return other.statistic == statistic && other.name->subject == claim.name->subject &&
             other.unit == claim.unit;
    });
    return place != nullptr ? beside(claim, hearing.cell, *place).number() : std::nan("");
  };
  const Sample* sample = hearing.search.evaluator.sample(claim, hearing.cell, first_operand(hearing));
  const double factor = hearing.relation().factor.value;
  return stated(Statistic::minimum) < factor * sample->estimate({Statistic::minimum}).low &&
         stated(Statistic::maximum) > factor * sample->estimate({Statistic::maximum}).high;
}

/// `baseline_median_s` is not of the list that gives `median_s`; nor is a peak rate the average beside it.
bool another_field_is_that_value(const Hearing& hearing) {
  const Place& claim = hearing.claim();
  // Two counts may well be equal, and a value that fits needs no excuse unless its names are in doubt.
  const bool is_borne_out = (hearing.like.holds > 0 && hearing.like.breaks == 0) ||
                            (all_its_kin_hold(hearing) && hearing.relation().fit == Fit::plausible);
  if (claim.is_count || is_borne_out ||
      (hearing.trial.always_holds() && hearing.relation().fit > Fit::plausible))
    return false;
  return claim.sibling([&](const Place& other) {
    if (!other.is_number() || other.cells.size() != claim.cells.size() ||
        other.name->statistic_term != claim.name->statistic_term)
      return false;
    const std::span<Trial* const> trials = hearing.search.trials_of(other);
    return other.name->terms != claim.name->terms && std::ranges::any_of(trials, [&](const Trial* trial) {
             if (!trial->always_holds() ||
                 trial->relation.operands.front().place != first_operand(hearing).place)
               return false;
             // It may leave out the rows that failed.
             Relation theirs = trial->relation;
             theirs.operands.front().omit = first_operand(hearing).omit;
             if (theirs.id() != hearing.trial.id) return false;
             const auto fits_better = [&](const Trial* another) {
               return another->relation.fit > std::max(trial->relation.fit, Fit::plausible);
             };
             if (trial->relation.fit < hearing.relation().fit &&
                 (trial->own.bits < bits_to_explain(Fit::hinted) || std::ranges::any_of(trials, fits_better)))
               return false;
             // A ratio may stand beside its inverse.
             if (hearing.relation().formula == "ab/" &&
                 std::is_permutation(other.name->terms.begin(), other.name->terms.end(),
                                     claim.name->terms.begin(), claim.name->terms.end()))
               return false;
             Evaluator& evaluator = hearing.search.evaluator;
             return evaluator.route(other, first_operand(hearing)).selection_id(hearing.cell) ==
                    evaluator.route(claim, first_operand(hearing)).selection_id(hearing.cell);
           });
  }) != nullptr;
}

/// A case that failed keeps whatever was measured before it did.
bool row_failed(const Hearing& hearing) {
  const model::Axis axis = hearing.claim().is_repeated() ? ending_axis(*hearing.claim().row) : model::Axis();
  if (!axis || axis.place->name->has(words::k_passed) || (is_of_rows(hearing) && all_its_kin_hold(hearing)))
    return false;
  const model::Label ending = axis.at(hearing.claim(), hearing.cell);
  return ending == label_of(model::Ending::failed) || ending == label_of(model::Ending::skipped);
}

/// The only row with `retries: 2` may well be the only one whose total has another term.
bool row_differs_in_a_setting(const Hearing& hearing) {
  const Place& row = *hearing.claim().row;
  if (row.cells.size() < k_least_rows_with_a_habit || (is_of_rows(hearing) && all_its_kin_hold(hearing)))
    return false;
  const Cell own = hearing.claim().above(hearing.cell, row);
  const Cell next = own == 0 ? 1 : own - 1;
  const Cell third = own < 2 ? 2 : own - 2;
  const auto is_operand = [&](const Place* field) {
    const std::vector<Operand>& operands = hearing.relation().operands;
    return std::ranges::any_of(operands, [&](const Operand& operand) { return operand.place == field; });
  };
  return std::ranges::any_of(row.children, [&](const Place* field) {
    if (field == &hearing.claim() || field->is_row || is_operand(field)) return false;
    if (field->cells.size() == 1) return field->parents.front() == own;
    // Among many measurements, some number is odd in one row by chance.
    if (field->cells.size() != row.cells.size() || field->cells[own].is_container() ||
        (field->is_number() && field->role == model::Role::result &&
         hearing.relation().fit == Fit::plausible && hearing.like.bits >= k_bits_that_settle_it))
      return false;
    const Value usual = field->cells[next];
    if (same_content(field->cells[own], usual) || !same_content(field->cells[third], usual)) return false;
    return std::ranges::count_if(field->cells, [&](Value value) { return !same_content(value, usual); }) == 1;
  });
}

/// A guess that fails in all the rows of one engine is not how that engine's values are made.
bool guess_fails_for_one_kind_of_row(const Hearing& hearing) {
  const Place& claim = hearing.claim();
  const std::vector<Trial::Outcome>& outcomes = hearing.trial.outcomes;
  if (hearing.trial.own.breaks < 2) return false;
  return std::ranges::any_of(model::axes_of(*claim.row), [&](const model::Axis& axis) {
    if (axis.place == &claim ||
        std::ranges::count(hearing.relation().operands, axis.place, &Operand::place) > 0)
      return false;
    const model::Label own = axis.at(claim, hearing.cell);
    int alike = 0;
    for (Cell cell = 0; cell < outcomes.size(); ++cell) {
      if (axis.at(claim, cell) != own) continue;
      if (outcomes[cell].holds()) return false;
      alike += outcomes[cell].support().breaks;
    }
    return alike > 1;
  });
}

/// As many requests complete as were sent, until one fails. The 99th percentile is the maximum while there
/// are few samples, the total time is the user time while the system's is 0, and `best` is the GPU's time
/// until it is not. A baseline gives what its rival does, until the two differ.
bool equality_is_a_habit(const Hearing& hearing) {
  const Place& claim = hearing.claim();
  const Operand& operand = first_operand(hearing);
  if (hearing.relation().formula != "a" || hearing.relation().factor.value != 1 ||
      operand.take != Take::value)
    return false;
  const Place& other = *operand.place;
  if (other.model != claim.model || !is_beside(claim, other)) return false;
  if (other.row != claim.row || (claim.in_view && !other.in_view) || other.own_case != claim.own_case)
    return true;
  const auto picks = [](const Place& place) {
    const Name& name = place.title();
    return name.has(words::k_least) || name.has(words::k_greatest) || name.has(words::k_baseline);
  };
  return claim.is_whole || claim.title().statistic_term != other.title().statistic_term || picks(claim) ||
         picks(other);
}

/// Where each column is its own median over the runs, or its own total, the columns need not add up or
/// divide.
bool row_sums_up_others(const Hearing& hearing) {
  if (hearing.relation().operands.size() < 2) return false;
  const Place& claim = hearing.claim();
  if (!claim.row->key.empty() && hearing.relation().fit < Fit::plausible) return true;
  // A change between two medians is as exact as any, where so many others are.
  const Support others = hearing.like + hearing.kin;
  if (hearing.relation().formula.find('/') != std::string::npos && others.breaks == 0 &&
      others.bits >= k_bits_that_settle_it)
    return false;
  const auto is_picked = [](Statistic statistic) {
    return statistic == Statistic::median || statistic == Statistic::percentile;
  };
  return claim.sibling([&](const Place& field) {
    const Value label = field.kind == Kind::string ? beside(claim, hearing.cell, field) : Value();
    return label && label.text().size() < 40 && is_picked(claim.model->names.of(label.text()).statistic);
  }) != nullptr;
}

/// A harness writes 0 or -1 for what it did not measure, and 1 for a ratio that it could not take.
bool value_is_a_placeholder(const Hearing& hearing) {
  const auto is_placeholder = [](double number) { return number == 0 || number == -1; };
  const Relation& relation = hearing.relation();
  if (relation.fit == Fit::certain && is_of_rows(hearing)) return hearing.value().number() == -1;
  if (hearing.value().is_number() && is_placeholder(hearing.value().number()) &&
      !(hearing.claim().is_count && relation.fit >= Fit::likely))
    return true;
  return !relation.is_copy() && std::ranges::any_of(relation.operands, [&](const Operand& operand) {
    const auto value = operand.place->is_count || operand.take != Take::value
                           ? std::nullopt
                           : hearing.search.evaluator.evaluate(hearing.claim(), hearing.cell, operand);
    return value && is_placeholder(value->value);
  });
}

/// `"runs": 4, "timeouts": 2` beside two times: failed or discarded runs leave no sample.
bool missing_rows_are_accounted_for(const Hearing& hearing) {
  if (!is_a_number_of_rows(hearing) || model::ending_named(hearing.claim().title()) != model::Ending::unknown)
    return false;
  // Where records are kept, and their number has been right so often, a run that failed has one too.
  if (static_cast<std::size_t>((hearing.like + hearing.kin).holds) >= k_least_rows_with_a_habit &&
      first_operand(hearing).place->kind == Kind::object)
    return false;
  const Place& claim = hearing.claim();
  const double missing = hearing.value().number() - computed(hearing).value;
  const bool has_warmups_on_top = claim.title().has(words::k_repetitions);
  const Place& rows =
      first_operand(hearing).take == Take::length && first_operand(hearing).place->rows() != nullptr
          ? *first_operand(hearing).place->rows()
          : *first_operand(hearing).place;
  const model::Axis endings = ending_axis(rows);
  const auto accounts = [&](const Place& field) {
    const Name& name = *field.name;
    const model::Ending ending = model::ending_named(name);
    const bool loses_rows =
        (ending >= model::Ending::skipped && !(endings && endings.labels().contains(label_of(ending)))) ||
        name.has(words::k_left_out) ||
        (name.has(words::k_warmup) &&
         (has_warmups_on_top || claim.title().has(words::k_case) || claim.title().has(words::k_counting) ||
          claim.title().has(words::k_inner_loop)));
    if (name.has(words::k_first_run) && missing == 1 && hearing.like.holds == 0 &&
        (has_warmups_on_top || rows.is_number()))
      return true;
    const Value value = loses_rows && &field != &claim ? beside(claim, hearing.cell, field) : Value();
    return value.number() == (!name.has(words::k_warmup) ? missing
                              : has_warmups_on_top       ? -missing
                                                         : std::abs(missing)) ||
           (value.is_array() && static_cast<double>(value.size()) == missing);
  };
  const Place& list = *first_operand(hearing).place->titled;
  return claim.sibling(accounts) != nullptr || declared_near(claim, accounts) != nullptr ||
         (list.model == claim.model && list.sibling(accounts) != nullptr);
}

/// `"samples": 3` at the top, and `"repetitions": 512` beside three times, each of a loop. Or the list has
/// `frames_per_repeat` for each repeat.
bool another_count_is_the_length(const Hearing& hearing) {
  if (first_operand(hearing).take != Take::length || (hearing.like.holds > 0 && hearing.like.breaks == 0) ||
      !hearing.claim().title().has(words::k_repetitions))
    return false;
  const double length = computed(hearing).value;
  return declared_near(hearing.claim(), [&](const Place& field) {
           const double other = beside(hearing.claim(), hearing.cell, field).number();
           if (field.name->has(words::k_per) && other > 1 && other * hearing.value().number() == length)
             return true;
           return field.name->has(words::k_repetitions) && !field.name->has(words::k_warmup) &&
                  field.name->terms != hearing.claim().name->terms && other == length;
         }) != nullptr;
}

/// `"repeat": 1` at the top says that the script ran once, whatever a section below it repeated.
bool one_run_may_hold_many(const Hearing& hearing) {
  return first_operand(hearing).take == Take::length && hearing.value().number() == 1 &&
         hearing.like.holds == 0 && hearing.claim().title().has(words::k_repetitions) &&
         first_operand(hearing).place->parent != hearing.claim().parent;
}

/// `"runs": 4, "warmups": 1` beside three times: most programs warm up first, and some count that as a run.
bool warmups_may_be_among_the_runs(const Hearing& hearing) {
  if (!is_a_number_of_rows(hearing) || hearing.like.holds > 0) return false;
  const Place* warmups =
      declared_near(hearing.claim(), [](const Place& field) { return field.name->has(words::k_warmup); });
  const double length = computed(hearing).value;
  return warmups != nullptr &&
         beside(hearing.claim(), hearing.cell, *warmups).number() == hearing.value().number() - length;
}

/// `"failed": 2` beside the results of the cases that did not, or `"success": 60` beside two examples.
bool rows_may_be_some_of_the_cases(const Hearing& hearing) {
  const Operand& rows = first_operand(hearing);
  const double stated = hearing.value().number();
  // `"tests": 2507` may count skipped ones, which no field beside it does.
  if (hearing.relation().fit < Fit::certain && hearing.relation().rule->id == "count/total")
    return stated > computed(hearing).value;
  if (!rows.condition.theirs || rows.take != Take::rows || hearing.like.holds > 0) return false;
  if (rows.condition.theirs.reading != model::Axis::Reading::ending) return computed(hearing).value == 0;
  return stated > 0 && (!rows.condition.theirs.labels().contains(rows.condition.label) ||
                        stated >= 2 * static_cast<double>(rows.place->cells.size()));
}

/// Many harnesses count the cases that they skip, and write no row for them.
bool skipped_cases_have_no_rows(const Hearing& hearing) {
  const model::Filter& condition = first_operand(hearing).condition;
  return is_a_number_of_rows(hearing) && condition.label == label_of(model::Ending::skipped) &&
         !condition.theirs.labels().contains(condition.label);
}

/// A script times the whole loop and divides, so its mean includes what happens between the samples. Or it
/// divides the total of the requests by the number of their steps.
bool mean_is_of_the_total_beside_it(const Hearing& hearing) {
  constexpr double k_most_overhead = 1.1;
  const Place& claim = hearing.claim();
  if (claim.statistic != Statistic::mean || !is_a_statistic(hearing)) return false;
  const Place* total = claim.sibling([&](const Place& field) {
    return field.is_time && field.statistic == Statistic::sum && field.unit.dimension == claim.unit.dimension;
  });
  const Value whole = total != nullptr ? beside(claim, hearing.cell, *total) : Value();
  if (!whole.is_number()) return false;
  const auto over = [&](double count) {
    return agreement(hearing.value(),
                     printed(whole) / Interval::exact(count * claim.unit.scale / total->unit.scale), false);
  };
  const double times = hearing.value().number() / computed(hearing).value;
  const std::size_t samples =
      hearing.search.evaluator.sample(claim, hearing.cell, first_operand(hearing))->values().size();
  return (times > 1 && times < k_most_overhead && over(static_cast<double>(samples)).holds) ||
         declared_near(claim, [&](const Place& count) {
           return count.is_count &&
                  over(beside(claim, hearing.cell, count).number()).bits >= k_bits_beyond_chance;
         }) != nullptr;
}

/// A solver lists its starting point before the iterations that it counts.
bool list_holds_the_starting_point(const Hearing& hearing) {
  return is_a_number_of_rows(hearing) && hearing.like.holds == 0 &&
         hearing.claim().title().has(words::k_steps) && first_operand(hearing).place->kind == Kind::object &&
         computed(hearing).value == hearing.value().number() + 1;
}

/// A harness cuts 5% off each end of its samples, and then takes the percentile of the rest.
bool percentile_is_a_sample_near_its_rank(const Hearing& hearing) {
  constexpr double k_trimmed_share = 0.1;
  const Operand& operand = first_operand(hearing);
  if (!is_of_rows(hearing) || operand.estimator.statistic != Statistic::percentile ||
      hearing.like.holds > hearing.like.breaks + 1)
    return false;
  const Sample& sample = *hearing.search.evaluator.sample(hearing.claim(), hearing.cell, operand);
  const auto at = [&](double fraction, QuantileMethod method) {
    return sample.estimate({Statistic::percentile, std::clamp(fraction, 0.0, 1.0), method}).value;
  };
  const double low = at(operand.estimator.fraction - k_trimmed_share, QuantileMethod::lower);
  const double high = at(operand.estimator.fraction + k_trimmed_share, QuantileMethod::higher);
  return std::ranges::any_of(sample.values(), [&](double value) {
    return value >= low && value <= high &&
           agrees(printed(hearing.value()), Interval::exact(value * hearing.relation().factor.value));
  });
}

/// A report prints the speedup of each row as 4.3133, cut short, and the greatest of them as 4.313363.
bool evidence_was_cut_short(const Hearing& hearing) {
  const Interval range = computed(hearing);
  const double unit = range.high - range.low;
  const double lost = std::abs(hearing.value().number()) - std::abs(range.value);
  return hearing.relation().operands.size() == 1 && !hearing.claim().is_count && lost > 0 && lost < unit &&
         unit < k_small_term * std::abs(range.value);
}

/// A harness that is told not to keep its samples leaves `"samples": []` beside their count and their mean.
bool samples_were_not_kept(const Hearing& hearing) {
  if (!is_a_number_of_rows(hearing) || hearing.like.holds > 0) return false;
  Operand all = first_operand(hearing);
  all.condition = {};
  const auto rows = hearing.search.evaluator.evaluate(hearing.claim(), hearing.cell, all);
  const auto is_measured = [&](const Place& field) {
    return is_level(field.statistic) && beside(hearing.claim(), hearing.cell, field).number() > 0;
  };
  return (!rows || rows->value == 0) && hearing.claim().sibling(is_measured) != nullptr;
}

/// One arm of a comparison crashed, and left its list empty beside that of the other.
bool one_of_its_lists_is_empty(const Hearing& hearing) {
  return hearing.relation().formula.back() == '&' && computed(hearing).value == 0;
}

/// In some of the rows that a count covers, a run failed and left no sample.
bool shorter_list_is_of_a_failed_row(const Hearing& hearing) {
  const Operand& operand = first_operand(hearing);
  if (operand.take != Take::length || !operand.place->is_repeated() ||
      hearing.claim().row == operand.place->row)
    return false;
  const model::Axis axis = ending_axis(*operand.place->row);
  for (Cell cell = 0; axis && cell < operand.place->cells.size(); ++cell) {
    const bool is_odd = static_cast<double>(operand.place->cells[cell].size()) != hearing.value().number();
    if (is_odd && axis.at(*operand.place, cell) == label_of(model::Ending::succeeded)) return false;
  }
  return static_cast<bool>(axis);
}

/// `"outliers_removed": 2` beside a mean: there are more ways to trim than can be tried.
bool samples_were_left_out(const Hearing& hearing) {
  // `included` beside `excluded` counts the rows that say so.
  if (is_a_number_of_rows(hearing) &&
      !hearing.search.evaluator.route(hearing.claim(), first_operand(hearing)).label_terms.empty())
    return false;
  // `attempts` beside `successes` are all the runs, while a list of them holds the retries too.
  return is_of_rows(hearing) && (first_operand(hearing).place->row->title().has(words::k_retry) ||
                                 is_set_near(hearing, [](const Name& name) {
                                   return name.has(words::k_left_out) || name.has(words::k_repeated_runs);
                                 }));
}

/// A null in a list of samples is a run whose time the statistic may still include.
bool a_sample_is_missing(const Hearing& hearing) {
  if (!is_a_statistic(hearing)) return false;
  const std::vector<Value> values =
      hearing.search.evaluator.values(hearing.claim(), hearing.cell, first_operand(hearing));
  return std::ranges::any_of(
      values, [](Value value) { return !value.is_boolean() && !std::isfinite(value.number()); });
}

bool samples_were_left_out_and_nothing_fits(const Hearing& hearing) {
  return hearing.like.holds == 0 && hearing.kin.holds <= k_kin_that_may_be_chance &&
         (samples_were_left_out(hearing) || a_sample_is_missing(hearing));
}

/// Some programs call the new time over the old one a speedup. In a table of latencies and throughputs, an
/// improvement has either sign.
bool ratio_is_the_other_way_round(const Hearing& hearing) {
  if (hearing.relation().rule->id == "derived/change") {
    const Interval change = computed(hearing);
    const Interval whole = hearing.relation().factor;
    return std::ranges::any_of(
        std::array{change, change * whole / (whole + change), change * whole / (whole - change)},
        [&](const Interval& size) {
          return agreement(hearing.value(), Interval::exact(0) - size, false).bits > 0;
        });
  }
  if (hearing.relation().formula != "ab/") return false;
  return agreement(hearing.value(), Interval::exact(1) / computed(hearing), false).bits > 0;
}

/// A script reads the times from a page that rounded them, and writes the exact ones beside their ratio.
bool operands_were_rounded_first(const Hearing& hearing) {
  constexpr double k_share_of_four_digits = 5e-4;
  const double size = std::abs(hearing.value().number());
  return family_of(hearing.relation().rule->id) == "derived" && first_operand(hearing).take == Take::value &&
         !hearing.claim().is_count && hearing.like.holds == 0 &&
         std::abs(size - std::abs(computed(hearing).value)) < k_share_of_four_digits * size &&
         !ratio_is_the_other_way_round(hearing);
}

/// A guessed formula may lack a small term, such as the timer's overhead, or round at another step.
bool guess_misses_narrowly(const Hearing& hearing) {
  const Value value = hearing.value();
  const std::vector<Operand>& operands = hearing.relation().operands;
  const bool is_of_counts =
      std::ranges::all_of(operands, [](const Operand& operand) { return operand.place->is_count; });
  if (hearing.claim().is_count || !value.is_number() || (is_of_counts && hearing.like.holds > 0))
    return false;
  const Interval range = computed(hearing);
  const double gap = std::max(range.low - value.number(), value.number() - range.high);
  const double size = std::abs(value.number());
  return gap <= std::clamp(3 * half_unit(value), k_small_term * size, k_widest_near_miss * size);
}

/// A score is 1 wherever all steps passed, and a context has 8192 tokens in every protocol but one. Values
/// that only repeat each other show nothing about evidence that has another value, and nothing at all once
/// one differs.
bool like_values_only_repeat(const Hearing& hearing) {
  constexpr std::size_t k_most_usual_values = 2;
  constexpr int k_least_repeats = 3;
  // Parts that vary and still make one total show a good deal.
  if (hearing.like.holds < k_least_repeats || !hearing.value().is_number() ||
      (hearing.relation().formula.back() == '+' && hearing.claim().is_count))
    return false;
  std::vector<Value> usual;
  const auto add = [&](Value value) {
    if (usual.size() <= k_most_usual_values &&
        std::ranges::none_of(usual, [&](Value known) { return known.number() == value.number(); }))
      usual.push_back(value);
  };
  const Trial& trial = hearing.trial;
  for (Cell cell = 0; cell < trial.outcomes.size() && usual.size() <= k_most_usual_values; ++cell) {
    if (cell != hearing.cell && trial.outcomes[cell].holds()) add(trial.claim->cells[cell]);
  }
  if (hearing.like.holds >= trial.own.holds + (trial.outcomes[hearing.cell].holds() ? 0 : 1))
    std::ranges::for_each(trial.held_in_like_files, add);
  if (usual.size() > k_most_usual_values || hearing.like.holds < k_least_repeats * std::ssize(usual))
    return false;
  const Interval range = computed(hearing);
  const bool is_always_all = usual.size() == 1 && usual.front().number() == 1 &&
                             hearing.relation().formula.find('/') != std::string::npos;
  return hearing.like.breaks > 0 || is_always_all || std::ranges::none_of(usual, [&](Value value) {
           return agreement(value, range, trial.claim->is_count).holds;
         });
}

/// Where each group has one file, its size is their sum, their median and their maximum alike.
bool like_values_have_one_sample(const Hearing& hearing) {
  const Operand& operand = first_operand(hearing);
  const auto has_several = [&](Cell cell) {
    const Sample* sample = hearing.search.evaluator.sample(hearing.claim(), cell, operand);
    return sample != nullptr && sample->values().size() > 1;
  };
  if (operand.take != Take::statistic || hearing.trial.own.holds < 2 || !has_several(hearing.cell))
    return false;
  for (Cell cell = 0; cell < hearing.trial.outcomes.size(); ++cell) {
    if (cell != hearing.cell && hearing.trial.outcomes[cell].holds() && has_several(cell)) return false;
  }
  return true;
}

/// A summary by category is not of the one question whose answer happens to be the category's name.
bool label_picks_a_single_row(const Hearing& hearing) {
  const Operand& rows = first_operand(hearing);
  Evaluator& evaluator = hearing.search.evaluator;
  const Support others = hearing.like + hearing.kin;
  return (rows.take == Take::statistic ||
          (rows.take == Take::rows && rows.place->model != hearing.claim().model)) &&
         !rows.condition.theirs && hearing.trial.own.holds <= 2 &&
         (others.holds < 2 || others.bits < k_bits_of_a_whole_sample || hearing.kin.breaks > 0) &&
         !evaluator.route(hearing.claim(), rows).filters.empty() &&
         evaluator.values(hearing.claim(), hearing.cell, rows).size() == 1;
}

/// The greatest difference of two curves is that of their peaks, until another point differs more. A guess
/// that is not even of the right sign, or that comes to nothing, was right by luck.
bool guess_has_another_sign(const Hearing& hearing) {
  const double product = hearing.value().number() * computed(hearing).value;
  return !hearing.claim().is_count &&
         (product < 0 || (product == 0 && hearing.relation().fit < Fit::plausible));
}

/// The wall time of a batch is when its last job was ready, unless one never was.
bool guess_is_of_rows_with_gaps(const Hearing& hearing) {
  if (a_sample_is_missing(hearing)) return true;
  const Operand& operand = first_operand(hearing);
  const std::vector<Value> values =
      operand.take == Take::statistic && operand.place->is_time
          ? hearing.search.evaluator.values(hearing.claim(), hearing.cell, operand)
          : std::vector<Value>();
  return std::ranges::any_of(values, [](Value value) { return value.number() == 0; });
}

/// A batch ends when its last job is ready, except for one batch in most files. Faults are not so regular.
bool like_files_have_exceptions_too(const Hearing& hearing) {
  constexpr int k_holds_that_make_a_rule = 40;
  return hearing.claim().cells.size() > 1 && hearing.trial.own.holds < k_holds_that_make_a_rule &&
         hearing.search.by_like_file(hearing.trial).breaks_often();
}

/// A report lists the first eight `workload_ids` of each row, and counts them all.
bool lists_are_cut_at_one_length(const Hearing& hearing) {
  if (!is_a_number_of_rows(hearing) || hearing.trial.own.breaks < 2 || hearing.trial.own.holds == 0)
    return false;
  // The answer is the same for every row that breaks it.
  std::optional<bool>& are_cut = hearing.trial.are_lists_cut;
  if (are_cut) return *are_cut;
  const double longest = computed(hearing).value;
  are_cut = true;
  for (Cell cell = 0; *are_cut && cell < hearing.trial.outcomes.size(); ++cell) {
    const auto length = hearing.search.evaluator.evaluate(hearing.claim(), cell, hearing.relation());
    are_cut = !length || length->value == std::min(hearing.claim().cells[cell].number(), longest);
  }
  return *are_cut;
}

/// `median` is the run with the median throughput, and has that run's latencies too.
bool summary_is_one_of_the_runs(const Hearing& hearing) {
  const Place& claim = hearing.claim();
  const Place& column = *first_operand(hearing).place;
  if (!is_a_statistic(hearing) || claim.statistic_at != claim.parent || claim.key != column.key ||
      claim.statistic == Statistic::mean || claim.statistic == Statistic::sum)
    return false;
  const Value summary = hearing.value().parent();
  const std::vector<Value> values =
      hearing.search.evaluator.values(claim, hearing.cell, first_operand(hearing));
  return summary.size() > 1 && std::ranges::any_of(values, [&](Value value) {
           for (const Value field : summary) {
             if (!same_content(field, value.parent()[field.key()])) return false;
           }
           return true;
         });
}

/// A run that failed has no `input_tokens`, and the script adds up `run.get("input_tokens", 0)`.
bool mean_takes_a_gap_for_zero(const Hearing& hearing) {
  const Operand& operand = first_operand(hearing);
  if (!is_a_statistic(hearing) || operand.estimator.statistic != Statistic::mean) return false;
  Evaluator& evaluator = hearing.search.evaluator;
  const auto samples =
      static_cast<double>(evaluator.sample(hearing.claim(), hearing.cell, operand)->values().size());
  const auto rows =
      evaluator.evaluate(hearing.claim(), hearing.cell, Operand{operand.place->row, Take::rows});
  return rows && rows->value > samples &&
         agreement(hearing.value(), computed(hearing) * Interval::exact(samples) / *rows, false).holds;
}

using enum Excuse::Effect;
constexpr auto k_excuses = std::to_array<Excuse>({
    {"the list is marked as cut short", unbinds, Fit::certain, list_is_marked_as_cut},
    {"the list may be an excerpt of the samples", unbinds, Fit::certain,
     sets_it_apart<list_is_shorter_than_its_count>},
    {"there are more rows than it says it sums up", unbinds, Fit::certain, it_is_of_fewer_rows},
    {"another field has the value that this evidence gives", unbinds, Fit::certain,
     another_field_is_that_value},
    {"the receipt says that samples were left out", unbinds, Fit::likely,
     samples_were_left_out_and_nothing_fits},
    {"skipped cases may have no rows", unbinds, Fit::certain, skipped_cases_have_no_rows},
    {"its label picks a single row", unbinds, Fit::certain, label_picks_a_single_row},
    {"its row failed", unbinds, Fit::plausible, sets_it_apart<row_failed>},
    {"its row differs from the others in a setting", unbinds, Fit::plausible, row_differs_in_a_setting},
    {"the two are equal by habit, and not by definition", unbinds, Fit::hinted, equality_is_a_habit},
    {"its row sums up others, and need not keep a formula", unbinds, Fit::likely, row_sums_up_others},
    {"its like values only repeat each other", unbinds, Fit::plausible, like_values_only_repeat},
    {"its like values have only one sample each", unbinds, Fit::likely, like_values_have_one_sample},
    {"some of its rows have no value", unbinds, Fit::hinted, sets_it_apart<guess_is_of_rows_with_gaps>},
    {"like files have exceptions to it too", unbinds, Fit::plausible, like_files_have_exceptions_too},
    {"the guess fails in all the rows of its kind", explains, Fit::plausible,
     guess_fails_for_one_kind_of_row},
    {"the formula is only a guess, and gives another sign", explains, Fit::plausible, guess_has_another_sign},
    {"the list may be an excerpt of the samples", explains, Fit::certain, list_lies_within_stated_extremes},
    {"it, or a value that it is computed from, is a placeholder", explains, Fit::certain,
     value_is_a_placeholder},
    {"it nearly fits a formula that is only a guess", explains, Fit::plausible, guess_misses_narrowly},
    {"the receipt accounts for the missing rows", explains, Fit::certain, missing_rows_are_accounted_for},
    {"another count is the length of the list", explains, Fit::certain, another_count_is_the_length},
    {"a single run may repeat its parts", explains, Fit::certain, one_run_may_hold_many},
    {"it is the total beside it over a count", explains, Fit::certain, mean_is_of_the_total_beside_it},
    {"the list may hold the starting point too", explains, Fit::certain, list_holds_the_starting_point},
    {"it is a sample near that rank, as after trimming", explains, Fit::certain,
     percentile_is_a_sample_near_its_rank},
    {"its evidence may have been cut, and not rounded", explains, Fit::certain, evidence_was_cut_short},
    {"its operands may have been rounded first", explains, Fit::certain, operands_were_rounded_first},
    {"the lists are all cut at one length", explains, Fit::certain, lists_are_cut_at_one_length},
    {"the summary is one of the runs", explains, Fit::certain, summary_is_one_of_the_runs},
    {"it counts a missing value as 0", explains, Fit::certain, mean_takes_a_gap_for_zero},
    {"the samples were not kept", explains, Fit::certain, samples_were_not_kept},
    {"the shorter lists are of rows that failed", explains, Fit::certain, shorter_list_is_of_a_failed_row},
    {"the receipt says that samples were left out", leaves_doubt, Fit::certain,
     sets_it_apart<samples_were_left_out>},
    {"the warm-ups may be among the runs", leaves_doubt, Fit::certain, warmups_may_be_among_the_runs},
    {"the rows may be only some of the cases", leaves_doubt, Fit::certain, rows_may_be_some_of_the_cases},
    {"like files have exceptions to it too", leaves_doubt, Fit::likely, like_files_have_exceptions_too},
    {"it nearly fits", leaves_doubt, Fit::likely, guess_misses_narrowly},
    {"one of its lists is empty", leaves_doubt, Fit::certain, one_of_its_lists_is_empty},
    {"a sample is missing", leaves_doubt, Fit::certain, a_sample_is_missing},
    {"it is the ratio the other way round", leaves_doubt, Fit::certain, ratio_is_the_other_way_round},
});

}  // namespace

const Excuse* excuse_for(const Hearing& hearing, bool holds) {
  for (const Excuse& excuse : k_excuses) {
    if (holds && excuse.effect != unbinds) break;
    if (hearing.relation().fit <= excuse.up_to && excuse.applies(hearing)) return &excuse;
  }
  return nullptr;
}

}  // namespace benchaudit::relations
