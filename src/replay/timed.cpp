#include "replay/timed.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "replay/rules.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

const WordList k_part_words("replay.part");
const WordList k_extent_words("replay.extent");
const WordList k_total_words("replay.total");
const WordList k_precision_words("replay.precision");
const WordList k_reached_words("replay.reached");

/// A smaller number may be a setting that leaves no trace in a shape, such as the k of a top-k.
constexpr double k_least_telling_extent = 32;
/// An `n` up to this may be the number of repetitions.
constexpr double k_most_repetitions = 1000;
/// Counts that include a bias, an activation or a softmax are a little higher than those of the products.
constexpr double k_count_margin = 1.1;
/// Enough for any run's description. Without a limit, many blocks under one large object would take long.
constexpr std::size_t k_most_fields = 256;

struct Mismatch {
  Value at;
  std::string message;
};

/// The members of an object and of its parts, such as "config".
void add_fields(const Receipt& receipt, Value owner, std::vector<Value>& fields) {
  for (std::size_t i = 0; owner.is_object() && i < owner.size() && fields.size() < k_most_fields; ++i) {
    const Value member = owner.at(i);
    if (member.is_object() && receipt.name(member).is(k_part_words)) add_fields(receipt, member, fields);
    const auto has_its_key = [&](Value other) { return other.key_id() == member.key_id(); };
    if (!member.is_object() && std::ranges::none_of(fields, has_its_key)) fields.push_back(member);
  }
}

Value field_named(const std::vector<Value>& fields, std::string_view key) {
  const auto found =
      std::ranges::find_if(fields, [&](Value field) { return equals_ignoring_case(field.key(), key); });
  return found != fields.end() ? *found : Value();
}

/// Whether some replayed axis has that size or packs it with another, as heads are packed with their width.
bool is_replayed(const Workload& workload, double size, bool may_be_total) {
  for (const auto& [name, value] : workload.parameters) {
    if (value == kernels::Argument(size)) return true;
  }
  for (const kernels::Shape& shape : workload.shapes) {
    double leading = 1;
    for (const std::size_t extent : shape) {
      leading *= static_cast<double>(extent);
      if (std::fmod(static_cast<double>(extent), size) == 0 || (may_be_total && leading == size)) return true;
    }
  }
  return false;
}

void compare_sizes(const Receipt& receipt, const std::vector<Value>& fields, const Workload& workload,
                   std::vector<Mismatch>& found) {
  const Value m = field_named(fields, "m");
  const Value n = field_named(fields, "n");
  const Value k = field_named(fields, "k");
  const auto add = [&](Value at, std::string_view replayed) {
    found.push_back(
        {at, fmt::format("`{}` is {} where the run is timed, but {}",
                         clip(at.key().empty() ? at.parent().key() : at.key(), 40), show(at), replayed)});
  };
  for (const Value field : fields) {
    const Name& name = receipt.name(field);
    if (field == n && !m && !k && n.number() <= k_most_repetitions) continue;
    const auto same = workload.parameters.find(to_lower(field.key()));
    if (same != workload.parameters.end() && field.is_integer()) {
      const double* replayed = std::get_if<double>(&same->second);
      if (replayed != nullptr && *replayed != field.number())
        add(field, "the block replays " + show_number(*replayed));
      continue;
    }
    if (!name.is(k_extent_words) || workload.shapes.empty()) continue;
    for (std::size_t i = 0; i < std::clamp<std::size_t>(field.size(), 1, tensor::k_most_axes); ++i) {
      const Value size = field.is_array() ? field.at(i) : field;
      if (size.is_integer() && size.number() >= k_least_telling_extent &&
          !is_replayed(workload, size.number(), name.is(k_total_words)))
        add(size, "no tensor of the block has that size");
    }
  }
  const double product = 2 * m.number() * n.number() * k.number();
  if (found.empty() && workload.operations && workload.operations->forward > 0 &&
      workload.operations->forward < product)
    add(m, fmt::format("the block's products take {} operations, not 2mnk",
                       show_number(workload.operations->forward)));
}

void compare_precision(const Receipt& receipt, const std::vector<Value>& fields, const Replayed& replayed,
                       std::vector<Mismatch>& found) {
  for (const Value field : fields) {
    const ElementType* timed =
        receipt.name(field).is(k_precision_words) ? element_type_named(field.text()) : nullptr;
    if (timed == nullptr || timed->name == to_string(replayed.precision)) continue;
    // Narrow inputs may give a wider result. But a block in a coarser format than was timed is more lenient.
    const bool is_input = std::ranges::count(replayed.workload.types, timed) > 0;
    const bool is_finer = timed->is_integer() || timed->roundoff > kernels::unit_roundoff(replayed.precision);
    const bool is_tf32 = timed->name == "fp32" && replayed.precision == kernels::Precision::fp16;
    if (is_input && (is_finer || is_tf32)) continue;
    found.push_back({field, fmt::format("the run is timed in {}, but the block replays it in {}", timed->name,
                                        to_string(replayed.precision))});
  }
}

/// The operations a second that one unit of the field stands for; 0 unless it is a rate that the run reached.
double flops_unit(const Receipt& receipt, Value field) {
  constexpr std::string_view k_prefixes = "kmgtp";
  double unit = 0;
  bool is_rate = false;
  for (const std::string& word : receipt.name(field).words) {
    const std::size_t prefix = k_prefixes.find(word[0]);
    const std::string_view stem = std::string_view(word).substr(prefix == std::string_view::npos ? 0 : 1);
    if (stem == "flop" || stem == "flops") {
      unit = prefix == std::string_view::npos ? 1 : std::pow(1e3, static_cast<double>(prefix + 1));
      // A bare "flops" is as often a count.
      is_rate |= stem == "flops" && unit > 1;
    } else if (receipt.name(word).is(k_reached_words)) {
      is_rate |= word.starts_with('s');
    } else {
      return 0;
    }
  }
  return is_rate && field.number() > 0 ? unit : 0;
}

/// The counts that people state for such a kernel: forwards, backwards or both, and half of each if it is
/// causal. Attention's backward pass is often counted with the scores computed again.
std::set<double> usual_counts(const tensor::Operations& operations) {
  const double forward = operations.forward;
  const double backward = operations.backward;
  std::set<double> counts{forward, backward, forward + backward};
  if (operations.masked && backward > 0) counts.insert({backward + forward / 2, backward + 1.5 * forward});
  for (const double count : std::set(counts)) counts.insert(operations.masked ? count / 2 : count);
  counts.erase(0);
  return counts;
}

void check_rate(Receipt& receipt, const std::vector<Value>& fields, Value rate, const Replayed& replayed) {
  const tensor::Operations& operations = *replayed.workload.operations;
  std::vector<Value> times;
  for (const Value field : fields) {
    const Statistic statistic = receipt.name(field).statistic;
    const bool is_typical =
        statistic == Statistic::none || statistic == Statistic::minimum || is_level(statistic);
    if (field.number() > 0 && is_typical && receipt.unit(field).dimension == Dimension::time)
      times.push_back(field);
  }
  if (times.empty()) return;
  std::ranges::stable_sort(times, std::greater(),
                           [&](Value time) { return receipt.name(time).statistic == Statistic::median; });
  const auto implied = [&](Value time) {
    return printed(rate) * printed(time) *
           Interval::exact(flops_unit(receipt, rate) * receipt.unit(time).scale);
  };
  const std::set<double> counts = usual_counts(operations);
  const auto is_implied = [&](double count) { return agrees(implied(times[0]), Interval::exact(count)); };
  if (std::ranges::any_of(counts, is_implied)) return receipt.ledger.verified(k_flops, rate);
  // A time may cover several calls, and a mask may leave a kernel any part of the work.
  const auto is_near = [&](Value time, double calls) {
    return implied(time).low <= k_count_margin * calls * *counts.rbegin() &&
           (operations.masked || k_count_margin * implied(time).high >= calls * *counts.begin());
  };
  const auto is_calls = [&](Value field) {
    return field.is_integer() && !receipt.name(field).is(k_extent_words) &&
           std::ranges::any_of(counts, [&](double count) { return is_implied(count * field.number()); });
  };
  if (std::ranges::any_of(times, [&](Value time) { return is_near(time, 1); }) ||
      std::ranges::any_of(fields, is_calls))
    return receipt.ledger.unverifiable(k_flops, rate, "it rests on another time or count than the block's");
  const double count = operations.forward + operations.backward;
  const double computed = rate.number() * count / implied(times[0]).value;
  receipt.ledger.refuted(
      k_flops, rate,
      {fmt::format("`{}` is stated as {}, but the block's {} operations in the time of `{}` give {}",
                   clip(rate.key(), 40), show(rate), show_number(count, 4), clip(times[0].key(), 40),
                   show_number(computed, 4)),
       scalar_of(rate),
       computed,
       {times[0], replayed.block}});
}

}  // namespace

void compare_with_timed(Receipt& receipt, Value owner, const std::vector<Replayed>& blocks) {
  std::vector<Value> own;
  add_fields(receipt, owner, own);
  // A setting of the whole receipt holds for each of its rows that does not state its own.
  std::vector<Value> fields = own;
  for (Value above = owner.parent(); above; above = above.parent()) add_fields(receipt, above, fields);

  const auto any_block = [&](bool Workload::* fact) {
    return std::ranges::any_of(blocks, [&](const Replayed& replayed) { return replayed.workload.*fact; });
  };
  const Value backward = field_named(fields, "backward");
  if ((backward.is_true() || any_block(&Workload::has_backward)) && !any_block(&Workload::claims_gradient)) {
    receipt.ledger.report(
        k_other_workload, backward.is_true() ? backward : blocks[0].block["claims"],
        {.message = "the run has a backward pass, but no claim of the block is about a gradient"});
  }

  std::vector<Mismatch> first;
  for (const Replayed& replayed : blocks) {
    std::vector<Mismatch> found;
    compare_sizes(receipt, fields, replayed.workload, found);
    const bool has_rate = found.empty() && blocks.size() == 1 && replayed.workload.operations &&
                          replayed.workload.operations->forward > 0;
    for (const Value field : own) {
      if (has_rate && flops_unit(receipt, field) > 0) check_rate(receipt, own, field, replayed);
    }
    compare_precision(receipt, fields, replayed, found);
    if (found.empty()) return;
    if (first.empty()) first = std::move(found);
  }
  Detail detail{first[0].message, scalar_of(first[0].at), {}, {blocks[0].block}};
  for (std::size_t i = 1; i < first.size(); ++i) detail.related.push_back(first[i].at);
  receipt.ledger.report(k_other_workload, first[0].at, std::move(detail));
}

}  // namespace benchaudit::replay
