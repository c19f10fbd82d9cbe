#include "checks/derived/group.h"

#include <algorithm>
#include <cmath>

namespace benchaudit::derived {
namespace {

constexpr std::size_t k_screened_claims = 5;
constexpr std::size_t k_most_readings = 48;
/// Even of a single formula, fewer digits than this agree by chance too often.
constexpr double k_convincing_digits = 3;

}  // namespace

double agreeing_digits(Value claim, const Interval& computed) {
  const double size = std::abs(claim.number());
  if (size == 0 || size == 1 || size == 100) return 0;
  return std::clamp(std::log10(size / (2 * (half_unit(claim) + radius(computed)))), 0.0, 6.0);
}

Group::Group(const Receipt& receipt, Evaluator& evaluator, std::span<const Claim> claims)
    : claims(claims), baselines(receipt, claims.front()), evaluator_(evaluator) {
  constexpr std::size_t k_cost_of_search = 1000;
  if (!evaluator.spend(k_cost_of_search)) return;
  find_readings(receipt);
  if (readings.empty()) return;
  choose();
  apply();
}

void Group::find_readings(const Receipt& receipt) {
  const Claim& like = claims.back();
  const Scope scope(receipt, like);
  is_summary = scope.is_summary;
  is_vague = scope.is_vague;
  statistic = scope.statistic;
  for (const Leaf& leaf : scope.leaves) {
    if (claims.size() == 1 && leaf.value.is_integer() && leaf.value.number() > 1)
      counts.push_back(leaf.value.number());
  }
  if (compares(like.role)) {
    add_comparisons(scope, readings);
    const bool settled =
        like.named.is_array() || (!readings.empty() && readings.front().strength == Strength::certain);
    if (!settled && evaluator_.spend(like.owner().parent().size()) && !baselines.of(like.owner()).empty())
      add_row_comparisons(scope, baselines.is_labelled(like.owner()), readings);
  }
  if (like.role == Role::rate || like.role == Role::time_per_item) add_rates(scope, readings);
  if (like.role == Role::share || like.role == Role::ratio || like.role == Role::change)
    add_shares(scope, readings);
  std::stable_sort(readings.begin(), readings.end(), [](const Reading& a, const Reading& b) {
    return std::pair(b.strength, a.distance) < std::pair(a.strength, b.distance);
  });
  if (readings.size() > k_most_readings) readings.resize(k_most_readings);
}

Operands Group::operands(const Reading& way, const Claim& claim) {
  const Value owner = claim.owner();
  const Value start = way.b.anchor == Anchor::owner ? owner : baselines.pick(owner, way.b.anchor);
  return {claim.counterpart(way.b.route.from(start)), claim.counterpart(way.c.route.from(owner))};
}

void Group::choose() {
  const std::size_t count = std::min(claims.size(), k_screened_claims);
  const auto screened = [&](std::size_t i) -> const Claim& {
    return claims[count == 1 ? 0 : (count - 1 - i) * (claims.size() - 1) / (count - 1)];
  };
  reading = &readings.front();
  variant = &reading->variants.front();
  const double needed = needed_digits();
  std::size_t most = 0;
  std::array<Operands, k_screened_claims> found;
  for (const Reading& way : readings) {
    for (std::size_t i = 0; i < count; ++i) found[i] = operands(way, screened(i));
    for (const Variant& form : way.variants) {
      std::size_t hits = 0;
      double agreed = 0;
      // A formula that misses the first three cannot hold in most.
      for (std::size_t i = 0; i < count && hits + count - i > most && (hits > 0 || i < 3); ++i) {
        const std::optional<Interval> result = evaluator_.compute(way, form, found[i]);
        if (!result || !states(screened(i).value, *result)) continue;
        ++hits;
        agreed += agreeing_digits(screened(i).value, *result);
      }
      // Coarse agreement with a doubtful reading must not displace what the names say.
      const bool convincing =
          way.strength == readings.front().strength || way.strength > Strength::doubtful || agreed >= needed;
      if (hits <= most || !convincing) continue;
      most = hits;
      reading = &way;
      variant = &form;
      if (most == count) return;
    }
  }
}

void Group::apply() {
  rows.reserve(claims.size());
  double previous = 0;
  for (const Claim& claim : claims) {
    Row row{.operands = operands(*reading, claim)};
    row.computed = evaluator_.compute(*reading, *variant, row.operands);
    row.holds = row.computed && states(claim.value, *row.computed);
    computed += row.computed ? 1 : 0;
    if (row.holds) {
      const double stated = claim.value.number();
      ++holding;
      telling += stated != 0 && stated != 1 ? 1 : 0;
      if (digits < 100 && stated != previous) digits += agreeing_digits(claim.value, *row.computed);
      previous = stated;
    }
    rows.push_back(row);
  }
}

double Group::needed_digits() const {
  std::size_t formulas = 0;
  for (const Reading& way : readings) formulas += way.variants.size();
  return std::min(4.5, k_convincing_digits + 0.75 * std::log10(static_cast<double>(formulas)));
}

bool Group::is_established() const {
  return reading != nullptr && holding > 0 &&
         (reading->strength > Strength::doubtful || (digits >= needed_digits() && 2 * holding >= computed));
}

}  // namespace benchaudit::derived
