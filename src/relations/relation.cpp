#include "relations/relation.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "model/words.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::relations {
namespace {

using model::mixed;

struct Spelt {
  std::string text;
  int tightness;  ///< 0 for a sum, 1 for a product, 2 for what needs no brackets.
  std::string within(int least) const { return tightness < least ? '(' + text + ')' : text; }
};

Spelt spell_operation(char operation, const Spelt& a, const Spelt& b) {
  switch (operation) {
    case '>':
    case '<':
      return {fmt::format("{}({}, {})", operation == '>' ? "max" : "min", a.text, b.text), 2};
    case '%':
      return {fmt::format("wilson95({}, {})", a.text, b.text), 2};
    case '&':
      return {fmt::format("{} and {}", a.text, b.text), 0};
    case '?':
      return {fmt::format("{} < {}", a.text, b.text), 0};
    case '~':
      return {fmt::format("{} to {}", a.text, b.text), 0};
    default:
      const int tightness = operation == '*' || operation == '/' ? 1 : 0;
      const bool commutes = operation == '+' || operation == '*';
      return {
          fmt::format("{} {} {}", a.within(tightness), operation, b.within(tightness + (commutes ? 0 : 1))),
          tightness};
  }
}

}  // namespace

Hash Operand::form() const {
  Hash hash = mixed(condition.label + condition.unpicked_word + (condition.may_narrow ? 0 : 1),
                    static_cast<Hash>(take) + 16 * static_cast<Hash>(omit));
  hash = mixed(hash, std::bit_cast<Hash>(estimator.fraction) + static_cast<Hash>(estimator.statistic));
  return mixed(hash, 16 * static_cast<Hash>(estimator.method) + static_cast<Hash>(estimator.form));
}

const Place* size_of_groups(const Place& column) {
  return column.is_row ? nullptr : column.sibling([](const Place& field) {
    const Name& name = *field.name;
    return field.is_count && field.role == model::Role::result && name.subject.size() <= 2 &&
           (name.is(words::k_counting) ||
            (name.starts_with(words::k_counting) && name.ends_with(words::k_case)) ||
            name.ends_with(words::k_counting)) &&
           model::ending_named(name) == model::Ending::unknown;
  });
}

bool is_a_scaled_guess(const Place& claim, const Relation& relation) {
  if (relation.fit >= Fit::plausible || relation.factor.value == 1) return false;
  const auto gives_the_factor = [&](double scale) {
    return std::abs(scale / claim.unit.scale / relation.factor.value - 1) < 1e-9;
  };
  return !gives_the_factor(1) && std::ranges::none_of(relation.operands, [&](const Operand& operand) {
    return gives_the_factor(operand.place->unit.scale) || gives_the_factor(1 / operand.place->unit.scale);
  });
}

Hash Relation::id() const {
  Hash hash = mixed(stable_hash(formula), std::bit_cast<Hash>(factor.value) + (has_exact_operands ? 1 : 0));
  for (const Operand& operand : operands)
    hash = mixed(mixed(hash, operand.id()), operand.place->model->serial);
  return hash;
}

std::string spell(const Relation& relation, const std::vector<std::string>& operands, bool in_lua) {
  std::vector<Spelt> stack;
  for (const char step : relation.formula) {
    if (is_letter(step) || is_digit(step)) {
      stack.push_back(
          {is_digit(step) ? std::string(1, step) : operands[static_cast<std::size_t>(step - 'a')], 2});
    } else if (step == '^') {
      stack.back() = {fmt::format("any number, or 0 if {} is 0", stack.back().text), 0};
    } else if (step == '|') {
      stack.back() = {fmt::format("{}({})", in_lua ? "math.abs" : "abs", stack.back().text), 2};
    } else {
      const Spelt second = std::move(stack.back());
      stack.pop_back();
      stack.back() = spell_operation(step, stack.back(), second);
    }
  }
  const double factor = relation.factor.value;
  if (factor == 1) return stack.back().text;
  const double divisor = 1 / factor;
  const bool divides =
      std::abs(factor) < 1 && std::abs(divisor - std::round(divisor)) < 1e-9 * std::abs(divisor);
  return fmt::format("{} {} {}", stack.back().within(1), divides ? '/' : '*',
                     show_number(divides ? std::round(divisor) : factor, 12));
}

std::string spell(const Estimator& estimator) {
  static constexpr std::array<std::string_view, 15> k_names{"",   "mean",  "median",   "min",   "max",
                                                            "",   "stdev", "variance", "sem",   "mad",
                                                            "cv", "sum",   "geomean",  "range", "iqr"};
  if (estimator.statistic == Statistic::percentile) return "p" + show_number(100 * estimator.fraction);
  if (estimator.statistic == Statistic::deviation && estimator.form == Estimator::Form::population)
    return "pstdev";
  return std::string(k_names[static_cast<std::size_t>(estimator.statistic)]);
}

std::string spell(const Operand& operand, const Place& claim) {
  const Place& place = *operand.place;
  const Place* anchor = common_ancestor(claim, place);
  const model::Axis& axis = operand.condition.theirs;
  if (axis && anchor != nullptr && anchor->lies_within(*axis.place->row)) anchor = axis.place->row->parent;
  std::string text = place.path(anchor);
  if (text.ends_with("[]") && text.size() > 2) text.resize(text.size() - 2);
  if (text.starts_with("[].")) text.erase(0, 3);
  if (text.empty() || text == "[]") text = "rows";
  if (text == "*") text = "the fields beside it";
  if (const std::vector<model::File>& files = place.model->files; anchor == nullptr) {
    text += files.size() == 1 ? fmt::format(" in {}", clip(file_name(files.front().path), 80))
                              : fmt::format(" in {} and its like", clip(file_name(files.front().path), 80));
  }
  switch (operand.take) {
    case Take::value:
      return text;
    case Take::statistic:
      return fmt::format("{}({})", spell(operand.estimator), text);
    case Take::weighted_mean:
      return fmt::format("mean({} weighted by {})", text, clip(size_of_groups(place)->key, 40));
    default:
      static constexpr std::array<std::string_view, 8> k_takes{"",     "",      "",         "first",
                                                               "last", "count", "distinct", "length"};
      return fmt::format("{}({})", k_takes[static_cast<std::size_t>(operand.take)], text);
  }
}

}  // namespace benchaudit::relations
