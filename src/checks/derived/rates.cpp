// Finds the amount and the time behind a rate, and the part and the whole behind a share.
#include <algorithm>
#include <cmath>

#include "checks/derived/reading.h"
#include "checks/derived/words.h"

namespace benchaudit::derived {
namespace {

bool is_amount(const Leaf& leaf) {
  const Dimension dimension = leaf.unit.dimension;
  return leaf.value.is_number() && (dimension == Dimension::none || dimension == Dimension::size) &&
         (leaf.role == Role::none || leaf.role == Role::change);
}

bool is_duration(const Leaf& leaf) {
  return leaf.value.is_number() && leaf.unit.dimension == Dimension::time;
}

/// In seconds.
std::vector<double> time_scales(const Leaf& time) {
  return time.has_scale ? std::vector{time.unit.scale} : std::vector{1.0, 1e-3, 1e-6, 1e-9};
}

void add_variant(Reading& reading, Form form, double factor, bool swapped = false) {
  const auto same = [&](const Variant& known) {
    return known.formula.form == form && known.formula.factor == factor;
  };
  if (std::none_of(reading.variants.begin(), reading.variants.end(), same))
    reading.variants.push_back({{form, factor}, swapped});
}

void add_rate_variants(const Scope& scope, const Leaf& amount, const Leaf& time, Reading& reading) {
  for (const double seconds : time_scales(time)) {
    if (scope.claim.role == Role::time_per_item) {
      add_variant(reading, Form::quotient, seconds / scope.unit.scale, true);
    } else if (amount.unit.dimension != Dimension::size) {
      add_variant(reading, Form::quotient, 1 / seconds / scope.unit.scale);
      // A stream is often timed from its first item.
      if ((amount.words & scope.named).any())
        add_variant(reading, Form::quotient_after_first, 1 / seconds / scope.unit.scale);
    } else {
      for (const double bytes : size_scales(amount.unit.scale)) {
        for (const double per : size_scales(scope.unit.scale))
          add_variant(reading, Form::quotient, bytes / seconds / per);
      }
      add_variant(reading, Form::quotient, 8 * amount.unit.scale / seconds / scope.unit.scale);  // In bits.
    }
  }
}

Reading rate_reading(const Scope& scope, const Leaf& amount, const Leaf& time) {
  Reading reading{.b = {amount.route}, .c = {time.route}};
  reading.of_summaries = time.statistic != Statistic::none;
  const bool sized = amount.unit.dimension == Dimension::size && scope.unit.scale >= 1e3;
  const int unexplained = scope.unexplained(amount.words | time.words, Dimension::rate);
  const Words unnamed =
      (amount.words & ~(scope.named | scope.whole)) | (time.words & ~(scope.named | scope.elapsed));
  const int levels = amount.route.up + time.route.up;
  const bool names_amount = (amount.words & scope.named).any() || (sized && unexplained <= 1);
  reading.distance =
      8 * unexplained + static_cast<int>(unnamed.count()) + 2 * levels + (names_amount ? 0 : 8);
  if (names_amount && (unexplained == 0 || sized) && unnamed.none() && levels == 0 && time.has_scale)
    reading.strength = Strength::certain;
  // The time is plainly the one that is meant, but the amount lies elsewhere or is only some count of work.
  const bool times_the_run =
      time.route.up == 0 && (time.words & ~(scope.named | scope.elapsed)).none() && !reading.of_summaries;
  const bool counts_work = amount.route.up == 0 && amount.route.depth == 1 && amount.value.is_integer() &&
                           (amount.words & scope.whole).any() &&
                           unexplained <= (scope.counts_requests ? 1 : 0);
  if (reading.strength == Strength::doubtful && times_the_run &&
      ((names_amount && unexplained == 0) || counts_work))
    reading.strength = Strength::likely;
  const auto is_rival = [&](const Leaf& leaf) {
    if (leaf.route.up > 0 || &leaf == &amount || &leaf == &time ||
        scope.receipt.name(leaf.value).has(k_warm_up_words))
      return false;
    if (!is_duration(leaf))
      return is_amount(leaf) && (leaf.words & scope.named).any() &&
             leaf.value.number() != amount.value.number();
    const bool is_other_phase = (time.words & scope.named & ~leaf.words & ~amount.words).any();
    return !is_other_phase && (leaf.statistic == Statistic::none || reading.of_summaries);
  };
  reading.is_sole = reading.strength > Strength::doubtful &&
                    std::none_of(scope.leaves.begin(), scope.leaves.end(), is_rival);
  add_rate_variants(scope, amount, time, reading);
  return reading;
}

/// Successes and failures, or hits and misses, which together make a whole.
bool are_opposites(const Receipt& receipt, const Leaf& a, const Leaf& b) {
  const auto opposes = [&](const Leaf& good, const Leaf& bad) {
    const Name& first = receipt.name(good.value);
    const Name& second = receipt.name(bad.value);
    return first.words.size() == second.words.size() &&
           ((first.has(k_good_words) && second.has(k_bad_words)) ||
            (first.has(k_hit_words) && second.has(k_miss_words)));
  };
  return a.value.is_integer() && b.value.is_integer() && a.value.parent() == b.value.parent() &&
         (opposes(a, b) || opposes(b, a));
}

Reading inverse_reading(const Scope& scope, const Leaf& time) {
  Reading reading{.b = {time.route}, .c = {time.route}, .distance = time.role == Role::none ? 12 : 4};
  for (const double seconds : time_scales(time))
    add_variant(reading, Form::inverse, 1 / seconds / scope.unit.scale);
  // Frames follow one another, while requests and tokens may be in flight together.
  const bool is_typical = time.statistic == Statistic::mean || time.statistic == Statistic::median;
  if (!scope.counts_frames || !is_typical || !time.has_scale ||
      (time.words & ~(scope.idle | scope.named)).any())
    return reading;
  const auto is_rival = [&](const Leaf& leaf) {
    return is_amount(leaf) || (is_duration(leaf) && leaf.statistic == Statistic::none);
  };
  if (std::any_of(scope.leaves.begin(), scope.leaves.end(),
                  [&](const Leaf& leaf) { return leaf.route.up == 0 && is_rival(leaf); }))
    return reading;
  reading.strength = Strength::likely;
  reading.is_sole = std::none_of(scope.leaves.begin(), scope.leaves.end(), is_rival);
  return reading;
}

}  // namespace

std::array<double, 2> size_scales(double scale) {
  for (int power = 1; power <= 4; ++power) {
    if (scale == std::pow(1000.0, power)) return {scale, std::pow(1024.0, power)};
  }
  return {scale, scale};
}

void add_rates(const Scope& scope, std::vector<Reading>& readings) {
  constexpr std::size_t k_most_rates = 128;
  for (const Leaf& time : scope.leaves) {
    if (!is_duration(time) || (time.route.up > 0 && time.route.depth > 1)) continue;
    if (scope.claim.role == Role::rate && time.route.up == 0)
      readings.push_back(inverse_reading(scope, time));
    for (const Leaf& amount : scope.leaves) {
      if (readings.size() >= k_most_rates) return;
      const bool is_far = amount.route.up > 0 || amount.route.depth > 1;
      if (is_amount(amount) && (!is_far || (amount.words & scope.named).any()))
        readings.push_back(rate_reading(scope, amount, time));
    }
  }
}

void add_shares(const Scope& scope, std::vector<Reading>& readings) {
  constexpr std::size_t k_most_shares = 128;
  const bool percent = scope.unit.dimension == Dimension::percent;
  for (const Leaf& part : scope.leaves) {
    if (!part.value.is_number() || part.route.up > 0 || (part.words & scope.named).none()) continue;
    if (!is_amount(part) && !is_duration(part)) continue;
    for (const Leaf& whole : scope.leaves) {
      if (readings.size() >= k_most_shares) return;
      if (&whole == &part || !whole.value.is_number() || whole.unit != part.unit || whole.route.up > 2 ||
          (whole.role != Role::none && whole.role != Role::change))
        continue;
      const int unexplained = scope.unexplained(part.words, Dimension::none);
      const Words extra = (part.words & ~(scope.named | scope.whole | whole.words)) |
                          (whole.words & ~(scope.whole | part.words));
      const bool is_total =
          (whole.words & ~part.words & scope.whole).any() && (whole.words & scope.named).none();
      Reading reading{.b = {part.route}, .c = {whole.route}};
      reading.distance = 8 * unexplained + static_cast<int>(extra.count()) + 2 * whole.route.up;
      if (is_total && reading.distance == 0 && part.route.depth + whole.route.depth == 2)
        reading.strength = Strength::certain;
      reading.is_sole = reading.strength == Strength::certain && part.value.number() <= whole.value.number();
      const bool is_rest =
          unexplained == 0 && whole.route.up == 0 && are_opposites(scope.receipt, part, whole);
      if (is_rest) reading.strength = Strength::likely;
      for (const Form form : {Form::quotient, Form::part_of_total}) {
        if (is_rest && form == Form::quotient) continue;
        reading.variants.push_back({{form, percent ? 100.0 : 1.0}});
        reading.variants.push_back({{form, percent ? 1.0 : 100.0}});
      }
      readings.push_back(std::move(reading));
    }
  }
}

}  // namespace benchaudit::derived
