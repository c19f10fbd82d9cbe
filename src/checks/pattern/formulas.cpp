// Searches a few like values for the arithmetic that gives them from the numbers around them.
#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include "util/text.h"

#include "checks/pattern/parts.h"
#include "model/words.h"

namespace benchaudit::pattern {
namespace {

using namespace relations;

const BuiltinRule k_formula({
    .id = "pattern/formula",
    .severity = Severity::warning,
    .summary = "A value breaks a formula that its like values keep",
    .explanation =
        R"(Whatever they are called, the numbers around a value are searched for copies, multiples, sums, differences, products,
quotients and relative changes that give it. If `total = setup + run` in the other rows, or in the like files beside
this one, to more digits than chance allows, a row that differs is reported. Any of its values may be the wrong one.)",
    .remedy = "Regenerate the row, or record in it what makes it different.",
});

const Threshold k_reach("pattern_column_reach", 24,
                        "How many numbers on each side of a value may be the operands of a pattern");

constexpr std::size_t k_probes = 4;
/// Three operands are looked for among this many.
constexpr std::size_t k_reach_of_three = 14;
/// Values with more doubt than this have too few bits to show a formula.
constexpr float k_widest_doubt = 0.05F;
/// Only a guess that keeps the claim's leading digits is worked out.
constexpr double k_rough_share = 0.02;
constexpr std::size_t k_most_guesses = 8;
/// One value shows a formula only if it has this many bits; several must have more together.
constexpr float k_bits_of_one_probe = 15;
constexpr float k_bits_of_all_probes = 13;
constexpr float k_bits_of_round_probes = 11;
constexpr float k_bits_of_long_numbers = 48;
/// Each operation, and a factor, is one of several that were tried.
constexpr float k_bits_of_a_step = 3.5F;

/// A number at each probe, with its absolute doubt.
struct Column {
  std::array<double, k_probes> value{}, doubt{};
};

Column operate(char operation, const Column& a, const Column& b) {
  Column result;
  for (std::size_t i = 0; i < k_probes; ++i) {
    const double x = a.value[i];
    const double y = b.value[i];
    const double value = operation == '+'                ? x + y
                         : operation == '-'              ? x - y
                         : operation == '*'              ? x * y
                         : operation == '/'              ? x / y
                         : (operation == '>') == (x > y) ? x
                                                         : y;
    result.value[i] = value;
    result.doubt[i] = operation == '*' || operation == '/'
                          ? std::abs(value) * (a.doubt[i] / std::abs(x) + b.doubt[i] / std::abs(y))
                          : a.doubt[i] + b.doubt[i];
  }
  return result;
}

constexpr double k_mebi = 1024.0 * 1024;
/// Changes of unit come first, and then the few factors that formulas have in them.
// clang-format off
constexpr std::array k_usual_factors{
    1.0, 1e2, 1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9, 1e-2, 1e-12, 1024.0, 1 / 1024.0, 1 / k_mebi, 1 / (1024 * k_mebi),
    1e3 / k_mebi, 2.0, 0.5, 4.0, 0.25, 8.0, 60.0, 1 / 60.0, 1 / 3600.0};
// clang-format on
constexpr std::ptrdiff_t k_unit_factors = 15;

bool changes_unit(double factor) {
  return std::count(k_usual_factors.begin(), k_usual_factors.begin() + k_unit_factors, factor) > 0;
}

/// A column as logarithms, in which a product is a sum. Millions of formulas are turned down by it, each in a
/// few additions, before one is worked out.
struct Sketch {
  /// From each of three probes to the next, which no constant factor changes; then the first two probes
  /// themselves.
  static constexpr std::size_t k_steps = 3;
  std::array<float, k_steps + 2> log{}, doubt{};

  Sketch() = default;
  explicit Sketch(const Column& column) {
    constexpr float k_single_precision = 2e-5F;
    std::array<float, k_steps> logs{};
    std::array<float, k_steps> doubts{};
    for (std::size_t i = 0; i < k_steps; ++i) {
      logs[i] = std::log(std::abs(static_cast<float>(column.value[i])));
      doubts[i] = 1.5F * static_cast<float>(column.doubt[i] / std::abs(column.value[i])) + k_single_precision;
    }
    log = {logs[0] - logs[1], logs[1] - logs[2], logs[2] - logs[0], logs[0], logs[1]};
    doubt = {doubts[0] + doubts[1], doubts[1] + doubts[2], doubts[2] + doubts[0], doubts[0], doubts[1]};
  }

  Sketch times(const Sketch& other) const {
    Sketch result = *this;
    for (std::size_t i = 0; i < log.size(); ++i) {
      result.log[i] += other.log[i];
      result.doubt[i] += other.doubt[i];
    }
    return result;
  }
};

bool may_be_a_usual_factor(float log) {
  constexpr float k_bins_in_a_unit = 256;
  constexpr float k_widest = 32;
  static const auto k_bins = [] {
    std::bitset<static_cast<std::size_t>(2 * k_widest * k_bins_in_a_unit)> bins;
    for (const double factor : k_usual_factors) {
      const auto bin = static_cast<std::size_t>((std::log(factor) + k_widest) * k_bins_in_a_unit);
      bins.set(bin - 1).set(bin).set(bin + 1);
    }
    return bins;
  }();
  return std::abs(log) < k_widest - 1 &&
         k_bins[static_cast<std::size_t>((log + k_widest) * k_bins_in_a_unit)];
}

class FormulaSearch {
 public:
  FormulaSearch(Search& search, const Place& claim, const std::vector<Probe>& probes)
      : search_(search), claim_(claim), probes_(probes.size()) {
    target_.value.fill(std::nan(""));
    for (std::size_t i = 0; i < probes_; ++i) {
      target_.value[i] = probes[i].value().number();
      // A whole number may be a quotient that was rounded up or down, and any other may have been cut.
      target_.doubt[i] = 2 * half_unit(probes[i].value()) * (1 - 1e-6) + 1e-9 * std::abs(target_.value[i]) +
                         (may_be_single_precision(probes[i].value()) ? 2e-7 * std::abs(target_.value[i]) : 0);
    }
    sketch_ = Sketch(target_);
    for (const Place* place : places_near(
             claim, static_cast<std::size_t>(std::min(search.receipt.settings[k_reach], 128.0) * 1.5))) {
      Column column;
      column.value.fill(std::nan(""));
      std::size_t known = 0;
      for (std::size_t i = 0; i < probes_; ++i) {
        const Place* theirs = probes[i].claim == &claim ? place : probes[i].claim->model->with_id(place->id);
        const Value value = theirs != nullptr ? beside(*probes[i].claim, probes[i].cell, *theirs) : Value();
        column.value[i] = value.number();
        column.doubt[i] = !value.is_number() || theirs->is_count ? 0 : half_unit(value);
        known += std::isnormal(column.value[i]) ? 1 : 0;
      }
      if (known >= needed()) operands_.push_back({place, column, Sketch(column)});
    }
  }

  void run() {
    // A median or a maximum is taken from samples. It may be a copy or a sum of others, and is no product.
    const bool is_of_samples = !is_plain_or_sum(claim_.statistic) && claim_.statistic != Statistic::mean &&
                               claim_.statistic != Statistic::cv && !names_a_result_of_arithmetic(claim_);
    const std::size_t count = operands_.size();
    for (std::size_t a = 0; a < count; ++a) try_one(a);
    // A formula that one value suggests needs its cousins, and they lie as near as its operands do.
    const std::size_t reach =
        probes_ == 1 && !names_a_result_of_arithmetic(claim_) && !search_.is_seeking_rivals()
            ? std::min(count, k_reach_of_three)
            : count;
    for (std::size_t a = 0; a < reach && !is_done(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        if (!is_of_samples) try_products(b, a);
        if (can_add(a, b)) try_sums(b, a);
      }
    }
    // One or two values cannot bear out so free a formula.
    if (is_of_samples || (probes_ < 3 && !search_.is_seeking_rivals())) return;
    for (std::size_t a = 0; a < std::min(count, k_reach_of_three) && !is_done(); ++a) {
      for (std::size_t b = 0; b < a; ++b) try_three(b, a);
    }
  }

 private:
  using Indices = std::initializer_list<std::size_t>;
  struct Number {
    const Place* place;
    Column column;
    Sketch sketch;
  };

  bool is_done() const { return is_explained_ || guesses_ >= k_most_guesses; }
  /// One probe may be the wrong value.
  std::size_t needed() const { return probes_ <= 2 ? 1 : probes_ - 1; }

  /// Of `a = b + c` and `b = a - c`, one is enough.
  bool is_computed_from_the_claim(const Place& other) const {
    const std::span<Trial* const> trials = search_.trials_of(other);
    const auto reads_the_claim = [&](const Trial* trial) {
      return std::ranges::count(trial->relation.operands, &claim_, &Operand::place) > 0;
    };
    // If `time` is also `bytes / bandwidth`, it cannot answer for a wrong `rate`.
    const auto stands_without_it = [&](const Trial* trial) {
      return trial->always_holds() && trial->own.bits >= k_bits_of_long_numbers && !reads_the_claim(trial);
    };
    return std::ranges::none_of(trials, stands_without_it) &&
           std::ranges::any_of(trials, [&](const Trial* trial) {
             const bool is_of_like_files =
                 trial->relation.rule == &k_formula && other.cells.size() == 1 && probes_ > 2;
             return (is_of_like_files ||
                     (trial->own.holds > 2 * trial->own.breaks && trial->own.bits >= k_bits_of_all_probes)) &&
                    !trial->relation.only_bounds() && reads_the_claim(trial);
           });
  }

  bool fits_at(const Column& computed, double factor, std::size_t i) const {
    return std::abs(computed.value[i] * factor - target_.value[i]) <=
           target_.doubt[i] + computed.doubt[i] * std::abs(factor);
  }

  /// The bits with which enough of the probes fit; 0 if too few do.
  float bits_of(const Column& computed, double factor) const {
    if (!fits_at(computed, factor, 0) && !(probes_ > 1 && fits_at(computed, factor, 1))) return 0;
    std::size_t fitting = 0;
    double bits = 0;
    for (std::size_t i = 0; i < probes_; ++i) {
      if (!fits_at(computed, factor, i)) continue;
      ++fitting;
      bits += std::log2(std::abs(target_.value[i]) /
                        (target_.doubt[i] / 2 + computed.doubt[i] * std::abs(factor)));
    }
    return fitting >= needed() && bits >= (fitting == 1 ? k_bits_of_one_probe : k_bits_of_all_probes)
               ? static_cast<float>(bits)
               : 0;
  }

  Column work_out(std::string_view formula, Indices operands) const {
    std::array<Column, 4> stack;
    std::size_t size = 0;
    for (const char step : formula) {
      if (step == '|') {
        for (double& value : stack[size - 1].value) value = std::abs(value);
      } else if (is_letter(step) || step == '1') {
        stack[size++] = step == '1' ? Column{{1, 1, 1, 1}} : operands_[operands.begin()[step - 'a']].column;
      } else {
        --size;
        stack[size - 1] = operate(step, stack[size - 1], stack[size]);
      }
    }
    return stack[0];
  }

  /// Whether the formula fits only for a reason that will not last.
  bool is_spurious(float bits, std::string_view formula, Indices operands, double factor) const {
    const auto any = [&](const auto& test) {
      return std::ranges::any_of(operands, [&](std::size_t operand) { return test(operands_[operand]); });
    };
    const auto all = [&](const auto& test) {
      return !any([&](const Number& number) { return !test(number); });
    };
    // Operands that cancel, or that are too small to matter, only disguise a copy.
    const auto gives_it_alone = [&](const Number& number) { return bits_of(number.column, 1) >= bits - 1; };
    const auto is_in_its_row = [&](const Number& number) {
      return number.place->row == claim_.row || number.place->is_row;
    };
    if (operands.size() > 1 && (any(gives_it_alone) || !any(is_in_its_row))) return true;
    // Statistics of a few like samples are close, and keep no formula.
    const auto is_of_its_samples = [&](const Number& number) {
      return number.place->parent == claim_.parent && number.place->statistic != Statistic::none &&
             number.place->name->terms == claim_.name->terms;
    };
    const bool is_ranked = is_level(claim_.statistic) || claim_.statistic == Statistic::minimum ||
                           claim_.statistic == Statistic::maximum;
    if (is_ranked && (formula != "a" || factor != 1) && all(is_of_its_samples)) return true;
    // A factor that only cancels a setting fits until the setting changes.
    const auto is_constant = [&](const Number& number) {
      const std::span<const double> values = std::span(number.column.value).first(probes_);
      return probes_ > 1 && std::ranges::count(values, values.front()) == std::ssize(values);
    };
    return all(is_constant) || (!changes_unit(factor) && formula != "ab*c*" && any(is_constant)) ||
           (!search_.is_seeking_rivals() &&
            any([&](const Number& number) { return is_computed_from_the_claim(*number.place); }));
  }

  Fit fit_of(std::string_view formula, Indices operands, const Interval& factor) const {
    const Terms own = telling_without(claim_.title().terms, {});
    const auto named = static_cast<std::size_t>(std::ranges::count_if(operands, [&](std::size_t operand) {
      const Place& place = *operands_[operand].place;
      return count_without(own, model::terms_below(place, common_ancestor(claim_, place))) < own.size();
    }));
    const bool is_computed = names_a_result_of_arithmetic(claim_);
    const bool has_its_form =
        is_computed && operands.size() == 2 && (claim_.statistic == Statistic::sum) == (formula == "ab+");
    const bool is_whole =
        std::abs(std::remainder(std::max(std::abs(factor.value), 1 / std::abs(factor.value)), 1)) < 1e-6;
    const bool is_plain = factor.low == factor.high && (is_whole || changes_unit(factor.value));
    return is_plain && (has_its_form || (named > 0 && (named + 1 >= operands.size() || is_computed)))
               ? Fit::hinted
               : Fit::unnamed;
  }

  void guess(const Column& computed, std::string_view formula, Indices operands, Interval factor) {
    const float bits = is_done() ? 0 : bits_of(computed, factor.value);
    if (bits == 0 || is_spurious(bits, formula, operands, factor.value)) return;
    ++guesses_;
    const bool is_fitted = std::ranges::find(k_usual_factors, factor.value) == k_usual_factors.end();
    // The greater of two gives any value that equals one of them, half of the time.
    const bool picks_one = (formula == "ab>" || formula == "ab<") && bits < k_bits_of_long_numbers &&
                           !claim_.title().has(words::k_greatest) && !claim_.title().has(words::k_least);
    const std::size_t steps = formula.size() / 2 + (factor.value != 1 ? 1 : 0);
    Relation relation{.rule = &k_formula,
                      .fit = fit_of(formula, operands, factor),
                      .formula = std::string(formula),
                      .factor = factor,
                      .freedom = (is_fitted || picks_one ? 2 : 0) + (operands.size() > 2 ? 1 : 0),
                      .bits_of_search = k_bits_of_a_step * static_cast<float>(steps)};
    for (const std::size_t operand : operands) relation.operands.push_back({operands_[operand].place});
    is_explained_ = search_.propose(claim_, std::move(relation)) && !search_.is_open(claim_);
  }

  /// `value` works the formula out from the operands at one probe, which is enough to turn most down.
  void guess(std::string_view formula, Indices operands, std::initializer_list<double> factors,
             const auto& value) {
    for (const double factor : factors) {
      const auto may_fit = [&](std::size_t i) {
        return std::abs(value(i) * factor - target_.value[i]) <=
               target_.doubt[i] + k_rough_share * std::abs(target_.value[i]);
      };
      if (may_fit(0) || may_fit(1))
        guess(work_out(formula, operands), formula, operands, Interval::exact(factor));
    }
  }

  /// Whether the claim may be a constant times what the first sketch is of, times the other for 1 or over it
  /// for -1.
  [[gnu::always_inline]] bool may_be_a_multiple(const Sketch& sketch, const Sketch& other = {},
                                                float power = 1) const {
    const auto factor = [&](std::size_t i) {
      return sketch_.log[i] - (sketch.log[i] + power * other.log[i]);
    };
    const auto is_steady = [&](std::size_t step) {
      return std::abs(factor(step)) <=
             std::min(k_widest_doubt, sketch_.doubt[step] + (sketch.doubt[step] + other.doubt[step]));
    };
    if (probes_ > 2) return is_steady(0) || is_steady(1) || is_steady(2);
    return may_be_a_usual_factor(factor(Sketch::k_steps)) ||
           (probes_ > 1 && may_be_a_usual_factor(factor(Sketch::k_steps + 1)));
  }

  /// With a usual factor, or with any that three probes share.
  void guess_scaled(std::string_view formula, Indices operands) {
    if (is_done()) return;
    const Column computed = work_out(formula, operands);
    std::array<double, k_probes> factors{};
    std::array<double, k_probes> doubts{};
    for (std::size_t i = 0; i < probes_; ++i) {
      factors[i] = target_.value[i] / computed.value[i];
      doubts[i] = (target_.doubt[i] + computed.doubt[i] * std::abs(factors[i])) / std::abs(computed.value[i]);
    }
    const auto share_a_factor = [&](std::size_t i, std::size_t j) {
      return std::abs(factors[i] - factors[j]) <= doubts[i] + doubts[j];
    };
    if (probes_ > 2 && !share_a_factor(0, 1) && !share_a_factor(0, 2) && !share_a_factor(1, 2)) return;
    const std::size_t before = guesses_;
    for (const double factor : k_usual_factors) {
      if (std::abs(factors[0] - factor) <= doubts[0] ||
          (probes_ > 1 && std::abs(factors[1] - factor) <= doubts[1]))
        guess(computed, formula, operands, Interval::exact(factor));
    }
    if (probes_ <= 2 || operands.size() > 2 || guesses_ > before) return;
    // The sharpest probe that another agrees with gives the factor, and a whole factor or divisor is taken as
    // exact.
    std::size_t best = probes_;
    for (std::size_t i = 0; i < probes_; ++i) {
      const bool is_shared = share_a_factor(i, (i + 1) % probes_) || share_a_factor(i, (i + 2) % probes_);
      if (is_shared && (best == probes_ || doubts[i] < doubts[best])) best = i;
    }
    if (best == probes_ || !std::isnormal(factors[best])) return;
    const double whole =
        std::abs(factors[best]) >= 1 ? std::round(factors[best]) : 1 / std::round(1 / factors[best]);
    const bool is_whole =
        std::abs(whole - factors[best]) <= doubts[best] && doubts[best] < 0.1 * std::min(1.0, whole * whole);
    // A line number is 1.006 times the one before only because both are large.
    if (!is_whole && claim_.is_count) return;
    guess(computed, formula, operands,
          is_whole ? Interval::exact(whole) : Interval::around(factors[best], doubts[best]));
  }

  bool can_add(std::size_t a, std::size_t b) const {
    const Place& x = *operands_[a].place;
    const Place& y = *operands_[b].place;
    return x.unit == y.unit && (!claim_.is_count || (x.is_whole && y.is_whole));
  }

  /// `baseline_value` has the unit of whatever is compared with it.
  bool is_a_bare_baseline(std::size_t a) const {
    const Place& place = *operands_[a].place;
    return place.unit.dimension == Dimension::none && place.title().has(words::k_baseline);
  }

  void try_one(std::size_t a) {
    const auto& x = operands_[a].column.value;
    if (may_be_a_multiple(operands_[a].sketch)) guess_scaled("a", {a});
    if (x[0] < 0 || x[probes_ - 1] < 0) guess("a|", {a}, {1}, [&](std::size_t i) { return std::abs(x[i]); });
    if (may_be_a_multiple(Sketch(), operands_[a].sketch, -1)) guess_scaled("1a/", {a});
    if (operands_[a].place->is_whole) return;
    guess("a1-", {a}, {1, 100}, [&](std::size_t i) { return x[i] - 1; });
    guess("1a-", {a}, {1, 100}, [&](std::size_t i) { return 1 - x[i]; });
    guess("11a/-", {a}, {1, 100}, [&](std::size_t i) { return 1 - 1 / x[i]; });
  }

  void try_products(std::size_t a, std::size_t b) {
    if (may_be_a_multiple(operands_[a].sketch, operands_[b].sketch, 1)) guess_scaled("ab*", {a, b});
    for (const auto& [first, second] : {std::pair(a, b), std::pair(b, a)}) {
      if (may_be_a_multiple(operands_[first].sketch, operands_[second].sketch, -1))
        guess_scaled("ab/", {first, second});
      if (!may_be_a_change_ || !(can_add(a, b) || is_a_bare_baseline(second))) continue;
      const auto& x = operands_[first].column.value;
      const auto& y = operands_[second].column.value;
      const std::array change{x[0] / y[0] - 1, x[1] / y[1] - 1};
      const auto is_near_the_claim = [&](std::size_t i) {
        const double size = std::abs(target_.value[i]);
        const double reach = target_.doubt[i] + k_rough_share * size;
        const auto is_near = [&](double value) {
          return std::abs(value - size) <= reach || std::abs(100 * value - size) <= reach;
        };
        return is_near(std::abs(change[i])) || is_near(std::abs(x[i] / (x[i] + y[i])));
      };
      if (!is_near_the_claim(0) && (probes_ == 1 || !is_near_the_claim(1))) continue;
      guess("ab/1-", {first, second}, {1, 100}, [&](std::size_t i) { return change[i]; });
      guess("1ab/-", {first, second}, {1, 100}, [&](std::size_t i) { return -change[i]; });
      guess("ab-b/|", {first, second}, {1, 100}, [&](std::size_t i) { return std::abs(change[i]); });
      // A part that is lost in the sum only disguises a copy.
      if (x[0] + y[0] != y[0])
        guess("aab+/", {first, second}, {1, 100}, [&](std::size_t i) { return x[i] / (x[i] + y[i]); });
    }
  }

  void try_sums(std::size_t a, std::size_t b) {
    if (!units_fit(claim_, *operands_[a].place)) return;
    const auto& x = operands_[a].column.value;
    const auto& y = operands_[b].column.value;
    for (const auto& [end, start] : {std::pair(a, b), std::pair(b, a)}) {
      const auto difference = [&to = operands_[end].column.value, &from = operands_[start].column.value](
                                  std::size_t i) { return to[i] - from[i]; };
      guess("ab-", {end, start}, {1}, difference);
      // A duration is seldom in the unit of its clock.
      if (claim_.is_time) guess("ab-", {end, start}, {1e3, 1e-3, 1e-6, 1e-9}, difference);
    }
    guess("ab-|", {a, b}, {1}, [&](std::size_t i) { return std::abs(x[i] - y[i]); });
    guess("ab+", {a, b}, {1, 0.5}, [&](std::size_t i) { return x[i] + y[i]; });
    guess("ab*ab+/", {a, b}, {2}, [&](std::size_t i) { return x[i] * y[i] / (x[i] + y[i]); });
    if (probes_ == 1) return;
    guess("ab>", {a, b}, {1}, [&](std::size_t i) { return std::max(x[i], y[i]); });
    guess("ab<", {a, b}, {1}, [&](std::size_t i) { return std::min(x[i], y[i]); });
  }

  void try_three(std::size_t a, std::size_t b) {
    const auto& x = operands_[a].column.value;
    const auto& y = operands_[b].column.value;
    const bool has_a_count = operands_[a].place->is_count || operands_[b].place->is_count;
    // A rate over a sum or a difference: a time for each token after the first.
    const bool may_divide_a_sum = can_add(a, b) && (names_a_result_of_arithmetic(claim_) ||
                                                    claim_.title().has(words::k_time_of_one_item));
    const Sketch product = operands_[a].sketch.times(operands_[b].sketch);
    const Sketch sum = may_divide_a_sum ? Sketch(work_out("ab+", {a, b})) : Sketch();
    const Sketch difference = may_divide_a_sum ? Sketch(work_out("ab-", {a, b})) : Sketch();
    for (std::size_t c = 0; c < std::min(operands_.size(), k_reach_of_three); ++c) {
      if (c == a || c == b) continue;
      const auto& z = operands_[c].column.value;
      const Sketch& third = operands_[c].sketch;
      if (has_a_count) {
        if (may_be_a_multiple(product, third, -1)) guess_scaled("ab*c/", {a, b, c});
        if (may_be_a_multiple(third, product, -1)) guess_scaled("cab*/", {a, b, c});
        if (c > b && may_be_a_multiple(product, third, 1)) guess_scaled("ab*c*", {a, b, c});
        guess("ab*c+", {a, b, c}, {1}, [&](std::size_t i) { return x[i] * y[i] + z[i]; });
      }
      if (can_add(a, b) && can_add(a, c)) {
        if (c > b) guess("ab+c+", {a, b, c}, {1}, [&](std::size_t i) { return x[i] + y[i] + z[i]; });
        guess("ca-b-", {a, b, c}, {1}, [&](std::size_t i) { return z[i] - x[i] - y[i]; });
      }
      if (!may_divide_a_sum) continue;
      if (may_be_a_multiple(sum, third, -1)) guess_scaled("ab+c/", {a, b, c});
      if (may_be_a_multiple(difference, third, -1)) guess_scaled("ab-c/|", {a, b, c});
      if (may_be_a_multiple(third, difference, -1)) guess_scaled("cab-/|", {a, b, c});
      if (!operands_[c].place->is_count || !operands_[a].place->is_time) continue;
      const Sketch after_the_first(work_out("a1-", {c}));
      if (may_be_a_multiple(difference, after_the_first, -1)) guess_scaled("ab-c1-/|", {a, b, c});
      if (may_be_a_multiple(after_the_first, difference, -1)) guess_scaled("c1-ab-/|", {a, b, c});
    }
  }

  Search& search_;
  const Place& claim_;
  std::size_t probes_;
  bool may_be_a_change_ = !claim_.is_count && (claim_.unit.dimension == Dimension::none ||
                                               claim_.unit.dimension == Dimension::percent);
  Column target_;
  Sketch sketch_;
  std::vector<Number> operands_;
  std::size_t guesses_ = 0;
  bool is_explained_ = false;
};

}  // namespace

bool names_a_result_of_arithmetic(const Place& place) {
  const Name& name = place.title();
  return place.unit.dimension == Dimension::rate || place.unit.dimension == Dimension::percent ||
         place.statistic == Statistic::sum || name.has(words::k_per) || name.has(words::k_ratio) ||
         name.has(words::k_ratio_hint) || name.has(words::k_change) || name.has(words::k_speedup) ||
         name.has(words::k_share) || (name.has(words::k_change_hint) && !name.has(words::k_errored));
}

void propose_formulas(Search& search, const Place& claim, const std::vector<Probe>& probes) {
  float bits = 0;
  for (const Probe& probe : probes) bits += information(probe.value());
  // Sizes that are all powers of two are still products.
  if (bits >= (probes.size() == 1 ? k_bits_of_one_probe : k_bits_of_all_probes) ||
      (claim.is_count && probes.size() == k_probes && bits >= k_bits_of_round_probes))
    FormulaSearch(search, claim, probes).run();
}

}  // namespace benchaudit::pattern
