#include "checks/published/ratios.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "util/text.h"

namespace benchaudit::published {
namespace {

/// With more, some pair of them would fit any short column.
constexpr std::size_t k_most_operand_lines = 24;
constexpr std::size_t k_most_unbound_operands = 6;
constexpr float k_formulas_of_a_hint = 64;

struct Formula {
  std::string_view text;
  bool is_percentage;
  Interval (*value)(const Interval& a, const Interval& b);
};
constexpr std::array<Formula, 5> k_formulas{{
    {"{0} / {1}", false, [](const Interval& a, const Interval& b) { return a / b; }},
    {"{0} / {1}", true, [](const Interval& a, const Interval& b) { return a / b; }},
    {"{0} / {1} - 1", true, [](const Interval& a, const Interval& b) { return a / b - Interval::exact(1); }},
    {"1 - {0} / {1}", true, [](const Interval& a, const Interval& b) { return Interval::exact(1) - a / b; }},
    {"{0} - {1}", false, [](const Interval& a, const Interval& b) { return a - b; }},
}};

/// A line in the same row, or in one row that all are compared with.
struct Side {
  const Line* line;
  std::optional<std::size_t> row;
};

/// The 29 of "26/29".
bool is_total(const Number& number) {
  return number.figure->joint == '/' && number.unit.dimension == Dimension::none &&
         number.figure->unit.empty() && number.value.is_integer();
}

class RatioBinder {
 public:
  RatioBinder(const Table& table, const Layout& layout, const Settings& settings, Bindings& bindings)
      : table_(table), layout_(layout), settings_(settings), bindings_(bindings) {}

  void bind_all() {
    std::vector<const Line*> bound;
    std::vector<const Line*> open;
    for (const Line& line : layout_.lines) {
      const auto count = std::count_if(line.numbers.begin(), line.numbers.end(),
                                       [&](const auto& number) { return number && bindings_[*number]; });
      (count > 1 && bound.size() < k_most_operand_lines ? bound : open).push_back(&line);
    }
    for (const Line* a : bound) {
      for (const Line* b : bound) {
        if (a != b) pairs_.push_back({{{a}, {b}}});
      }
      // The baseline may be somebody else's number, which has no receipt.
      for (const Line* b : open.size() <= k_most_unbound_operands ? open : std::vector<const Line*>())
        pairs_.insert(pairs_.end(), {{{{a}, {b}}}, {{{b}, {a}}}});
      for (const std::size_t row : reference_rows(*a))
        pairs_.insert(pairs_.end(), {{{{a}, {a, row}}}, {{{a, row}, {a}}}});
    }
    const auto is_open = [&](const Side& side) { return std::ranges::count(open, side.line) > 0; };
    for (const Line* line : open) {
      if (holds_totals(*line)) continue;
      for (const auto& pair : pairs_) {
        if (pair[0].line == line || pair[1].line == line) continue;
        // Of two unbound lines that determine each other, the one that is a ratio says so by its unit.
        if ((is_open(pair[0]) || is_open(pair[1])) && !is_relative(*line)) continue;
        for (const Formula& formula : k_formulas) try_on(*line, formula, pair);
      }
    }
  }

 private:
  bool is_relative(const Line& line) const {
    return std::ranges::any_of(line.numbers, [&](const auto& index) {
      return index && (table_.numbers[*index].figure->unit == "x" ||
                       table_.numbers[*index].unit.dimension == Dimension::percent);
    });
  }

  /// Among small counts, some formula would fit the totals by chance.
  bool holds_totals(const Line& line) const {
    return std::ranges::all_of(line.numbers,
                               [&](const auto& index) { return !index || is_total(table_.numbers[*index]); });
  }

  /// The first, the last, the least and the greatest.
  std::vector<std::size_t> reference_rows(const Line& line) const {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < line.numbers.size(); ++row) {
      if (line.numbers[row] && bindings_[*line.numbers[row]]) rows.push_back(row);
    }
    const auto amount = [&](std::size_t row) {
      return in_base_units(*line.numbers[row], Amounts::computed).value;
    };
    const auto [least, greatest] = std::minmax_element(
        rows.begin(), rows.end(), [&](std::size_t a, std::size_t b) { return amount(a) < amount(b); });
    rows = {rows.front(), rows.back(), *least, *greatest};
    std::sort(rows.begin(), rows.end());
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    return rows;
  }

  bool is_measured(std::size_t index) const { return bindings_[index] && bindings_[index]->formula.empty(); }

  bool is_shown_count(std::size_t index) const {
    return is_measured(index) && bindings_[index]->evidence.place->is_count &&
           bindings_[index]->evidence.amount.value == table_.numbers[index].value.number();
  }

  /// `binary` is `computed` on a page whose MB is 1024 KB.
  enum class Amounts : std::uint8_t { computed, binary, printed };
  Interval in_base_units(std::size_t index, Amounts reading) const {
    const Number& number = table_.numbers[index];
    Interval amount = reading == Amounts::printed || !is_measured(index)
                          ? printed(number.value)
                          : bindings_[index]->comparison.computed;
    // Taken for rounded numbers, 4 of 5 would be 100%.
    if (is_total(number) || is_shown_count(index)) amount = Interval::exact(number.value.number());
    const double scale = reading == Amounts::binary && number.unit.dimension == Dimension::size
                             ? in_binary(number.unit.scale)
                             : number.unit.scale;
    return amount * Interval::exact(scale * number.figure->magnitude);
  }

  /// Nothing if neither operand is bound. `loosely` says whether it follows from the operands as they are
  /// printed.
  std::optional<Binding> evaluate(std::size_t row, const Number& number, const Formula& formula,
                                  const std::array<Side, 2>& pair, bool& loosely) const {
    const auto a = pair[0].line->numbers[pair[0].row.value_or(row)];
    const auto b = pair[1].line->numbers[pair[1].row.value_or(row)];
    if (!a || !b || a == b || (!is_measured(*a) && !is_measured(*b))) return std::nullopt;
    const Factors factor{formula.is_percentage ? 100 : 1 / (number.unit.scale * number.figure->magnitude)};
    const auto compared = [&](Amounts reading) {
      return compare(number, formula.value(in_base_units(*a, reading), in_base_units(*b, reading)), factor,
                     false);
    };
    Binding binding{.comparison = compared(Amounts::computed), .anchor = Anchor::cited};
    if (!std::isfinite(binding.comparison.computed.value)) return std::nullopt;
    if (!binding.holds() && table_.numbers[*a].unit.dimension == Dimension::size) {
      if (const Comparison binary = compared(Amounts::binary); binary.agreement.holds)
        binding.comparison = binary;
    }
    if (binding.holds()) return binding;
    const Agreement from_page = compared(Amounts::printed).agreement;
    loosely = from_page.holds;
    binding.comparison.agreement.bits = from_page.bits;
    for (const std::size_t operand : {*a, *b}) {
      if (loosely && is_measured(operand) && bindings_[operand]->outdated)
        binding.outdated = bindings_[operand]->outdated;
    }
    return binding;
  }

  void try_on(const Line& line, const Formula& formula, const std::array<Side, 2>& pair) {
    std::vector<std::tuple<std::size_t, Binding, relations::Support>> found;
    relations::Support total;
    for (std::size_t row = 0; row < line.numbers.size(); ++row) {
      if (!line.numbers[row]) continue;
      const Number& number = table_.numbers[*line.numbers[row]];
      if (formula.is_percentage && number.unit.dimension != Dimension::percent) continue;
      bool loosely = false;
      auto binding = evaluate(row, number, formula, pair, loosely);
      if (!binding) continue;
      const bool holds = binding->holds() || loosely;
      // Any formula gives 0 or 100% for an operand of 0, and for two that are equal.
      const double value = std::abs(binding->comparison.computed.value);
      const bool is_trivial = value == 0 || value == 100;
      const relations::Support own{holds ? 1 : 0, holds ? 0 : 1,
                                   is_trivial ? 0 : binding->comparison.agreement.bits};
      total = total + own;
      if (total.breaks > total.holds + 2) return;
      found.emplace_back(*line.numbers[row], std::move(*binding), own);
    }
    const auto name = [&](const Side& term) {
      return fmt::format("`{}`{}", clip(term.line->text, 40),
                         term.row ? fmt::format(" of `{}`", clip(layout_.subjects[*term.row].text, 40)) : "");
    };
    for (auto& [index, binding, own] : found) {
      binding.support = total - own;
      binding.support.bits -= std::max(
          0.0F, std::log2(static_cast<float>(pairs_.size() * k_formulas.size()) / k_formulas_of_a_hint));
      std::optional<Binding>& known = bindings_[index];
      const std::pair merit(total.holds, binding.holds());
      if (relations::standing_of(relations::Fit::hinted, binding.support, settings_) == nullptr ||
          (known && known->formula.empty()) || merit <= merits_[index])
        continue;
      merits_[index] = merit;
      binding.formula = fmt::format(fmt::runtime(formula.text), name(pair[0]), name(pair[1]));
      // Its author divided the rounded numbers, or one that has a finding of its own.
      const bool follows_from_page = own.holds > 0 && !binding.holds() && !binding.outdated;
      known = follows_from_page ? std::nullopt : std::optional(std::move(binding));
    }
  }

  const Table& table_;
  const Layout& layout_;
  const Settings& settings_;
  Bindings& bindings_;
  std::vector<std::array<Side, 2>> pairs_;
  std::map<std::size_t, std::pair<int, bool>> merits_;  ///< By number, of the best formula so far.
};

}  // namespace

void bind_ratios(const Table& table, const Settings& settings, Bindings& bindings) {
  RatioBinder(table, table.layouts[0], settings, bindings).bind_all();
}

}  // namespace benchaudit::published
