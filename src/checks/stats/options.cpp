#include "checks/stats/options.h"

#include <algorithm>
#include <cmath>

#include "claims/statistics.h"

namespace benchaudit::stats {
namespace {

void evaluate(const Block& block, Option& option) {
  option.matches.clear();
  option.matches.reserve(block.claims.size());
  for (const Stated& stated : block.claims)
    option.matches.push_back(match(stated, option.samples, option.scale(block, stated)));
}

std::vector<Value> within(const Samples& samples, double low, double high) {
  std::vector<Value> kept = samples.values();
  std::erase_if(kept, [&](Value v) { return v.number() < low || v.number() > high; });
  return kept;
}

std::vector<Value> without_both_extremes(const Samples& samples) {
  std::vector<Value> kept = samples.values();
  const auto smaller = [](Value a, Value b) { return a.number() < b.number(); };
  kept.erase(std::min_element(kept.begin(), kept.end(), smaller));
  kept.erase(std::max_element(kept.begin(), kept.end(), smaller));
  return kept;
}

/// Also marks the statistics of `plain` that only the variation explains.
bool explains_much(const Block& block, const Option& varied, Option& plain) {
  constexpr float k_many_digits = 12;
  const bool drops_a_cold_run =
      varied.variation == Variation::without_first && !varied.samples.sorted().empty() &&
      plain.samples.values().front().number() > 1.5 * varied.samples.sorted().back();
  std::size_t gained = 0;
  for (std::size_t c = 0; c < block.claims.size(); ++c) {
    if (!varied.matches[c] || plain.matches[c]) continue;
    // A wrong median or extreme is often some other sample, however many digits it has.
    const Statistic statistic = block.claims[c].statistic;
    const bool computed = statistic == Statistic::mean || statistic == Statistic::deviation;
    const bool telling = computed && varied.matches[c].bits >= k_many_digits;
    plain.matches[c].fits_fewer =
        plain.matches[c].fits_fewer || telling || (drops_a_cold_run && statistic == Statistic::median);
    gained += telling ? 2 : 1;
  }
  return gained >= 2;
}

}  // namespace

double Option::scale(const Block& block, const Stated& stated) const {
  const Unit to = stated.unit.dimension == block.unit.dimension ? stated.unit : block.unit;
  const bool converts = to.dimension == candidate.unit.dimension && to.dimension != Dimension::none;
  return factor * (converts ? candidate.unit.scale / to.scale : 1);
}

float Option::bits() const {
  float total = 0;
  for (const Match& one : matches) total += one.bits;
  // Equal samples make every statistic the same piece of evidence.
  return samples.varies() || total == 0 ? total : total / static_cast<float>(hits());
}

std::size_t Option::hits() const {
  return static_cast<std::size_t>(
      std::count_if(matches.begin(), matches.end(), [](const Match& m) { return static_cast<bool>(m); }));
}

std::size_t Option::misses(const Block& block) const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < matches.size(); ++i) count += !matches[i] && !block.claims[i].tentative ? 1 : 0;
  return count;
}

OptionMaker::OptionMaker(const Receipt& receipt, const Declarations& declarations)
    : receipt_(receipt), declarations_(declarations) {
  for (const Value row : receipt.facts.failed_rows) failed_rows_.push_back(row.id());
  std::sort(failed_rows_.begin(), failed_rows_.end());
}

std::vector<Value> OptionMaker::gather(const Candidate& candidate, Variation variation) const {
  std::vector<Value> values;
  if (candidate.index == nullptr && candidate.container.is_object()) {
    if (!is_number_map(receipt_, candidate.container)) return numbered_fields(receipt_, candidate.container);
    for (const Value field : candidate.container) values.push_back(field);
    return values;
  }
  if (candidate.index == nullptr) {
    values.reserve(candidate.container.size());
    append_numbers(candidate.container, values);
    return values;
  }
  const Table& table = candidate.index->table();
  values.reserve(candidate.selection.rows->size());
  for (const std::uint32_t row : *candidate.selection.rows) {
    if (variation != Variation::with_warmups && candidate.index->warmup_mark(row)) continue;
    if (variation == Variation::without_failures &&
        std::binary_search(failed_rows_.begin(), failed_rows_.end(), table.rows[row].id()))
      continue;
    append_numbers(table.cell(*candidate.column, row), values);
  }
  return values;
}

Option OptionMaker::plain(const Block& block, Candidate candidate) const {
  Samples samples(gather(candidate, Variation::plain));
  Option option{std::move(candidate), Variation::plain, std::move(samples)};
  evaluate(block, option);
  return option;
}

/// `by_count` is set if the declared repetitions show that the warm-ups are in the list.
std::size_t OptionMaker::declared_warmups(const Block& block, std::size_t samples, bool& by_count) const {
  const std::vector<Declared> declared = declarations_.around(block.owner);
  const auto warmups = std::find_if(declared.begin(), declared.end(),
                                    [](const Declared& d) { return d.role == Declared::Role::warmups; });
  if (warmups == declared.end() || warmups->value.number() >= static_cast<double>(samples)) return 0;
  const auto count = static_cast<std::size_t>(warmups->value.number());
  by_count = std::any_of(declared.begin(), declared.end(), [&](const Declared& d) {
    return d.role != Declared::Role::warmups && d.value.number() == static_cast<double>(samples - count);
  });
  return count;
}

/// A unit that one side leaves unsaid, kB for KiB, or a time per batch against a time per operation.
std::vector<double> OptionMaker::other_factors(const Block& block, const Option& plain) const {
  std::vector<double> factors;
  const Unit from = plain.candidate.unit;
  const int unsaid =
      (from.dimension == Dimension::none ? 1 : 0) + (block.unit.dimension == Dimension::none ? 1 : 0);
  if (unsaid == 1 || (unsaid == 2 && block.claims.size() > 1))
    factors = {1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9, 100, 0.01};
  if (from.dimension == Dimension::size && from != block.unit) {
    const double steps = std::round(std::log(from.scale / block.unit.scale) / std::log(1000.0));
    factors.push_back(std::pow(1024.0, steps) * block.unit.scale / from.scale);
  }
  for (const Value object : {block.owner, block.owner.parent()}) {
    for (std::size_t i = 0; i < std::min<std::size_t>(object.size(), 32); ++i) {
      const Value field = object.at(i);
      if (object.is_object() && field.is_integer() && field.number() > 1 &&
          receipt_.name(field).statistic == Statistic::none)
        factors.push_back(1 / field.number());
    }
  }
  return factors;
}

void OptionMaker::vary(const Block& block, Option& plain, std::vector<Option>& options) const {
  const std::vector<Value>& values = plain.samples.values();
  const auto offer = [&](Variation variation, std::vector<Value> kept, std::size_t skipped = 0,
                         bool always = false) {
    if (kept.empty() || kept.size() == values.size()) return;
    Option option{plain.candidate, variation, Samples(std::move(kept)), skipped};
    evaluate(block, option);
    option.explains_much = explains_much(block, option, plain);
    if (always || option.hits() > 0) options.push_back(std::move(option));
  };
  const auto after = [&](std::size_t skipped) {
    return std::vector<Value>(values.begin() + static_cast<std::ptrdiff_t>(skipped), values.end());
  };
  if (plain.candidate.index != nullptr) {
    if (plain.candidate.index->has_warmups())
      offer(Variation::with_warmups, gather(plain.candidate, Variation::with_warmups));
    if (!failed_rows_.empty() && plain.candidate.file.empty())
      offer(Variation::without_failures, gather(plain.candidate, Variation::without_failures), 0, true);
  }
  const std::vector<double>& sorted = plain.samples.sorted();
  // A run that failed often leaves a 0 or a -1 among the times.
  if (sorted.size() >= 3 && (sorted.front() == 0 || sorted.front() == -1) && receipt_.is_time(values.front()))
    offer(Variation::without_placeholders,
          within(plain.samples, std::numeric_limits<double>::min(), HUGE_VAL));
  bool by_count = false;
  const std::size_t warmups = declared_warmups(block, values.size(), by_count);
  offer(by_count ? Variation::without_counted_warmups : Variation::without_declared_warmups, after(warmups),
        warmups, by_count);
  const bool named_warm = block.is_warm && plain.candidate.likeness < Likeness::equivalent;
  if (sorted.size() >= 3 && warmups != 1)
    offer(named_warm ? Variation::without_counted_warmups : Variation::without_first, after(1), 1,
          named_warm);
  if (sorted.size() >= 4) {
    offer(Variation::without_extremes, without_both_extremes(plain.samples));
    const double q1 = quantile_of_sorted(sorted, 0.25);
    const double q3 = quantile_of_sorted(sorted, 0.75);
    offer(Variation::without_outliers, within(plain.samples, q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1)));
  }
  if (plain.hits() > 0 || sorted.empty()) return;
  const double wanted = block.first().value.number() / plain.matches.front().computed;
  for (const double factor : other_factors(block, plain)) {
    if (!(wanted / factor > 0.5 && wanted / factor < 2)) continue;
    Option option{plain.candidate, Variation::rescaled, plain.samples, 0, factor};
    evaluate(block, option);
    // Two stated size units leave no doubt that one is a conversion of the other.
    if (plain.candidate.unit.dimension == Dimension::size && block.unit.dimension == Dimension::size &&
        option.hits() > 0)
      option.variation = Variation::plain;
    options.push_back(std::move(option));
  }
}

}  // namespace benchaudit::stats
