#include "replay/comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "claims/tolerance.h"

namespace benchaudit::replay {
namespace {

constexpr double k_infinite = std::numeric_limits<double>::infinity();

double distance(double a, double b) {
  return std::isnan(a - b) ? k_infinite : std::abs(a - b);
}

}  // namespace

double printing_of(Value number) {
  return number.number() == 0 && number.last_digit() >= -1 ? 0 : half_unit(number);
}

/// Writers drop trailing zeros, so "0.5" among nine-digit neighbours has nine digits too. One format printed
/// them all, with either a fixed last place or a fixed number of digits.
StatedTensor listed_tensor(const std::vector<Value>& numbers) {
  double finest_place = k_infinite;
  double finest_share = 1;
  for (const Value number : numbers) {
    if (number.number() == 0 || !std::isfinite(number.number())) continue;
    finest_place = std::min(finest_place, half_unit(number));
    finest_share = std::min(finest_share, 10 * half_unit(number) / std::abs(number.number()));
  }
  StatedTensor stated{kernels::Tensor({numbers.size()}), {}, std::vector<double>(numbers.size())};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    stated.tensor[i] = numbers[i].number();
    stated.printing[i] = std::isinf(finest_place)
                             ? printing_of(numbers[i])
                             : std::min(half_unit(numbers[i]),
                                        std::max(finest_place, finest_share * std::abs(stated.tensor[i])));
  }
  return stated;
}

TensorMatch compare_tensor(const StatedTensor& stated, const kernels::Output& reference,
                           FunctionRef<double(std::size_t)> allowed) {
  TensorMatch result;
  double worst_share = -1;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    const Match match{stated.tensor[i], stated.printing.empty() ? 0 : stated.printing[i], reference[i],
                      allowed(i) + stated.storage.at(reference[i])};
    if (match.allowed < std::abs(match.computed))
      result.telling += std::pow(match.computed / reference.totals.norm, 2);
    const double gap = distance(match.stated, match.computed);
    const double share = gap == 0 ? 0 : gap / (match.allowed + match.printing);
    result.outside += share > 1 ? 1 : 0;
    result.max_abs_error = std::max(result.max_abs_error, gap);
    result.max_printing = std::max(result.max_printing, match.printing);
    result.needs_printing |= gap > match.allowed;
    if (share <= worst_share) continue;
    worst_share = share;
    result.worst = match;
    result.worst_index = i;
  }
  return result;
}

double spread_of(const kernels::Output& output, const std::vector<const kernels::Output*>& nudged,
                 std::optional<kernels::Reduction> reduction) {
  const bool gathers = reduction == kernels::Reduction::sum || reduction == kernels::Reduction::norm;
  double spread = 0;
  for (const kernels::Output* other : nudged) {
    double squares = 0;
    for (std::size_t i = 0; i < output.size(); ++i) {
      const double gap = distance(output[i], (*other)[i]);
      spread = std::max(spread, gap);
      squares += gap * gap;
    }
    if (gathers)
      spread = std::max(
          {spread, std::sqrt(squares), distance(output.totals[*reduction], other->totals[*reduction])});
  }
  return spread;
}

}  // namespace benchaudit::replay
