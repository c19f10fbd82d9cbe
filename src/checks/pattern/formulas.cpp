// Searches a few like values for the arithmetic that gives them from the numbers around them.
#include <algorithm>
#include <array>
#include <cmath>

#include "checks/pattern/parts.h"
#include "model/words.h"

namespace benchaudit::pattern {
namespace {

using namespace relations;

const BuiltinRule k_formula({
    .id = "pattern/formula",
    .severity = Severity::warning,
    .summary = "A value breaks a formula that its like values keep",
    .explanation = R"(Whatever they are called, the numbers around a value are searched for copies, multiples, sums, differences, products,
quotients and relative changes that give it. If `total = setup + run` in the other rows, or in the like files beside
this one, to more digits than chance allows, a row that differs is reported. Any of its values may be the wrong one.)",
    .remedy = "Regenerate the row, or record in it what makes it different.",
});

const Threshold k_reach("pattern_column_reach", 24, "How many numbers on each side of a value may be the operands of a pattern");

constexpr std::size_t k_probes = 4;
/// Three operands are looked for among this many.
constexpr std::size_t k_reach_of_three = 14;
constexpr std::size_t k_most_guesses = 8;
/// One value shows a formula only if it has this many bits; several must have more together.
constexpr float k_bits_of_one_probe = 15;
constexpr float k_bits_of_all_probes = 13;

/// A number at each probe, with its absolute doubt.
struct Column {
  std::array<double, k_probes> value{}, doubt{};
};

Column operate(char operation, const Column& a, const Column& b, std::size_t probes) {
  Column result;
  for (std::size_t i = 0; i < probes; ++i) {
    const double x = a.value[i];
    const double y = b.value[i];
    const double value = operation == '+' ? x + y : operation == '-' ? x - y : operation == '*' ? x * y : x / y;
    result.value[i] = value;
    result.doubt[i] = operation == '+' || operation == '-' ? a.doubt[i] + b.doubt[i] : std::abs(value) * (a.doubt[i] / std::abs(x) + b.doubt[i] / std::abs(y));
  }
  return result;
}

/// Changes of unit, and the few factors that formulas have in them.
constexpr std::array k_usual_factors{1.0, 1e2, 1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9, 1e-2, 1e-12, 1024.0, 1 / 1024.0, 1 / 1048576.0, 1 / 1073741824.0, 1e3 / 1048576.0, 2.0, 0.5, 4.0, 0.25, 8.0, 60.0, 1 / 60.0, 1 / 3600.0};
constexpr std::ptrdiff_t k_unit_factors = 15;

class FormulaSearch {
 public:
  FormulaSearch(Search& search, const Place& claim, const std::vector<Probe>& probes) : search_(search), claim_(claim), probes_(probes.size()) {
    for (std::size_t i = 0; i < probes_; ++i) {
      target_.value[i] = probes[i].value().number();
      // A whole number may be a quotient that was rounded up or down, and any other may have been cut.
      target_.doubt[i] = 2 * half_unit(probes[i].value()) * (1 - 1e-6) + 1e-9 * std::abs(target_.value[i]) + (may_be_single_precision(probes[i].value()) ? 2e-7 * std::abs(target_.value[i]) : 0);
    }
    for (Nearby& nearby : numbers_near(claim, static_cast<std::size_t>(std::min(search.receipt.settings[k_reach], 128.0) * 1.5))) {
      Column column;
      std::size_t known = 0;
      for (std::size_t i = 0; i < probes_; ++i) {
        const Place* theirs = probes[i].claim == &claim ? &nearby.place() : probes[i].claim->model->with_id(nearby.place().id);
        const Value value = theirs != nullptr ? beside(*probes[i].claim, probes[i].cell, *theirs) : Value();
        column.value[i] = value.number();
        column.doubt[i] = !value.is_number() || theirs->is_count ? 0 : half_unit(value);
        known += std::isnormal(column.value[i]) ? 1 : 0;
      }
      if (known < needed() || is_computed_from_the_claim(nearby.place())) continue;
      columns_.push_back(column);
      operands_.push_back(std::move(nearby));
    }
  }

  void run() {
    const std::size_t count = columns_.size();
    for (std::size_t a = 0; a < count; ++a) try_one(a);
    for (std::size_t a = 0; a < count && !is_done(); ++a) {
      for (std::size_t b = 0; b < a; ++b) try_two(b, a);
    }
    for (std::size_t a = 0; a < std::min(count, k_reach_of_three) && !is_done(); ++a) {
      for (std::size_t b = 0; b < a; ++b) try_three(b, a);
    }
  }

 private:
  bool is_done() const { return is_explained_ || guesses_ >= k_most_guesses; }
  /// One probe may be the wrong value.
  std::size_t needed() const { return probes_ <= 2 ? 1 : probes_ - 1; }

  /// Of `a = b + c` and `b = a - c`, one is enough.
  bool is_computed_from_the_claim(const Place& other) const {
    const std::span<Trial* const> trials = search_.trials_of(other);
    return std::any_of(trials.begin(), trials.end(), [&](const Trial* trial) {
      const std::vector<Operand>& operands = trial->relation.operands;
      return trial->own.holds > 2 * trial->own.breaks && trial->own.bits >= k_bits_of_all_probes && !trial->relation.only_bounds() &&
             std::any_of(operands.begin(), operands.end(), [&](const Operand& operand) { return operand.place == &claim_; }) &&
             !(operands.size() == 2 && std::any_of(operands.begin(), operands.end(), [&](const Operand& operand) { return is_in_a_broken_formula(*operand.place); }));
    });
  }

  /// Where `x = a + d` breaks and `d = |x - a|` holds, the guess had the wrong sign.
  bool is_in_a_broken_formula(const Place& other) const {
    const std::span<Trial* const> trials = search_.trials_of(claim_);
    return probes_ == 1 && std::any_of(trials.begin(), trials.end(), [&](const Trial* trial) {
      const std::vector<Operand>& operands = trial->relation.operands;
      return trial->own.breaks > 0 && std::any_of(operands.begin(), operands.end(), [&](const Operand& operand) { return operand.place == &other; });
    });
  }

  bool fits_at(const Column& computed, double factor, std::size_t i) const {
    return std::abs(computed.value[i] * factor - target_.value[i]) <= target_.doubt[i] + computed.doubt[i] * std::abs(factor);
  }

  /// The bits with which enough of the probes fit; 0 if too few do.
  float bits_of(const Column& computed, double factor) const {
    if (!fits_at(computed, factor, 0) && !(probes_ > 1 && fits_at(computed, factor, 1))) return 0;
    std::size_t fitting = 0;
    double bits = 0;
    for (std::size_t i = 0; i < probes_; ++i) {
      if (!fits_at(computed, factor, i)) continue;
      ++fitting;
      bits += std::log2(std::abs(target_.value[i]) / (target_.doubt[i] / 2 + computed.doubt[i] * std::abs(factor)));
    }
    return fitting >= needed() && bits >= (fitting == 1 ? k_bits_of_one_probe : k_bits_of_all_probes) ? static_cast<float>(bits) : 0;
  }

  void guess(const Column& computed, std::string_view formula, std::initializer_list<std::size_t> operands, Interval factor = Interval::exact(1)) {
    if (is_done() || bits_of(computed, factor.value) == 0) return;
    // Operands that cancel, or that are too small to matter, only disguise a copy.
    const auto gives_it_alone = [&](std::size_t operand) { return bits_of(columns_[operand], 1) >= bits_of(computed, factor.value); };
    const auto is_in_its_row = [&](std::size_t operand) { return operands_[operand].place().row == claim_.row || operands_[operand].place().is_row; };
    if (operands.size() > 1 && (std::any_of(operands.begin(), operands.end(), gives_it_alone) || std::none_of(operands.begin(), operands.end(), is_in_its_row))) return;
    // Statistics of a few like samples are close, and keep no formula.
    const auto is_of_its_samples = [&](std::size_t operand) {
      const Place& other = operands_[operand].place();
      return other.parent == claim_.parent && other.statistic != Statistic::none && other.name->terms == claim_.name->terms;
    };
    const bool is_ranked = is_level(claim_.statistic) || claim_.statistic == Statistic::minimum || claim_.statistic == Statistic::maximum;
    if (is_ranked && (formula != "a" || factor.value != 1) && std::all_of(operands.begin(), operands.end(), is_of_its_samples)) return;
    // A factor that only cancels a setting fits until the setting changes.
    const auto is_constant = [&](std::size_t operand) { return probes_ > 1 && std::all_of(columns_[operand].value.begin() + 1, columns_[operand].value.begin() + static_cast<std::ptrdiff_t>(probes_), [&](double value) { return value == columns_[operand].value[0]; }); };
    const bool changes_unit = std::find(k_usual_factors.begin(), k_usual_factors.begin() + k_unit_factors, factor.value) != k_usual_factors.begin() + k_unit_factors;
    if (std::all_of(operands.begin(), operands.end(), is_constant) || (!changes_unit && formula != "ab*c*" && std::any_of(operands.begin(), operands.end(), is_constant))) return;
    ++guesses_;
    Relation relation{.rule = &k_formula, .formula = std::string(formula), .factor = factor};
    const Terms own = telling_without(claim_.title().terms, {});
    std::size_t named = 0;
    for (const std::size_t operand : operands) {
      relation.operands.push_back(operands_[operand].operand);
      named += telling_without(own, operands_[operand].terms).size() < own.size() ? 1 : 0;
    }
    const bool has_its_form = names_a_result_of_arithmetic(claim_) && operands.size() == 2 && (claim_.statistic == Statistic::sum) == (formula == "ab+");
    const bool is_whole = std::abs(std::remainder(std::max(std::abs(factor.value), 1 / std::abs(factor.value)), 1)) < 1e-6;
    if (factor.low == factor.high && (is_whole || changes_unit) && (has_its_form || (named > 0 && (named + 1 >= operands.size() || names_a_result_of_arithmetic(claim_))))) relation.fit = Fit::hinted;
    const bool is_fitted = std::find(k_usual_factors.begin(), k_usual_factors.end(), factor.value) == k_usual_factors.end();
    relation.freedom = (is_fitted ? 2 : 0) + (operands.size() > 2 ? 1 : 0);
    is_explained_ = search_.propose(claim_, std::move(relation)) && !search_.is_open(claim_);
  }

  /// With a usual factor, or with any that three probes share.
  void guess_scaled(const Column& computed, std::string_view formula, std::initializer_list<std::size_t> operands, bool may_fit_any) {
    std::array<double, k_probes> factors{};
    std::array<double, k_probes> doubts{};
    for (std::size_t i = 0; i < probes_; ++i) {
      factors[i] = target_.value[i] / computed.value[i];
      doubts[i] = (target_.doubt[i] + computed.doubt[i] * std::abs(factors[i])) / std::abs(computed.value[i]);
    }
    const auto share_a_factor = [&](std::size_t i, std::size_t j) { return std::abs(factors[i] - factors[j]) <= doubts[i] + doubts[j]; };
    if (probes_ > 2 && !share_a_factor(0, 1) && !share_a_factor(0, 2) && !share_a_factor(1, 2)) return;
    const std::size_t before = guesses_;
    for (const double factor : k_usual_factors) {
      if (std::abs(factors[0] - factor) <= doubts[0] || (probes_ > 1 && std::abs(factors[1] - factor) <= doubts[1])) guess(computed, formula, operands, Interval::exact(factor));
    }
    if (probes_ <= 2 || !may_fit_any || guesses_ > before) return;
    // The sharpest probe that another agrees with gives the factor, and a whole factor or divisor is taken as exact.
    std::size_t best = probes_;
    for (std::size_t i = 0; i < probes_; ++i) {
      const bool is_shared = share_a_factor(i, (i + 1) % probes_) || share_a_factor(i, (i + 2) % probes_);
      if (is_shared && (best == probes_ || doubts[i] < doubts[best])) best = i;
    }
    if (best == probes_ || !std::isnormal(factors[best])) return;
    const double whole = std::abs(factors[best]) >= 1 ? std::round(factors[best]) : 1 / std::round(1 / factors[best]);
    const bool is_whole = std::abs(whole - factors[best]) <= doubts[best] && doubts[best] < 0.1 * std::min(1.0, whole * whole);
    guess(computed, formula, operands, is_whole ? Interval::exact(whole) : Interval::around(factors[best], doubts[best]));
  }

  void guess_fraction(const Column& computed, std::string_view formula, std::initializer_list<std::size_t> operands) {
    for (const double factor : {1.0, 100.0}) guess(computed, formula, operands, Interval::exact(factor));
  }

  static Column absolute(Column column) {
    for (double& value : column.value) value = std::abs(value);
    return column;
  }
  Column apply(char operation, const Column& a, const Column& b) const { return operate(operation, a, b, probes_); }
  bool can_add(std::size_t a, std::size_t b) const { 
    const Place& x = operands_[a].place();
    const Place& y = operands_[b].place();
    return x.unit == y.unit && (!claim_.is_count || (x.is_whole && y.is_whole));
  }

  void try_one(std::size_t a) {
    const Column& x = columns_[a];
    guess_scaled(x, "a", {a}, true);
    if (x.value[0] < 0 || x.value[probes_ - 1] < 0) guess(absolute(x), "a|", {a});
    guess_scaled(apply('/', one_, x), "1a/", {a}, true);
    if (operands_[a].place().is_whole) return;
    guess_fraction(apply('-', x, one_), "a1-", {a});
    guess_fraction(apply('-', one_, x), "1a-", {a});
    guess_fraction(apply('-', one_, apply('/', one_, x)), "11a/-", {a});
  }

  void try_two(std::size_t a, std::size_t b) {
    const Column& x = columns_[a];
    const Column& y = columns_[b];
    guess_scaled(apply('*', x, y), "ab*", {a, b}, true);
    for (const auto& [first, second] : {std::pair(a, b), std::pair(b, a)}) {
      const Column quotient = apply('/', columns_[first], columns_[second]);
      guess_scaled(quotient, "ab/", {first, second}, true);
      if (!can_add(a, b)) continue;
      const Column difference = apply('-', columns_[first], columns_[second]);
      const Column change = apply('-', quotient, one_);
      guess(difference, "ab-", {first, second});
      guess_fraction(change, "ab/1-", {first, second});
      guess_fraction(apply('-', one_, quotient), "1ab/-", {first, second});
      guess_fraction(absolute(change), "ab-b/|", {first, second});
      guess_fraction(apply('/', columns_[first], apply('+', x, y)), "aab+/", {first, second});
    }
    if (can_add(a, b)) guess(apply('/', apply('*', x, y), apply('+', x, y)), "ab*ab+/", {a, b}, Interval::exact(2));
    if (!can_add(a, b)) return;
    guess(absolute(apply('-', x, y)), "ab-|", {a, b});
    for (const double factor : {1.0, 0.5}) guess(apply('+', x, y), "ab+", {a, b}, Interval::exact(factor));
    Column greater = x;
    Column lesser = y;
    for (std::size_t i = 0; i < probes_; ++i) {
      if (x.value[i] < y.value[i]) std::swap(greater.value[i], lesser.value[i]);
    }
    // One that is always the greater is a plain copy.
    if (greater.value == x.value || greater.value == y.value) return;
    guess(greater, "ab>", {a, b});
    guess(lesser, "ab<", {a, b});
  }

  void try_three(std::size_t a, std::size_t b) {
    const Column product = apply('*', columns_[a], columns_[b]);
    const Column sum = apply('+', columns_[a], columns_[b]);
    const Column difference = apply('-', columns_[a], columns_[b]);
    const bool has_a_count = operands_[a].place().is_count || operands_[b].place().is_count;
    for (std::size_t c = 0; c < std::min(columns_.size(), k_reach_of_three); ++c) {
      if (c == a || c == b) continue;
      const Column& z = columns_[c];
      if (has_a_count) guess_scaled(apply('/', product, z), "ab*c/", {a, b, c}, false);
      if (has_a_count) guess_scaled(apply('/', z, product), "cab*/", {a, b, c}, false);
      if (has_a_count && c > b) guess_scaled(apply('*', product, z), "ab*c*", {a, b, c}, false);
      if (has_a_count) guess(apply('+', product, z), "ab*c+", {a, b, c});
      if (!can_add(a, b)) continue;
      if (c > b && can_add(a, c)) guess(apply('+', sum, z), "ab+c+", {a, b, c});
      if (can_add(a, c)) guess(apply('-', z, sum), "ca-b-", {a, b, c});
      guess_scaled(apply('/', sum, z), "ab+c/", {a, b, c}, false);
      guess_scaled(absolute(apply('/', difference, z)), "ab-c/|", {a, b, c}, false);
      guess_scaled(absolute(apply('/', z, difference)), "cab-/|", {a, b, c}, false);
    }
  }

  Search& search_;
  const Place& claim_;
  std::size_t probes_;
  Column target_;
  const Column one_{{1, 1, 1, 1}};
  std::vector<Nearby> operands_;
  std::vector<Column> columns_;
  std::size_t guesses_ = 0;
  bool is_explained_ = false;
};

}  // namespace

bool names_a_result_of_arithmetic(const Place& place) {
  const Name& name = place.title();
  return place.unit.dimension == Dimension::rate || place.unit.dimension == Dimension::percent || place.statistic == Statistic::sum || name.has(words::k_per) || name.has(words::k_ratio) ||
         name.has(words::k_ratio_hint) || name.has(words::k_change) || name.has(words::k_speedup) || name.has(words::k_share);
}

void propose_formulas(Search& search, const Place& claim, const std::vector<Probe>& probes) {
  float bits = 0;
  for (const Probe& probe : probes) bits += information(probe.value());
  if (bits >= (probes.size() == 1 ? k_bits_of_one_probe : k_bits_of_all_probes)) FormulaSearch(search, claim, probes).run();
}

}  // namespace benchaudit::pattern
