// Finds candidate formulas on a few probe rows. For each pair of fields it computes what a third would have
// to be, and looks that up among the sorted fields, so the cost does not depend on the number of rows.
#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>

#include "checks/pattern/candidate.h"
#include "checks/pattern/tally.h"

namespace benchaudit::pattern {
namespace {

using derived::Form;

const Threshold k_pattern_reach("pattern_column_reach", 24,
                                "Most numeric columns between the two operands of a pattern");

/// A value of a probe, lighter than an interval.
struct Point {
  double value = 0;
  double radius = 0;
  Field* field = nullptr;
  derived::Formula formula;  ///< For a value that was transformed: the formula that a match suggests.
};

Point point_at(Field& field, std::size_t row) {
  const Interval& cell = field.screen[row];
  return {cell.value, k_near_misfit * derived::radius(cell) + 5e-7 * std::abs(cell.value), &field};
}

Point times(const Point& a, const Point& b) {
  return {a.value * b.value, a.radius * std::abs(b.value) + b.radius * std::abs(a.value), a.field};
}

Point inverse_of(const Point& a) {
  return {1 / a.value, a.radius / (a.value * a.value), a.field};
}

/// A point that is too coarse would match everything, and say nothing.
bool is_usable(const Point& point) {
  return std::isfinite(point.value) && point.radius < 0.5 * std::abs(point.value);
}

/// Tells at once that no range is near a value, which is the answer to nearly every look-up.
class RangeFilter {
 public:
  void add(double value, double radius) {
    const auto [first, last] = slots(value, radius);
    if (last - first > k_widest) marked_.set();
    for (std::uint64_t slot = first; slot <= std::min(last, first + k_widest); ++slot)
      marked_[slot % k_slots] = true;
  }

  bool may_overlap(double value, double radius) const {
    const auto [first, last] = slots(value, radius);
    return last - first > 1 || marked_[first % k_slots] || marked_[last % k_slots];
  }

 private:
  static constexpr std::size_t k_slots = 16384;
  static constexpr std::uint64_t k_widest = 2048;

  /// The leading bits of a magnitude rise with it, in steps of about a thousandth.
  static std::pair<std::uint64_t, std::uint64_t> slots(double value, double radius) {
    const auto slot = [](double size) { return std::bit_cast<std::uint64_t>(size) >> 42U; };
    return {slot(std::max(0.0, std::abs(value) - radius)), slot(std::abs(value) + radius)};
  }

  std::bitset<k_slots> marked_;
};

class PointIndex {
 public:
  explicit PointIndex(std::vector<Point> points) : points_(std::move(points)) {
    std::sort(points_.begin(), points_.end(),
              [](const Point& a, const Point& b) { return a.value - a.radius < b.value - b.radius; });
    lows_.reserve(points_.size());
    highest_.reserve(points_.size());
    for (const Point& point : points_) {
      filter_.add(point.value, point.radius);
      lows_.push_back(point.value - point.radius);
      highest_.push_back(std::max(point.value + point.radius, highest_.empty() ? lows_[0] : highest_.back()));
    }
  }

  /// Visits the few points that overlap, other than those of the two operands.
  template <typename Visit>
  void near(double value, double radius, const Field* b, const Field* c, Visit visit) const {
    constexpr std::size_t k_most_visited = 12;
    if (!filter_.may_overlap(value, radius)) return;
    auto i = static_cast<std::size_t>(std::upper_bound(lows_.begin(), lows_.end(), value + radius) -
                                      lows_.begin());
    for (std::size_t steps = 0; i > 0 && highest_[i - 1] >= value - radius && steps < k_most_visited;
         ++steps) {
      const Point& point = points_[--i];
      if (point.value + point.radius >= value - radius && point.field != b && point.field != c) visit(point);
    }
  }

 private:
  std::vector<Point> points_;
  std::vector<double> lows_, highest_;
  RangeFilter filter_;
};

class Prober {
 public:
  explicit Prober(Grid& grid)
      : grid_(grid),
        reach_(
            static_cast<std::size_t>(std::clamp(grid.search.receipt.settings[k_pattern_reach], 1.0, 256.0))) {
  }

  /// How each field grows from one row to another. A constant factor cancels out of that.
  std::vector<Point> growths(std::size_t from, std::size_t to) {
    std::vector<Point> points;
    points.reserve(grid_.fields.size());
    for (Field& field : grid_.fields) {
      const Point growth = times(point_at(field, to), inverse_of(point_at(field, from)));
      if (field.varies && !field.rescales && is_usable(growth)) points.push_back(growth);
    }
    return points;
  }

  std::vector<Point> values(std::size_t row) {
    std::vector<Point> points;
    points.reserve(grid_.fields.size());
    for (Field& field : grid_.fields) {
      const Point point = point_at(field, row);
      if (!field.repeats && is_usable(point)) points.push_back(point);
    }
    return points;
  }

  void find_pairs(const std::vector<Point>& growths) {
    const PointIndex index(growths);
    for (const Point& x : growths) {
      if (std::abs(x.value - 1) <= x.radius) continue;
      for (const bool inverse : {false, true}) {
        const Point wanted = inverse ? inverse_of(x) : x;
        index.near(wanted.value, wanted.radius, x.field, x.field, [&](const Point& y) {
          if (x.field < y.field && !x.field->rescales && !y.field->rescales)
            try_pair(grid_, *x.field, *y.field, inverse);
        });
      }
    }
  }

  void find_products(const std::vector<Point>& growths) {
    const PointIndex index(growths);
    each_pair(growths, [&](const Point& x, const Point& y) {
      const Point product = times(x, y);
      if (std::abs(product.value - 1) <= product.radius && std::abs(x.value - 1) <= x.radius) return;
      index.near(product.value, product.radius, x.field, y.field,
                 [&](const Point& result) { try_triple(grid_, *result.field, *x.field, *y.field, false); });
    });
  }

  void find_sums(const std::vector<Point>& values) {
    const PointIndex index(values);
    each_pair(values, [&](const Point& x, const Point& y) {
      const double radius = x.radius + y.radius;
      if (std::min(std::abs(x.value), std::abs(y.value)) > radius) {
        index.near(x.value + y.value, radius, x.field, y.field, [&](const Point& total) {
          // Beside a constant, one field just follows the other, as in `last = count - 1`.
          const bool all_vary = total.field->varies && x.field->varies && y.field->varies;
          if (all_vary || (x.field->varies ? x : y).field->irregular)
            try_triple(grid_, *total.field, *x.field, *y.field, true);
        });
      }
      if (std::abs(x.value - y.value) <= 2 * radius) return;
      index.near((x.value + y.value) / 2, radius / 2, x.field, y.field, [&](const Point& middle) {
        try_formula(grid_, *middle.field, {Form::midpoint}, *x.field, *y.field);
      });
    });
  }

  /// Each open field is turned into the ratio that it would stand for as a relative change.
  void find_changes(const std::vector<Point>& values) {
    std::vector<Point> ratios;
    for (const Point& a : values) {
      if (a.field->whole || !a.field->open || a.field->explained) continue;
      const Name& name = *a.field->name;
      if (name.statistic != Statistic::none && name.words.size() == 1) continue;  // It summarises samples.
      const Dimension dimension = name.unit.dimension;
      if (dimension != Dimension::none && dimension != Dimension::percent) continue;
      for (const double factor : {1.0, 100.0}) {
        if (a.radius / factor > 0.1) continue;  // So coarse a value cannot tell b - 1 from b.
        ratios.push_back({1 - a.value / factor, a.radius / factor, a.field, {Form::drop, factor}});
        ratios.push_back({1 + a.value / factor, a.radius / factor, a.field, {Form::rise, factor}});
      }
    }
    if (ratios.empty()) return;
    const PointIndex index(std::move(ratios));
    const auto look_up = [&](const Point& ratio, const Point& b, const Point& c, auto adapt) {
      index.near(ratio.value, ratio.radius, b.field, c.field, [&](const Point& a) {
        if (std::abs(a.value - 1) > a.radius + ratio.radius)
          try_formula(grid_, *a.field, adapt(a.formula), *b.field, *c.field);
      });
    };
    for (const Point& b : values) {
      look_up(inverse_of(b), b, b, [](derived::Formula f) {
        return derived::Formula{Form::inverse_drop, f.form == Form::drop ? f.factor : -f.factor};
      });
      look_up(b, b, b, [](derived::Formula f) {
        return derived::Formula{Form::excess, f.form == Form::rise ? f.factor : -f.factor};
      });
    }
    const auto as_it_is = [](derived::Formula formula) { return formula; };
    each_pair(values, [&](const Point& x, const Point& y) {
      const Point ratio = times(x, inverse_of(y));
      look_up(ratio, x, y, as_it_is);
      look_up(inverse_of(ratio), y, x, as_it_is);
    });
  }

 private:
  template <typename Visit>
  void each_pair(const std::vector<Point>& points, Visit visit) const {
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = i + 1; j < std::min(points.size(), i + 1 + reach_); ++j) {
        if (points[i].field->varies || points[j].field->varies) visit(points[i], points[j]);
      }
    }
  }

  Grid& grid_;
  std::size_t reach_;
};

}  // namespace

void find_formulas(Grid& grid) {
  if (grid.fields.size() < 2) return;
  Prober prober(grid);
  // The probes share no row, so one of them avoids the broken rows and those with a zero.
  const std::size_t half = grid.screened.size() / 2;
  const std::size_t probes = std::min<std::size_t>(half, grid.group.empty() ? 3 : 2);
  const auto each_probe = [&](FunctionRef<void(std::size_t)> look) {
    for (std::size_t probe = 0; probe < probes && grid.has_work(); ++probe) look(probe * half / probes);
  };
  each_probe([&](std::size_t row) { prober.find_pairs(prober.growths(row, row + half)); });
  each_probe([&](std::size_t row) { prober.find_products(prober.growths(row, row + half)); });
  if (!grid.group.empty()) return;  // Only a factor is expected to differ between groups.
  each_probe([&](std::size_t row) { prober.find_sums(prober.values(2 * row + 1)); });
  each_probe([&](std::size_t row) { prober.find_changes(prober.values(2 * row + 1)); });
}

}  // namespace benchaudit::pattern
