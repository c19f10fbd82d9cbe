#include "checks/pattern/tally.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "checks/derived/rows.h"

namespace benchaudit::pattern {
namespace {

const Threshold k_pattern_digits("pattern_min_digits", 10,
                                 "Digits that must agree, summed over the rows, before a pattern counts");

constexpr double k_most_digits_per_row = 5;
constexpr std::size_t k_most_remembered = 64;
/// Where some rows are slightly off, the identity is approximate, and only a wide miss is a break.
constexpr double k_wide_misfit = 8;
constexpr double k_least_relative_break = 1e-5;

/// A number with all 17 digits has no width either.
bool is_exact_count(const Interval& value) {
  return value.low == value.high && value.value == std::floor(value.value);
}

/// Whether the row has a label that no keeping row has, in a column whose labels otherwise repeat.
bool has_own_category(const Identity& identity, std::size_t row,
                      std::vector<std::unordered_set<std::string_view>>& labels) {
  const Table& table = identity.pool->table;
  if (labels.empty()) {
    labels.resize(table.columns.size());
    for (std::size_t c = 0; c < labels.size(); ++c) {
      if (table.columns[c].kind != Kind::string) continue;
      for (const std::uint32_t kept : identity.kept) {
        labels[c].insert(table.cell(table.columns[c], kept).text());
        if (4 * labels[c].size() <= identity.kept.size()) continue;
        labels[c].clear();
        break;
      }
    }
  }
  for (std::size_t c = 0; c < labels.size(); ++c) {
    if (!labels[c].empty() && !labels[c].contains(table.cell(table.columns[c], row).text())) return true;
  }
  return false;
}

/// `best_ms` equals one arm in nearly every row, and another arm in the rest.
bool picks_another_field(const Identity& identity, Value stated, std::size_t row) {
  const Table& table = identity.pool->table;
  if (identity.statistic == Statistic::minimum || identity.statistic == Statistic::maximum) {
    // The least sample that is no outlier is the minimum in nearly every row.
    for (const Value sample : table.cell(*identity.b, row)) {
      if (sample.number() == stated.number()) return true;
    }
  }
  if (identity.shape != Identity::Shape::formula || identity.formula.form != derived::Form::copy)
    return false;
  return std::any_of(table.columns.begin(), table.columns.end(), [&](const Column& column) {
    const std::uint32_t usual = identity.kept.front();
    return &column != identity.a && &column != identity.b &&
           table.cell(column, row).number() == stated.number() &&
           table.cell(column, usual).number() != table.cell(*identity.a, usual).number();
  });
}

}  // namespace

double misfit(const Interval& stated, const Interval& computed) {
  if (!std::isfinite(stated.value) || !std::isfinite(computed.value) ||
      !std::isfinite(derived::radius(computed)))
    return std::nan("");
  const double gap = stated.value - computed.value;
  if (gap == 0) return 0;
  // Counts are exact at any size; fractions may have passed through single precision.
  const bool exact = is_exact_count(stated) && std::abs(gap) >= 1;
  const Interval wide = exact ? computed : derived::with_float_noise(computed);
  const double allowed = derived::radius(stated) + (gap > 0 ? wide.high - wide.value : wide.value - wide.low);
  return std::abs(gap) / (allowed * (1 + 1e-6) + 1e-15 * std::abs(stated.value));
}

std::size_t most_breaks(std::size_t rows) {
  return std::max<std::size_t>(1, std::min(rows / 10, 3 + rows / 40));
}

double needed_digits(const Receipt& receipt) {
  return receipt.settings[k_pattern_digits];
}

Tally::Tally(Grid& grid, Identity identity, bool tries_many)
    : grid_(grid),
      identity_(std::move(identity)),
      needed_digits_(needed_digits(grid.search.receipt) * (tries_many ? 1 : 0.5)),
      allowed_(grid.may_attempt()) {}

bool Tally::add(const Identity::Break& row, const Interval& stated, const Interval& computed, double inputs) {
  if (!allowed_) return false;
  const double distance = misfit(stated, computed);
  if (std::isnan(distance)) return true;
  if (distance > k_near_misfit && stated.value == 0)
    return true;  // A placeholder, or a value clamped at zero.
  ++identity_.tested;
  if (distance > k_near_misfit) {
    identity_.breaks.push_back({row.row, row.b, row.c, computed.value});
    misfits_.push_back(distance);
    return identity_.breaks.size() <= most_breaks(grid_.rows.size());
  }
  if (distance > 1) {
    ++identity_.near;
    cut_off_ += std::abs(stated.value) < std::abs(computed.value) ? 1 : 0;
    return true;
  }
  identity_.kept.push_back(static_cast<std::uint32_t>(row.row));
  if (digits_ >= needed_digits_ ||
      std::find(seen_inputs_.begin(), seen_inputs_.end(), inputs) != seen_inputs_.end())
    return true;
  // The formula predicts the step from the row before; a step within the tolerance would fit anything.
  const bool is_count = is_exact_count(stated);
  const double width =
      std::max(2 * (derived::radius(stated) + derived::radius(computed)), is_count ? 1.0 : 1e-300);
  const double steps = std::abs(stated.value - previous_) / width;
  if (!seen_inputs_.empty() && steps >= 1)
    digits_ += std::min(std::log10(is_count ? 1 + steps : steps), k_most_digits_per_row);
  if (seen_inputs_.size() == k_most_remembered) seen_inputs_.pop_back();
  seen_inputs_.push_back(inputs);
  previous_ = stated.value;
  return true;
}

bool Tally::conclude() {
  // Cutting digits off puts many rows slightly low. Other near misses mean that the identity is only
  // approximate.
  const bool truncates = cut_off_ == identity_.near && 6 * identity_.near >= identity_.tested;
  const std::size_t misses = identity_.breaks.size() + (truncates ? 0 : identity_.near);
  if (identity_.tested < grid_.search.least_rows || digits_ < needed_digits_ || identity_.kept.empty() ||
      misses > most_breaks(identity_.tested))
    return false;
  std::size_t index = 0;
  std::erase_if(identity_.breaks, [&](const Identity::Break& broken) {
    const Value stated = identity_.pool->table.cell(*identity_.a, broken.row);
    const bool slight = !stated.is_integer() && std::abs(stated.number() - broken.computed) <
                                                    k_least_relative_break * std::abs(broken.computed);
    return (misfits_[index++] < k_wide_misfit && identity_.near > 0) || slight;
  });
  drop_excused_breaks(grid_.search.receipt, identity_);
  grid_.search.found.push_back(std::move(identity_));
  return true;
}

void drop_excused_breaks(const Receipt& receipt, Identity& identity) {
  if (identity.breaks.empty()) return;
  const Table& table = identity.pool->table;
  const auto stated = [&](const Identity::Break& broken) { return table.cell(*identity.a, broken.row); };
  const double first = stated(identity.breaks.front()).number();
  const bool capped =
      identity.breaks.size() > 1 && std::all_of(identity.breaks.begin(), identity.breaks.end(),
                                                [&](const auto& b) { return stated(b).number() == first; });
  std::vector<Value> others;
  for (const std::size_t position : spread(identity.kept.size(), 64))
    others.push_back(table.rows[identity.kept[position]]);
  std::vector<std::unordered_set<std::string_view>> labels;
  std::erase_if(identity.breaks, [&](const Identity::Break& broken) {
    const std::array<Value, 3> operands{stated(broken), broken.b, broken.c};
    const auto is_placeholder = [](Value value) { return value.number() == 0 || value.number() == -1; };
    const Value row = table.rows[broken.row];
    return capped || std::any_of(operands.begin(), operands.end(), is_placeholder) ||
           derived::sums_up_rows(receipt, row) || derived::stands_apart(row, others, operands) ||
           picks_another_field(identity, operands[0], broken.row) ||
           has_own_category(identity, broken.row, labels);
  });
}

}  // namespace benchaudit::pattern
