// A receipt's `change` in the JSON report, written and read back.
#include <algorithm>
#include <array>

#include "report/changes.h"
#include "report/json_reader.h"
#include "report/json_writer.h"

namespace benchaudit::report {
namespace {

// In the order of their enumerators.
constexpr auto k_descent_words =
    std::to_array<std::string_view>({"edited", "renamed", "follows", "added", "deleted"});
constexpr auto k_better_words = std::to_array<std::string_view>({"unknown", "lower", "higher"});
constexpr auto k_trend_words =
    std::to_array<std::string_view>({"regressed", "removed", "worse", "changed", "better", "added", "same"});
constexpr auto k_significance_words =
    std::to_array<std::string_view>({"no_samples", "too_few", "insignificant", "significant"});

std::string_view word_among(const auto& words, auto enumerator) {
  return words.at(static_cast<std::size_t>(enumerator));
}

template <typename Enum>
Enum read_enumerator(const JsonObject& json, std::string_view key, const auto& words) {
  const auto word = std::ranges::find(words, json.string(key));
  if (word == words.end()) JsonObject::reject(key);
  return static_cast<Enum>(word - words.begin());
}

std::optional<double> read_optional_number(const JsonObject& json, std::string_view key) {
  if (!json.has(key)) return std::nullopt;
  const Scalar value = json.scalar(key);
  if (!std::holds_alternative<double>(value)) JsonObject::reject(key);
  return std::get<double>(value);
}

}  // namespace

std::string_view word_for(Trend trend) {
  return word_among(k_trend_words, trend);
}

void write_json_change(JsonWriter& json, const ReceiptChange& change) {
  const auto optional_number = [&](std::string_view key, std::optional<double> number) {
    if (number) json.key(key).number(*number);
  };
  json.key("descent").string(word_among(k_descent_words, change.descent));
  json.path_member("base_path", change.base_path);
  json.key("differences").strings(change.differences);
  json.key("results").objects(change.results, [&](const ResultChange& result) {
    json.key("case").string(result.case_name);
    json.key("metric").string(result.metric);
    json.key("unit").string(result.unit);
    json.key("pointer").string(result.pointer);
    optional_number("before", result.before);
    optional_number("after", result.after);
    optional_number("percent", result.percent());
    json.key("better").string(word_among(k_better_words, result.better));
    json.key("trend").string(word_for(result.trend));
    json.key("significance").string(word_among(k_significance_words, result.significance));
    optional_number("p_value", result.p_value);
    json.key("samples_before").integer(result.samples_before);
    json.key("samples_after").integer(result.samples_after);
  });
}

ReceiptChange read_json_change(const JsonObject& json) {
  ReceiptChange change{.descent = read_enumerator<Descent>(json, "descent", k_descent_words),
                       .base_path = json.path("base_path"),
                       .differences = json.strings("differences")};
  json.objects("results", [&](const JsonObject& result) {
    change.results.push_back(
        {.case_name = result.string("case"),
         .metric = result.string("metric"),
         .unit = result.string("unit"),
         .pointer = result.string("pointer"),
         .before = read_optional_number(result, "before"),
         .after = read_optional_number(result, "after"),
         .better = read_enumerator<Better>(result, "better", k_better_words),
         .trend = read_enumerator<Trend>(result, "trend", k_trend_words),
         .significance = read_enumerator<Significance>(result, "significance", k_significance_words),
         .p_value = read_optional_number(result, "p_value"),
         .samples_before = result.count("samples_before"),
         .samples_after = result.count("samples_after")});
  });
  return change;
}

}  // namespace benchaudit::report
