// Statistics of a list, with the rounding of its numbers carried into the result.
#include <algorithm>
#include <cmath>

#include "claims/statistics.h"
#include "packs/helpers.h"
#include "packs/session.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

using Estimator = FunctionRef<double(std::vector<double>&)>;

/// The numbers of a list. Their lower and upper ends are kept only while the session works with intervals.
class Sample {
 public:
  /// `how` is the argument that takes a number from each item.
  Sample(lua_State* lua, int how) : lua_(lua), session_(Session::of(lua)) {
    if (interval_at(lua, 1)) {
      for (int i = 1; i <= lua_gettop(lua); ++i) add(check_interval(lua, i));
      return;
    }
    lua_settop(lua, how);
    if (const Value list = session_.node_at(1); list && lua_isnil(lua, how)) {
      add_plain_list(list);
      return;
    }
    each_item(lua, 1, [&] {
      if (!lua_isnil(lua, how)) push_taken(lua, how);
      const auto number = interval_at(lua, -1);
      number ? add(*number) : refuse(lua_isnil(lua, -1), text_at(lua, -1));
      return false;
    });
  }

  Sample& nonempty() {
    const std::string_view key = session_.node_at(1).key();
    if (values_.empty())
      give_up(lua_, key.empty() ? "there are no values" : "`" + clip(key, 80) + "` is empty");
    return *this;
  }

  /// For a statistic that never falls when a value rises.
  int push_rising(Estimator estimate) {
    const double value = estimate(values_);
    push_interval(
        lua_, lows_.empty() ? Interval::exact(value) : Interval{value, estimate(lows_), estimate(highs_)});
    return 1;
  }

  /// For a measure of spread, which moves by at most twice the largest change of a value.
  Interval spread(Estimator estimate) {
    double widest = 0;
    for (std::size_t i = 0; i < lows_.size(); ++i) widest = std::max(widest, highs_[i] - lows_[i]);
    const double value = estimate(values_);
    return {value, std::max(0.0, value - widest), value + widest};
  }

  /// Errors add in quadrature, which is much tighter where a few values have few digits.
  Interval standard_deviation(int lost_degrees) {
    double squares = 0;
    for (std::size_t i = 0; i < lows_.size(); ++i) squares += std::pow((highs_[i] - lows_[i]) / 2, 2);
    const double value = deviation(values_, lost_degrees);
    const double radius =
        std::sqrt(squares / std::max(1.0, static_cast<double>(values_.size()) - lost_degrees));
    return {value, std::max(0.0, value - radius), value + radius};
  }

  Interval product() const {
    Interval result = Interval::exact(1);
    for (std::size_t i = 0; i < values_.size(); ++i)
      result =
          result * (lows_.empty() ? Interval::exact(values_[i]) : Interval{values_[i], lows_[i], highs_[i]});
    return result;
  }

 private:
  void add(const Interval& number) {
    values_.push_back(number.value);
    if (!session_.with_intervals) return;
    lows_.push_back(number.low);
    highs_.push_back(number.high);
  }

  void add_plain_list(Value list) {
    constexpr std::size_t k_most_recorded = 32;
    session_.sandbox.check_limits();
    session_.record(list);
    values_.reserve(list.size());
    for (const Value item : list) {
      if (!item.is_number() || list.size() <= k_most_recorded) session_.record(item);
      if (!item.is_number()) refuse(item.is_null(), show(item));
      add(session_.with_intervals ? session_.receipt.interval(item) : Interval::exact(item.number()));
    }
    // Beside a number printed in full, "0.0" is the shortest form of an exact zero and not a rounded 0.04.
    const auto in_full = [](Value item) { return half_unit(item) < 1e-15 * std::abs(item.number()); };
    bool any_in_full = false;
    for (std::size_t i = 0; i < lows_.size(); ++i) any_in_full = any_in_full || in_full(list.at(i));
    for (std::size_t i = 0; any_in_full && i < lows_.size(); ++i) {
      if (values_[i] == 0) lows_[i] = highs_[i] = 0;
    }
  }

  void refuse(bool absent, const std::string& shown) {
    if (absent) give_up(lua_, "a value of the list is null or missing");
    luaL_error(lua_, "the list holds %s, which is not a number", clip(shown, 60).c_str());
  }

  lua_State* lua_;
  Session& session_;
  std::vector<double> values_, lows_, highs_;
};

double quantile_of(std::vector<double>& values, double fraction, QuantileMethod method) {
  // NaN has no place in an order.
  if (std::any_of(values.begin(), values.end(), [](double x) { return std::isnan(x); })) return std::nan("");
  std::sort(values.begin(), values.end());
  return quantile_of_sorted(values, fraction, method);
}

int push_quantile(lua_State* lua) {
  const double fraction = check_interval(lua, 2).value;
  luaL_argcheck(lua, fraction >= 0 && fraction <= 1, 2, "expected a fraction from 0 to 1");
  const auto method = parse_quantile_method(luaL_optstring(lua, 3, "linear"));
  luaL_argcheck(lua, method.has_value(), 3, "unknown method");
  return Sample(lua, 4).nonempty().push_rising(
      [&](auto& values) { return quantile_of(values, fraction, *method); });
}

template <double (*statistic)(std::span<const double>)>
int push_average(lua_State* lua) {
  return Sample(lua, 2).nonempty().push_rising([](auto& values) { return statistic(values); });
}

double least_of(std::span<const double> values) {
  return *std::min_element(values.begin(), values.end());
}

double greatest_of(std::span<const double> values) {
  return *std::max_element(values.begin(), values.end());
}

int push_sum(lua_State* lua) {
  return Sample(lua, 2).push_rising([](auto& values) { return values.empty() ? 0 : sum(values); });
}

int push_one(lua_State* lua, const Interval& result) {
  push_interval(lua, result);
  return 1;
}

template <int lost_degrees>
int push_deviation(lua_State* lua) {
  return push_one(lua, Sample(lua, 2).nonempty().standard_deviation(lost_degrees));
}

int push_variance(lua_State* lua) {
  const Interval deviation = Sample(lua, 2).nonempty().standard_deviation(1);
  return push_one(lua, deviation * deviation);
}

int push_mad(lua_State* lua) {
  return push_one(
      lua, Sample(lua, 2).nonempty().spread([](auto& values) { return median_absolute_deviation(values); }));
}

int push_t_quantile(lua_State* lua) {
  const double probability = check_interval(lua, 1).value;
  const double degrees = check_interval(lua, 2).value;
  const bool defined = probability > 0 && probability < 1 && degrees > 0 && std::isfinite(degrees);
  lua_pushnumber(lua, defined ? student_t_quantile(probability, degrees) : std::nan(""));
  return 1;
}

constexpr luaL_Reg k_statistic_helpers[] = {
    {"geomean", push_average<geometric_mean>},
    {"mad", push_mad},
    {"max", push_average<greatest_of>},
    {"mean", push_average<mean>},
    {"median", push_average<median>},
    {"min", push_average<least_of>},
    {"product", [](lua_State* lua) { return push_one(lua, Sample(lua, 2).product()); }},
    {"pstdev", push_deviation<0>},
    {"quantile", push_quantile},
    {"stdev", push_deviation<1>},
    {"sum", push_sum},
    {"t_quantile", push_t_quantile},
    {"variance", push_variance}};

}  // namespace

Helpers statistic_helpers() {
  return k_statistic_helpers;
}

}  // namespace benchaudit::packs
