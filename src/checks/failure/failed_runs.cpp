// Statistics that were taken over failed runs as well as successful ones.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "checks/failure/checks.h"
#include "checks/failure/verdicts.h"
#include "claims/cases.h"
#include "claims/graded.h"
#include "claims/statistics.h"
#include "util/text.h"

namespace benchaudit::failure {
namespace {

const BuiltinRule k_counted({
    .id = "failure/counted-in-statistic",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A statistic includes the times of failed runs",
    .explanation =
        "A run that fails early looks fast. In `{\"times\": [4, 4, 0.1], \"exit_codes\": [0, 0, "
        "1], \"mean\": 2.7}` "
        "the arithmetic is right, but the runs that succeeded took 4. It is a note where no run "
        "succeeded, since nothing was mixed, and where the failed runs move the statistic by less than 2%.",
    .remedy = "Leave failed runs out of the statistics, and say how many there were.",
});

constexpr std::size_t k_most_code_lists = 4;
constexpr double k_negligible_shift = 0.02;

struct Runs {
  std::vector<double> all;
  std::vector<double> successful;
  std::vector<Value> evidence;
  Unit unit;

  void add(double time, bool failed) {
    all.push_back(time);
    if (!failed) successful.push_back(time);
  }
};

/// The means and medians stated in `owner` and in the blocks directly inside it, means first.
std::vector<Value> averages_in(const Receipt& receipt, Value owner) {
  std::vector<Value> found;
  const auto consider = [&](Value field) {
    const Statistic statistic = receipt.name(field).statistic;
    if (field.is_number() && statistic == Statistic::mean) found.insert(found.begin(), field);
    if (field.is_number() && statistic == Statistic::median) found.push_back(field);
  };
  for (const Value field : Fields(owner)) {
    consider(field);
    for (const Value inner : Fields(found.size() < 64 ? field : Value())) consider(inner);
  }
  return found;
}

void examine_runs(const Receipt& receipt, const Runs& runs, const std::vector<Value>& averages,
                  Graded& offenders) {
  if (runs.successful.size() == runs.all.size()) return;
  const double means[] = {mean(runs.all), mean(runs.successful)};
  const double medians[] = {median(runs.all), median(runs.successful)};
  for (const Value claim : averages) {
    const bool is_mean = receipt.name(claim).statistic == Statistic::mean;
    const Unit unit = receipt.unit(claim);
    const double scale = unit.dimension == runs.unit.dimension ? runs.unit.scale / unit.scale : 1;
    const double of_all = (is_mean ? means : medians)[0] * scale;
    const double of_successful = (is_mean ? means : medians)[1] * scale;
    if (!agrees(printed(claim), Interval::exact(of_all)) ||
        agrees(printed(claim), Interval::exact(of_successful)))
      continue;
    const std::size_t failed = runs.all.size() - runs.successful.size();
    const double share = static_cast<double>(failed) / static_cast<double>(runs.all.size());
    const bool is_moved =
        !runs.successful.empty() && !(std::abs(of_all / of_successful - 1) < k_negligible_shift);
    offenders.add(is_moved, claim, share, [&] {
      const std::string rest =
          runs.successful.empty()
              ? "none succeeded"
              : fmt::format("the {} of the {} is {}", is_mean ? "mean" : "median",
                            counted(runs.successful.size(), "successful run"), show_number(of_successful, 6));
      return Detail{.message = fmt::format("{} includes {}; {}", case_label(receipt, claim),
                                           counted(failed, "failed run"), rest),
                    .stated = claim.number(),
                    .computed = runs.successful.empty() ? Scalar() : Scalar(of_successful),
                    .related = runs.evidence,
                    .samples = runs.all};
    });
    return;
  }
}

void examine_code_list(const Receipt& receipt, Value codes, Graded& offenders) {
  bool any_failed = false;
  for (const Value code : codes) any_failed |= is_failing_code(code);
  if (!any_failed) return;
  const std::vector<Value> averages = averages_in(receipt, codes.parent());
  for (const Value times : Fields(codes.parent())) {
    if (times == codes || !times.is_array() || times.size() != codes.size() || !times.at(0).is_number())
      continue;
    Runs runs{.evidence = {times, codes}, .unit = receipt.unit(times)};
    for (const Value time : times) {
      if (time.is_number()) runs.add(time.number(), is_failing_code(codes.at(time.index())));
    }
    examine_runs(receipt, runs, averages, offenders);
  }
}

void examine_table(const Receipt& receipt, const Outcomes& outcomes, const Table& table, Graded& offenders) {
  const std::vector<Value> averages = averages_in(receipt, table.container.parent());
  for (const Column& column : table.columns) {
    if (column.kind != Kind::number || averages.empty()) continue;
    Runs runs{.evidence = {table.container}};
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      const Value cell = table.cell(column, row);
      if (!cell.is_number()) continue;
      if (runs.all.empty()) runs.unit = receipt.unit(cell);
      if (runs.unit.dimension == Dimension::none && cell.is_integer() && !receipt.is_time(cell)) break;
      const Outcome& outcome = outcomes.of(table.rows[row]);
      runs.add(cell.number(), is_failure(outcome.ending) && !is_verdict(receipt, outcome));
    }
    examine_runs(receipt, runs, averages, offenders);
  }
}

}  // namespace

void check_failed_runs(Receipt& receipt, const Outcomes& outcomes) {
  Graded offenders(k_counted);
  std::unordered_map<NodeId, std::size_t> lists_in;
  for (const Value codes : outcomes.exit_code_lists()) {
    if (++lists_in[codes.parent().id()] <= k_most_code_lists) examine_code_list(receipt, codes, offenders);
  }
  std::unordered_set<NodeId> with_failures;
  for (const Outcome& outcome : outcomes.all()) {
    if (is_failure(outcome.ending) && outcome.record.parent().is_array())
      with_failures.insert(outcome.record.parent().id());
  }
  if (!with_failures.empty()) {
    for (const Table& table : receipt.tables()) {
      if (with_failures.contains(table.container.id())) examine_table(receipt, outcomes, table, offenders);
    }
  }
  offenders.report(receipt.ledger);
}

}  // namespace benchaudit::failure
