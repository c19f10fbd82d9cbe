// What a measured quantity is: one piece of work timed again and again, the latencies of many requests, or
// something else. The noise rules need positive evidence of the first.
#include <algorithm>
#include <cmath>

#include "checks/suspicious/measured.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/phrases.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

constexpr std::size_t k_fewest_axis_points = 8;
constexpr std::size_t k_longest_tuple = 4;
/// Fewer whole numbers under a bare key are as likely a shape or a reference to something.
constexpr double k_fewest_of_whole_times = 3;
/// Fewer latencies than this are repetitions of a call, whatever is stated of them.
constexpr double k_fewest_of_distribution = 10;
constexpr double k_far_tail = 0.99;

/// The time axis of a trace only rises, and covers far more than noise would.
bool is_axis(const Receipt& receipt, const Measured& measured) {
  const std::vector<double>& samples = measured.samples;
  const bool counts_from_zero = measured.minimum == 0 && measured.maximum == measured.count - 1;
  if ((samples.size() < k_fewest_axis_points && !counts_from_zero) ||
      measured.maximum < 5 * measured.minimum ||
      std::adjacent_find(samples.begin(), samples.end(), std::greater_equal<>()) != samples.end())
    return false;
  const Value first = measured.series->values[0];
  const Name& key = receipt.name(first.key_id() == k_no_key ? first.parent() : first);
  return (counts_from_zero || !key.has(words::k_repetitions)) && measured.mean < 1.5 * measured.median;
}

/// `[[4.1, 0.2, 4.3], [4.0, 0.2, 4.2]]` holds three measures of each repetition.
bool holds_tuples(const Series& series) {
  const Value inner = series.values[0].parent();
  return inner.is_array() && inner != series.values.back().parent() && inner.size() > 1 &&
         inner.size() <= k_longest_tuple && series.values.size() > 1 && series.values[1].parent() == inner;
}

enum class Rows { repetitions, requests, unlike };

/// What the work computed, as opposed to what it cost. One piece of work gives the same each time.
bool is_output(const Receipt& receipt, Value field) {
  const Name& key = receipt.name(field);
  return field.is_number() && !field.is_integer() && key.unit.dimension == Dimension::none &&
         !receipt.is_time(field) && !key.has(words::k_ratio) && !key.has(words::k_load);
}

/// What tells the rows of two samples apart.
Rows compare_rows(const Receipt& receipt, Value first, Value second) {
  bool numbered = false;
  bool identified = false;
  bool have_own_outputs = false;
  for (const Value field : Fields(first)) {
    const Value other = second.member(field.key_id());
    have_own_outputs |= is_output(receipt, field) && other.is_number() && other.number() != field.number();
    if (!(field.is_string() || field.is_integer()) || !other || same_content(field, other)) continue;
    const Name& key = receipt.name(field);
    if (is_repetition_key(key)) {
      numbered = true;
    } else if (!key.words.empty() && key.words.back() == "id") {
      identified = true;
    } else if (field.is_string() ? has_word(key.words, "word.label") || key.has(words::k_workload)
                                 : has_word(key.words, "word.work") || key.is(words::k_arm_setting)) {
      return Rows::unlike;
    }
  }
  if (identified || (have_own_outputs && !numbered)) return Rows::requests;
  const bool listed =
      under_key(receipt, first, 2, [](const Name& key) { return has_word(key.words, "word.repetition"); });
  return numbered || listed || case_name(receipt, first) ? Rows::repetitions : Rows::unlike;
}

/// A model that is asked the same again takes other turns and answers at another length, so that each time is
/// of other work. The counts stand in each row, or in a block of it such as `usage`.
bool differ_in_effort(const Receipt& receipt, const Series& series) {
  constexpr double k_other_work = 1.25;
  const Value first = enclosing_item(series.values[0]);
  const auto varies = [&](Value count) {
    if (!count.is_integer() || !receipt.name(count).is(words::k_effort)) return false;
    double least = count.number();
    double most = least;
    for (const Value sample : series.values) {
      const Value row = enclosing_item(sample);
      const Value block = count.parent() == first ? row : row.member(count.parent().key_id());
      least = std::fmin(least, block.member(count.key_id()).number());
      most = std::fmax(most, block.member(count.key_id()).number());
    }
    return most > k_other_work * least;
  };
  return static_cast<bool>(
      Fields(first).find([&](Value field) { return varies(field) || Fields(field).find(varies); }));
}

/// `time_mean` beside `loss_mean`: the repetitions are averaged away, and the lists run along the steps.
bool is_curve(const Receipt& receipt, Value times) {
  const auto holds_means = [&](Value list) {
    const Name& key = receipt.name(list);
    return list.is_array() && key.statistic == Statistic::mean && !has_word(key.words, "word.repetition");
  };
  return holds_means(times) && Fields(times.parent()).find([&](Value list) {
    return holds_means(list) && receipt.name(list).unit.dimension == Dimension::none &&
           !receipt.is_time(list.at(0));
  });
}

/// Times beside a list of rising sizes are each of another size, and a pair among gates is the range allowed.
bool is_sweep_or_range(const Receipt& receipt, Value times) {
  constexpr double k_least_timestamp = 1e9;
  // Each stage of a run may have a sweep of its own, so that both are lists of lists.
  const Value named = times.parent().is_array() ? times.parent() : times;
  const auto is_setting = [&](Value field) {
    const Value list = named == times ? field : field.at(times.index());
    if (!list.is_array() || list == times || list.size() != times.size() || !list.at(0).is_integer())
      return false;
    const Name& key = receipt.name(field);
    if (key.unit.dimension == Dimension::time || has_word(key.words, "word.repetition")) return false;
    double last = -1;
    for (const Value step : list) {
      if (!step.is_integer() || step.number() <= last) return false;
      last = step.number();
    }
    // 1, 2, 3 only numbers the samples.
    return last > static_cast<double>(list.size()) && last < k_least_timestamp;
  };
  return times.size() == 2 ? has_word(receipt.name(times.parent()).words, "word.gates")
                           : static_cast<bool>(Fields(named.parent()).find(is_setting));
}

Rows rows_of(const Receipt& receipt, const Series& series) {
  if (holds_tuples(series)) return Rows::unlike;
  if (series.values.size() < 2) return series.is_selection ? Rows::unlike : Rows::repetitions;
  if (series.values[0].parent() == series.container && series.container.is_array())
    return is_sweep_or_range(receipt, series.container) || is_curve(receipt, series.container)
               ? Rows::unlike
               : Rows::repetitions;
  if (series.container.is_object()) return Rows::unlike;
  const Value first = enclosing_item(series.values.front());
  const Value last = enclosing_item(series.values.back());
  const Rows rows = first == last ? Rows::repetitions : compare_rows(receipt, first, last);
  // A rate has divided the effort out.
  return rows == Rows::repetitions && series.is_time && differ_in_effort(receipt, series) ? Rows::requests
                                                                                          : rows;
}

/// A 99th percentile is of many calls or of rare events, unless a handful of runs is all that there is.
bool shows_far_tail(const Receipt& receipt, const Measured& measured, Value owner) {
  const auto is_tail = [&](Value field) {
    const Name& key = receipt.name(field);
    // Of a few samples, it is the maximum.
    return key.statistic == Statistic::percentile && key.fraction >= k_far_tail &&
           (measured.count > 0 || field.number() != measured.maximum);
  };
  const auto counts_calls = [&](Value field) { return receipt.name(field).has(words::k_inner_count); };
  const bool is_handful = measured.count > 2 && measured.count < k_fewest_of_distribution;
  return Fields(owner).find(is_tail) && (!is_handful || Fields(owner).find(counts_calls));
}

/// A profiler sums up all calls of a function, whatever their arguments, and gives its share of the time.
bool is_row_of_profile(const Receipt& receipt, Value row) {
  return static_cast<bool>(Fields(row).find([&](Value field) {
    const Name& key = receipt.name(field);
    return field.is_number() && key.is(words::k_profiled);
  }));
}

/// Latencies that are reported as percentiles, or beside a number of requests: their spread is the result.
bool is_distribution(const Receipt& receipt, const Measured& measured, Value sample) {
  // A profiler's spans and the `per_sample` figures of an evaluation are each of other work.
  const auto is_of_items = [](const Name& key) {
    return key.has(words::k_distribution) || key.starts_with(words::k_per_item);
  };
  if (under_key(receipt, sample, 2, is_of_items) ||
      is_phrase(file_name(parent_path(receipt.path)), "word.profiler"))
    return true;
  const Value owner = measured.summary != nullptr ? measured.summary->owner : measured.at.parent();
  const auto is_percentile = [&](Value field) {
    const Name& key = receipt.name(field);
    return key.statistic == Statistic::percentile || std::ranges::count(key.words, "p50") > 0;
  };
  const auto counts_requests = [&](Value field) {
    const Name& key = receipt.name(field);
    return field.is_integer() && std::ranges::any_of(key.words, [&](const std::string& word) {
             return (word.ends_with('s') || key.words.back() == "count") &&
                    receipt.name(word).is(words::k_distribution);
           });
  };
  if (measured.series == nullptr &&
      (is_row_of_profile(receipt, owner) || Fields(owner).find(counts_requests) ||
       Fields(owner.parent()).find(counts_requests)))
    return true;
  const bool has_tail = measured.series == nullptr && shows_far_tail(receipt, measured, owner);
  if (has_tail && std::isnan(measured.deviation)) return true;
  return (has_tail || !(measured.count < k_fewest_of_distribution)) && Fields(owner).find(is_percentile) &&
         under_key(receipt, sample, 3, [](const Name& key) { return has_word(key.words, "word.latency"); });
}

bool is_timing(const Receipt& receipt, const Measured& measured, Value sample) {
  Value named = sample;
  while (named.parent().is_array()) named = named.parent();
  const Name& key = receipt.name(named);
  const Name& block = receipt.name(named.parent());
  if (key.has(words::k_incidental) || block.is(words::k_incidental) ||
      (key.subject.empty() && block.has(words::k_incidental)))
    return false;
  // As in `second_half_mean` and `time_score`.
  if (key.words.size() > 1 && (key.words[0] == "second" || key.words.back() == "score")) return false;
  if (measured.is_time) return measured.series == nullptr || !is_axis(receipt, measured);
  // A list that is only called `samples` holds times unless its row names a metric, but a bare `mean` may be
  // that of anything.
  const auto names_metric = [&](Value field) {
    return field.is_string() && has_word(receipt.name(field).words, "word.metric");
  };
  if (const Value metric = Fields(named.parent()).find(names_metric);
      metric && receipt.name("value " + std::string(metric.text())).unit.dimension != Dimension::time)
    return false;
  const bool counts_things = sample.is_integer() && (measured.minimum == measured.maximum ||
                                                     measured.count < k_fewest_of_whole_times);
  return measured.series != nullptr && measured.unit.dimension == Dimension::none && key.subject.empty() &&
         has_word(key.words, "word.repetition") && key.statistic == Statistic::none && !counts_things &&
         !under_key(receipt, sample, 2, [](const Name& above) { return above.has(words::k_not_timing); });
}

}  // namespace

bool is_repetition_key(const Name& key) {
  return !key.words.empty() && std::ranges::all_of(key.words, [](const std::string& word) {
    return is_phrase(word, "word.repetition") || is_phrase(word, "word.numbering");
  }) && has_word(key.words, "word.repetition");
}

bool is_cold(const Receipt& receipt, Value timing) {
  return under_key(receipt, timing, 1, [](const Name& key) { return has_word(key.words, "word.cold"); });
}

void classify(const Receipt& receipt, Measured& measured) {
  const bool has_values = measured.series != nullptr && !measured.series->values.empty();
  const Value sample = has_values ? measured.series->values[0] : measured.at;
  measured.is_time = is_timing(receipt, measured, sample);
  if ((!measured.is_time && measured.unit.dimension != Dimension::rate) || measured.minimum < 0) return;
  const Rows rows = has_values ? rows_of(receipt, *measured.series) : Rows::repetitions;
  if (rows == Rows::unlike) return;
  measured.is_distribution = rows == Rows::requests || is_distribution(receipt, measured, sample);
  measured.is_repeated = !measured.is_distribution;
}

}  // namespace benchaudit::suspicious
