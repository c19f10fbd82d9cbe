#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "report/changes.h"
#include "report/escape.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit {

std::optional<double> ResultChange::percent() const {
  if (!before || !after || *before == 0) return std::nullopt;
  return 100 * (*after - *before) / std::abs(*before);
}

namespace report {
namespace {

constexpr std::size_t k_longest_result_name = 90;
constexpr std::size_t k_most_differences_named = 3;

struct ListedResult {
  const ReceiptReport* receipt;
  const ResultChange* result;

  /// Half the rate is as bad as twice the time.
  double size() const {
    const double factor = result->after.value_or(0) / result->before.value_or(0);
    return factor > 0 && std::isfinite(factor) ? std::abs(std::log(factor)) : 0;
  }
};

/// To four digits, with a prefix or a larger unit in place of many zeros.
std::string amount_phrase(const ResultChange& result, std::optional<double> amount) {
  if (!amount) return {};
  struct Step {
    std::string_view suffix;
    double size;
  };
  using Steps = std::initializer_list<Step>;
  static const Steps k_times{{" s", 1}, {" ms", 1e-3}, {" us", 1e-6}, {" ns", 1e-9}};
  static const Steps k_prefixes{{"T", 1e12}, {"G", 1e9}, {"M", 1e6}};
  const double size = std::max(std::abs(result.before.value_or(0)), std::abs(result.after.value_or(0)));
  const auto digits = [](double number) { return show_number(number, std::abs(number) < 9999 ? 4 : 6); };
  const bool is_time = result.unit == "s";
  const std::string unit = result.unit.empty() ? "" : " " + result.unit;
  for (const auto& [suffix, step] : is_time ? k_times : k_prefixes) {
    if (size >= step || step == 1e-9)
      return digits(*amount / step) + std::string(suffix) + (is_time ? "" : unit);
  }
  return digits(*amount) + unit;
}

std::string test_phrase(const ResultChange& result) {
  if (!result.before || !result.after) return {};
  const bool has_counts = result.samples_before > 0 && result.samples_after > 0;
  const std::string counts =
      has_counts ? fmt::format(", n={}+{}", result.samples_before, result.samples_after) : "";
  if (result.p_value)
    return (*result.p_value < 0.001 ? "p<0.001" : fmt::format("p={:.3f}", *result.p_value)) + counts;
  switch (result.significance) {
    case Significance::too_few:
      return "too few" + counts;
    case Significance::insignificant:
      return "ranges overlap" + counts;
    case Significance::significant:
      return "ranges apart" + counts;
    case Significance::no_samples:
      break;
  }
  return "no samples";
}

std::vector<std::string> cells_of(const ResultChange& result) {
  const std::string name =
      result.case_name + (result.case_name.empty() || result.metric.empty() ? "" : ": ") + result.metric;
  const std::optional<double> percent = result.percent();
  return {std::string(word_for(result.trend)),
          clip(valid_utf8(name), k_longest_result_name),
          amount_phrase(result, result.before),
          amount_phrase(result, result.after),
          percent ? fmt::format("{:+.1f}%", *percent) : "",
          result.better == Better::unknown ? ""
          : result.better == Better::lower ? "lower"
                                           : "higher",
          test_phrase(result)};
}

/// Empty for a receipt that was edited under the same conditions, unless the table does not name it.
std::string remark_on(const ReceiptReport& receipt, bool is_named_in_table) {
  const ReceiptChange& change = *receipt.change;
  if (change.descent == Descent::deleted) return receipt.path + " is deleted.";
  if (change.descent == Descent::added)
    return is_named_in_table ? "" : receipt.path + " is new, and like no earlier receipt.";
  const bool is_beside = parent_path(change.base_path) == parent_path(receipt.root_path);
  const std::string_view base = is_beside ? file_name(change.base_path) : change.base_path;
  const std::string pair = change.descent == Descent::edited
                               ? receipt.path + " is compared with its version at the base"
                           : change.descent == Descent::renamed
                               ? fmt::format("{} replaces {}", receipt.path, base)
                               : fmt::format("{} is new, and is compared with {}", receipt.path, base);
  if (change.differences.empty())
    return change.descent == Descent::edited && is_named_in_table ? "" : pair + ".";
  std::vector<std::string> named = change.differences;
  if (named.size() > k_most_differences_named) {
    named.resize(k_most_differences_named);
    named.push_back(fmt::format("and {} more", change.differences.size() - k_most_differences_named));
  }
  return fmt::format("{}, but the numbers do not compare ({}).", pair, join(named, "; "));
}

std::string results_headline(const std::vector<ListedResult>& listed) {
  std::map<Trend, std::size_t> counts;
  for (const ListedResult& one : listed) ++counts[one.result->trend];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [trend, count] : counts) parts.push_back(fmt::format("{} {}", count, word_for(trend)));
  return counted(listed.size(), "result") + ": " + join(parts, ", ");
}

/// The folder that all the paths lie in, with its slash.
std::size_t shared_folder_length(const std::set<std::string_view>& paths) {
  const std::string_view first = *paths.begin();
  const auto shared = std::ranges::mismatch(first, *paths.rbegin()).in1 - first.begin();
  return first.substr(0, static_cast<std::size_t>(shared)).rfind('/') + 1;
}

}  // namespace

ChangeTable change_table(const Report& report, std::size_t most) {
  std::vector<ListedResult> listed;
  std::set<std::string_view> paths;
  for (const ReceiptReport& receipt : report.receipts) {
    if (!receipt.change || receipt.change->results.empty()) continue;
    paths.insert(receipt.path);
    for (const ResultChange& result : receipt.change->results) listed.push_back({&receipt, &result});
  }
  if (listed.empty()) return {};
  std::stable_sort(listed.begin(), listed.end(), [](const ListedResult& a, const ListedResult& b) {
    return std::pair(a.result->trend, b.size()) < std::pair(b.result->trend, a.size());
  });
  ChangeTable table{
      .headline = results_headline(listed),
      .columns =
          {{"Trend"}, {"Result"}, {"Before", true}, {"After", true}, {"Change", true}, {"Better"}, {"Test"}},
      .left_out = listed.size() - std::min(listed.size(), most)};
  const bool names_receipts = paths.size() > 1;
  if (names_receipts) table.columns.push_back({"Receipt"});
  const std::size_t folder = shared_folder_length(paths);
  for (const auto& [receipt, result] : listed) {
    if (paths.erase(receipt->path) > 0 && table.remarks.size() < most) {
      if (std::string remark = remark_on(*receipt, names_receipts); !remark.empty())
        table.remarks.push_back(std::move(remark));
    }
    if (table.rows.size() == most) continue;
    table.rows.push_back({result->trend, cells_of(*result)});
    if (names_receipts) table.rows.back().cells.push_back(receipt->path.substr(folder));
  }
  return table;
}

}  // namespace report
}  // namespace benchaudit
