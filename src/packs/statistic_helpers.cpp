// Statistics of a list, with the rounding of its numbers carried into the result.
#include <algorithm>
#include <cmath>

#include "claims/sample.h"
#include "claims/statistics.h"
#include "packs/helpers.h"
#include "packs/session.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

/// The numbers that a helper is given.
class Numbers {
 public:
  /// `how` is the argument that takes a number from each item.
  Numbers(lua_State* lua, int how) : lua_(lua), session_(Session::of(lua)) {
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

  int push(const Estimator& estimator) const {
    const std::span<const double> values = sample_.values();
    if (values.empty() && estimator.statistic == Statistic::sum) return push(Interval::exact(0));
    if (values.empty()) {
      const std::string_view key = session_.node_at(1).key();
      give_up(lua_, key.empty() ? "there are no values" : "`" + clip(key, 80) + "` is empty");
    }
    // NaN has no place in an order.
    const bool has_nan = std::any_of(values.begin(), values.end(), [](double x) { return std::isnan(x); });
    return push(has_nan ? Interval::exact(std::nan("")) : sample_.estimate(estimator));
  }

  int push_product() const {
    Interval product = Interval::exact(1);
    for (std::size_t i = 0; i < sample_.values().size(); ++i) product = product * sample_.at(i);
    return push(product);
  }

 private:
  int push(const Interval& result) const {
    push_interval(lua_, session_.with_intervals ? result : Interval::exact(result.value));
    return 1;
  }

  void add(const Interval& number) {
    sample_.add(session_.with_intervals ? number : Interval::exact(number.value));
  }

  void add_plain_list(Value list) {
    constexpr std::size_t k_most_recorded = 32;
    session_.sandbox.check_limits();
    session_.record(list);
    // Beside a number printed in full, "0.0" is the shortest form of an exact zero and not a rounded 0.04.
    bool any_in_full = false;
    for (const Value item : list) {
      if (!item.is_number() || list.size() <= k_most_recorded) session_.record(item);
      if (!item.is_number()) refuse(item.is_null(), show(item));
      any_in_full = any_in_full || half_unit(item) < 1e-15 * std::abs(item.number());
    }
    for (const Value item : list) {
      const bool is_exact = !session_.with_intervals || (any_in_full && item.number() == 0);
      sample_.add(is_exact ? Interval::exact(item.number()) : session_.receipt.interval(item));
    }
  }

  void refuse(bool absent, const std::string& shown) {
    if (absent) give_up(lua_, "a value of the list is null or missing");
    luaL_error(lua_, "the list holds %s, which is not a number", clip(shown, 60).c_str());
  }

  lua_State* lua_;
  Session& session_;
  Sample sample_;
};

int push_quantile(lua_State* lua) {
  const double fraction = check_interval(lua, 2).value;
  luaL_argcheck(lua, fraction >= 0 && fraction <= 1, 2, "expected a fraction from 0 to 1");
  const auto method = parse_quantile_method(luaL_optstring(lua, 3, "linear"));
  luaL_argcheck(lua, method.has_value(), 3, "unknown method");
  return Numbers(lua, 4).push({Statistic::percentile, fraction, *method});
}

template <Statistic statistic, Estimator::Form form = Estimator::Form::usual>
int push_statistic(lua_State* lua) {
  return Numbers(lua, 2).push({.statistic = statistic, .form = form});
}

int push_t_quantile(lua_State* lua) {
  const double probability = check_interval(lua, 1).value;
  const double degrees = check_interval(lua, 2).value;
  const bool defined = probability > 0 && probability < 1 && degrees > 0 && std::isfinite(degrees);
  lua_pushnumber(lua, defined ? student_t_quantile(probability, degrees) : std::nan(""));
  return 1;
}

constexpr luaL_Reg k_statistic_helpers[] = {
    {"geomean", push_statistic<Statistic::geometric_mean>},
    {"mad", push_statistic<Statistic::mad>},
    {"max", push_statistic<Statistic::maximum>},
    {"mean", push_statistic<Statistic::mean>},
    {"median", push_statistic<Statistic::median>},
    {"min", push_statistic<Statistic::minimum>},
    {"product", [](lua_State* lua) { return Numbers(lua, 2).push_product(); }},
    {"pstdev", push_statistic<Statistic::deviation, Estimator::Form::population>},
    {"quantile", push_quantile},
    {"stdev", push_statistic<Statistic::deviation>},
    {"sum", push_statistic<Statistic::sum>},
    {"t_quantile", push_t_quantile},
    {"variance", push_statistic<Statistic::variance>}};

}  // namespace

Helpers statistic_helpers() {
  return k_statistic_helpers;
}

}  // namespace benchaudit::packs
