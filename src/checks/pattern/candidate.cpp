#include "checks/pattern/candidate.h"

#include <algorithm>
#include <cmath>

#include "checks/derived/role.h"
#include "checks/pattern/tally.h"

namespace benchaudit::pattern {
namespace {

using derived::Form;
using derived::Formula;

struct Candidate {
  Field& a;
  const Field& b;
  const Field& c;  ///< `b` again in a formula of one operand.
  Formula formula;
  Interval factor = Interval::exact(1);  ///< Applied after the formula, where it had to be fitted.

  Interval predict(const Interval& b_value, const Interval& c_value) const {
    const Interval result = formula(b_value, c_value);
    return factor.low == 1 && factor.high == 1 ? result : result * factor;
  }
};

/// The screen may by chance hold every row that is allowed to break.
std::size_t most_screen_misses(const Grid& grid) {
  return std::min<std::size_t>(most_breaks(grid.rows.size()), 2);
}

bool passes_screen(const Grid& grid, const Candidate& candidate) {
  std::size_t hits = 0;
  std::size_t misses = 0;
  for (std::size_t i = 0; i < grid.screened.size(); ++i) {
    const Interval& stated = candidate.a.screen[i];
    const double distance = misfit(stated, candidate.predict(candidate.b.screen[i], candidate.c.screen[i]));
    if (distance <= k_near_misfit) ++hits;
    if (distance > k_near_misfit && stated.value != 0 && ++misses > most_screen_misses(grid)) return false;
  }
  return hits >= 3;
}

/// The factors that most screened rows allow.
std::optional<Interval> fit_factor(const Grid& grid, const Candidate& candidate) {
  std::array<Interval, k_screened_rows> factors;
  std::size_t count = 0;
  for (std::size_t i = 0; i < grid.screened.size(); ++i) {
    const Interval factor =
        candidate.a.screen[i] / candidate.formula(candidate.b.screen[i], candidate.c.screen[i]);
    if (std::isfinite(factor.value) && std::isfinite(derived::radius(factor)) && factor.value != 0)
      factors[count++] = derived::with_float_noise(factor);
  }
  for (std::size_t pivot = 0; count >= 3 && pivot <= most_screen_misses(grid); ++pivot) {
    Interval common = factors[pivot];
    std::size_t misses = 0;
    for (std::size_t i = 0; i < count && misses <= most_screen_misses(grid); ++i) {
      if (!agrees(common, factors[i])) {
        ++misses;
        continue;
      }
      common.low = std::max(common.low, factors[i].low);
      common.high = std::min(common.high, factors[i].high);
    }
    if (misses <= most_screen_misses(grid))
      return Interval{(common.low + common.high) / 2, common.low, common.high};
  }
  return std::nullopt;
}

/// A number in the interval with far fewer digits than the interval pins down, such as 1000, 1/60 or 2^-20.
std::optional<double> round_factor(const Interval& factor) {
  const double size = std::abs(factor.value);
  const double precision = derived::radius(factor) / size;
  const auto fits = [&](double k) { return agrees(factor, Interval::exact(std::copysign(k, factor.value))); };
  const auto shortened = [](double value, int digits) {
    const int exponent = static_cast<int>(std::floor(std::log10(value))) + 1 - digits;
    const double unit = std::pow(10.0, std::abs(exponent));
    return exponent < 0 ? std::round(value * unit) / unit : std::round(value / unit) * unit;
  };
  std::vector<double> choices{std::pow(10.0, std::round(std::log10(size))),
                              std::exp2(std::round(std::log2(size)))};
  // Between decimal and binary units.
  for (const double binary : {1.024, 1.048576, 1.073741824}) {
    if (precision < 1e-3) choices.insert(choices.end(), {choices[0] * binary, choices[0] / binary});
  }
  for (int digits = 1; digits <= 4 && precision < std::pow(10.0, -digits - 2); ++digits)
    choices.insert(choices.end(), {shortened(size, digits), 1 / shortened(1 / size, digits)});
  const auto found = std::find_if(choices.begin(), choices.end(), fits);
  return found != choices.end() ? std::optional(std::copysign(*found, factor.value)) : std::nullopt;
}

/// A median and a minimum can be so close that either fits most rows. Then the formula with the wrong one of
/// them breaks in a row where that with the right one holds.
bool fits_with_stand_in(const Grid& grid, const Candidate& candidate, std::size_t row) {
  if (candidate.formula.is_unary()) return false;
  const auto fits = [&](const std::array<const Field*, 3>& f) {
    const auto at = [&](const Field* field) { return read_cell(*field, grid.cell(*field, row)); };
    if (!(misfit(at(f[0]), candidate.predict(at(f[1]), at(f[2]))) <= 1)) return false;
    for (std::size_t i = 0; i < grid.screened.size(); ++i) {
      if (misfit(f[0]->screen[i], candidate.predict(f[1]->screen[i], f[2]->screen[i])) > 1) return false;
    }
    return true;
  };
  return std::any_of(grid.fields.begin(), grid.fields.end(), [&](const Field& other) {
    if (&other == &candidate.a || &other == &candidate.b || &other == &candidate.c) return false;
    return fits({&other, &candidate.b, &candidate.c}) || fits({&candidate.a, &other, &candidate.c}) ||
           fits({&candidate.a, &candidate.b, &other});
  });
}

bool confirm(Grid& grid, const Candidate& candidate, bool exact_factor, bool exact_counts) {
  Identity identity = grid.start(Identity::Shape::formula, candidate.a);
  identity.b = candidate.b.column;
  identity.c = candidate.formula.is_unary() ? nullptr : candidate.c.column;
  identity.formula = {candidate.formula.form, candidate.formula.factor * candidate.factor.value};
  identity.exact_factor = exact_factor;
  Tally tally(grid, std::move(identity), true);
  const auto read = [&](const Field& field, Value cell) {
    return exact_counts && cell.is_integer() ? Interval::exact(cell.number()) : read_cell(field, cell);
  };
  for (const std::uint32_t row : grid.rows) {
    const Value b = grid.cell(candidate.b, row);
    const Value c = grid.cell(candidate.c, row);
    const Interval computed = candidate.predict(read(candidate.b, b), read(candidate.c, c));
    if (!tally.add({row, b, c}, read(candidate.a, grid.cell(candidate.a, row)), computed,
                   b.number() + 0.6180339887 * c.number()))
      return false;
  }
  if (!tally.conclude()) return false;
  Identity& found = grid.search.found.back();
  const auto has_stand_in = [&](const Identity::Break& broken) {
    return fits_with_stand_in(grid, candidate, broken.row);
  };
  if (!found.breaks.empty() && std::all_of(found.breaks.begin(), found.breaks.end(), has_stand_in)) {
    grid.search.found.pop_back();
    return false;
  }
  return candidate.a.explained = true;
}

/// Relations that honest rows keep by habit and not by arithmetic.
bool is_mere_habit(const Candidate& candidate) {
  const Field& a = candidate.a;
  const Field& b = candidate.b;
  const Form form = candidate.formula.form;
  // With few samples the maximum is the 99th percentile, and the median the middle of the extremes.
  const auto ranks = [](const Field& f) { return !is_plain_or_sum(f.name->statistic); };
  const bool other_statistic = a.name->statistic != b.name->statistic || a.name->fraction != b.name->fraction;
  if ((form == Form::copy || form == Form::excess || form == Form::midpoint) && ranks(a) && ranks(b) &&
      other_statistic)
    return true;
  if (!candidate.formula.is_unary() || !a.whole || !b.whole) return false;
  // Square shapes, and as many passed as were run.
  return !a.irregular || !b.irregular || a.is_outcome || b.is_outcome;
}

bool test_candidate(Grid& grid, Candidate candidate, bool fits_factor) {
  if (is_mere_habit(candidate) || (!grid.group.empty() && candidate.a.whole)) return false;
  bool exact_factor = true;
  if (fits_factor && !passes_screen(grid, candidate)) {
    const std::optional<Interval> factor = fit_factor(grid, candidate);
    if (!factor) return false;
    const std::optional<double> round = round_factor(*factor);
    exact_factor = round.has_value();
    if (round) {
      Candidate rounded = candidate;
      rounded.formula.factor = *round;
      if (test_candidate(grid, rounded, false)) return true;
    }
    // A fitted factor that is not sharp would fit any two columns that merely grow together.
    const double sharpness = std::abs(factor->value - 1) < 0.1 ? 1e-5 : 5e-4;
    if (derived::radius(*factor) > sharpness * std::abs(factor->value)) return false;
    candidate.factor = *factor;
    return confirm(grid, candidate, false, false);
  }
  if (!passes_screen(grid, candidate)) return false;
  const bool counts = candidate.a.counted && candidate.b.counted && candidate.c.counted;
  if (counts && confirm(grid, candidate, exact_factor, true)) return true;
  const bool divides = candidate.formula.form == Form::quotient || candidate.formula.form == Form::midpoint ||
                       candidate.formula.factor != std::round(candidate.formula.factor);
  return (!counts || divides) && confirm(grid, candidate, exact_factor, false);
}

/// Higher for a field that is more likely computed from the others.
std::tuple<bool, bool, bool, bool, bool, const Column*> as_result(const Field& field, bool natural,
                                                                  bool restates) {
  // If the `derived` rules settled the field, the same formula must not verify one of its operands in turn.
  const bool named = derived::role_of(*field.name) != derived::Role::none;
  return {restates && field.recomputed && !field.open,
          field.open && !field.explained,
          named,
          !field.whole,
          natural,
          field.column};
}

}  // namespace

bool try_pair(Grid& grid, Field& x, Field& y, bool inverse) {
  const bool restates = inverse || x.name->unit != y.name->unit;
  const bool x_first = as_result(x, false, restates) > as_result(y, false, restates);
  Field& a = x_first ? x : y;
  const Field& b = x_first ? y : x;
  if (!a.open || a.explained ||
      !test_candidate(grid, {a, b, b, {inverse ? Form::inverse : Form::copy}}, true))
    return false;
  a.rescales = true;
  a.repeats = !inverse && grid.search.found.back().formula.factor == 1;
  return true;
}

bool try_triple(Grid& grid, Field& result, Field& x, Field& y, bool additive) {
  // The same three fields give one identity, whichever is on the left.
  const auto is_known = [&](const Identity& known) {
    const auto has = [&](const Field& f) {
      return known.a == f.column || known.b == f.column || known.c == f.column;
    };
    return has(result) && has(x) && has(y);
  };
  Field* a = &result;
  for (Field* other : {&x, &y}) {
    if (as_result(*other, false, true) > as_result(*a, a == &result, true)) a = other;
  }
  if (!a->open || a->explained) return false;
  const std::vector<Identity>& found = grid.search.found;
  for (auto known = found.rbegin();
       known != found.rend() && known->pool == &grid.pool && known->group == grid.group; ++known) {
    if (is_known(*known)) return false;
  }
  if (a == &result)
    return test_candidate(grid, {result, x, y, {additive ? Form::sum : Form::product}}, !additive);
  return test_candidate(grid, {*a, result, a == &x ? y : x, {additive ? Form::difference : Form::quotient}},
                        !additive);
}

bool try_formula(Grid& grid, Field& a, Formula formula, const Field& b, const Field& c) {
  return a.open && !a.explained && test_candidate(grid, {a, b, c, formula}, false);
}

}  // namespace benchaudit::pattern
