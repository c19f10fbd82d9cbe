#include "checks/stats/record.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "claims/node_index.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

const WordList k_unit_field_words("stats.unit_field");

class Recorder {
 public:
  Recorder(Receipt& receipt, const Declarations& declarations)
      : receipt_(receipt),
        facts_(receipt.facts),
        declarations_(declarations),
        by_first_value_(receipt.document) {
    for (const Value field : receipt.members([](const Name& name) { return name.is(k_unit_field_words); })) {
      if (field.is_string() && field.text().size() < 32)
        stated_units_.emplace(field.parent().id(), receipt.name(field.text()).unit);
    }
    for (std::size_t s = 0; s < facts_.series.size(); ++s) {
      if (!facts_.series[s].values.empty()) by_first_value_.add(facts_.series[s].values.front(), s);
    }
  }

  void record_block(const Block& block, Option* option, const Bounds* bounds) {
    const bool bound = option != nullptr && !option->samples.values().empty() &&
                       option->candidate.file.empty() &&
                       (option->hits() > 0 || option->candidate.confidence == Confidence::certain);
    if (block.is_limit && !bound) return;
    const bool claims =
        std::any_of(block.claims.begin(), block.claims.end(), [](const Stated& s) { return !s.tentative; });
    if (!claims &&
        !(bound && option->hits() > 0 && receipt_.name(option->candidate.container).has(k_sample_words)))
      return;
    Summary summary = summarise(block);
    if (bounds != nullptr) {
      summary.low = bounds->low;
      summary.high = bounds->high;
    }
    if (bound) {
      summary.series = add_series(*option, summary);
      add_bindings(block, *option, *summary.series);
    }
    if (claims) facts_.summaries.push_back(summary);
  }

  void record_other_lists() {
    for (const Value list : receipt_.members(
             [](const Name& name) { return name.has(k_sample_words) && !name.has(k_warmup_words); })) {
      if (!list.at(0).is_number() || by_first_value_.find(list.at(0)) ||
          shortened_lists_.contains(list.id()) || !is_number_list(receipt_, list))
        continue;
      Series series{.container = list, .unit = unit_of(list)};
      series.is_time = series.unit.dimension == Dimension::time || receipt_.is_time(list);
      const auto& words = receipt_.name(list).words;
      const bool says_samples = std::any_of(
          words.begin(), words.end(), [](const std::string& word) { return word.starts_with("sample"); });
      if (!series.is_time && !says_samples) continue;
      append_numbers(list, series.values);
      facts_.series.push_back(std::move(series));
    }
  }

 private:
  Unit unit_of(Value value) const {
    const Unit own = receipt_.unit(value);
    if (own.dimension != Dimension::none || stated_units_.empty()) return own;
    for (const Value object : {value.parent(), value.parent().parent()}) {
      if (const auto stated = stated_units_.find(object.id()); stated != stated_units_.end())
        return stated->second;
    }
    return own;
  }

  Summary summarise(const Block& block) const {
    const Value first = block.first().value;
    Summary summary{.owner = block.owner,
                    .unit = block.unit.dimension != Dimension::none ? block.unit : unit_of(first)};
    summary.is_time = summary.unit.dimension == Dimension::time || receipt_.is_time(first);

    for (const Stated& stated : block.claims) {
      if (stated.tentative || (stated.unit != block.unit && stated.unit.dimension != Dimension::none))
        continue;
      if (stated.statistic == Statistic::mean) summary.mean = stated.value;
      if (stated.statistic == Statistic::median) summary.median = stated.value;
      if (stated.statistic == Statistic::minimum) summary.minimum = stated.value;
      if (stated.statistic == Statistic::maximum) summary.maximum = stated.value;
      if (stated.statistic == Statistic::deviation) summary.deviation = stated.value;
    }
    for (const Declared& declared : declarations_.around(block.owner)) {
      // `n` is a count only among bare statistics; beside other fields it is as often the size of the
      // problem.
      const bool among_statistics = declared.level == 0 && block.owner.size() <= block.claims.size() + 3;
      if (declared.role == Declared::Role::repetitions ||
          (declared.role == Declared::Role::maybe_repetitions && among_statistics && !summary.count)) {
        summary.count = declared.value;
        break;
      }
    }
    return summary;
  }

  std::size_t add_series(Option& option, const Summary& summary) {
    const Candidate& candidate = option.candidate;
    const std::vector<Value>& values = option.samples.values();
    if (const std::size_t known = by_first_value_.add(values.front(), facts_.series.size());
        known < facts_.series.size()) {
      if (facts_.series[known].values == values) return known;
      const auto [first, last] = later_series_.equal_range(known);
      for (auto later = first; later != last; ++later) {
        if (facts_.series[later->second].values == values) return later->second;
      }
      later_series_.emplace(known, facts_.series.size());
    }
    Series series{.container = candidate.container, .unit = candidate.unit, .skipped = option.skipped};
    if (series.unit.dimension == Dimension::none && option.factor == 1) series.unit = summary.unit;
    series.is_time =
        series.unit.dimension == Dimension::time ||
        (series.unit.dimension == Dimension::none && (summary.is_time || receipt_.is_time(values.front())));

    if (candidate.index != nullptr) describe_rows(candidate, series);
    if (option.variation != Variation::plain) shortened_lists_.insert(candidate.container.id());
    series.values = option.samples.release();
    facts_.series.push_back(std::move(series));
    return facts_.series.size() - 1;
  }

  void describe_rows(const Candidate& candidate, Series& series) const {
    const Table& table = candidate.index->table();
    const std::vector<std::uint32_t>& rows = *candidate.selection.rows;
    for (const KeyId key : candidate.column->path) series.field.emplace_back(receipt_.document.key(key));
    for (const std::size_t c : candidate.selection.columns)
      series.filters.push_back({table.label(table.columns[c]), table.cell(table.columns[c], rows.front())});
    for (std::size_t i = 0; i < rows.size() && candidate.index->warmup_mark(rows[i]); ++i) ++series.skipped;
  }

  void add_bindings(const Block& block, const Option& option, std::size_t series) {
    for (std::size_t c = 0; c < block.claims.size(); ++c) {
      const Stated& stated = block.claims[c];
      if (!receipt_.ledger.has_claim(stated.value, ClaimStatus::verified) || !option.matches[c]) continue;
      std::string_view method = method_name(stated.statistic, option.matches[c].method);
      double scale = option.scale(block, stated);
      if (stated.statistic == Statistic::cv) {
        scale = option.matches[c].method < 2 ? 1 : 100;
        method = method_name(stated.statistic, option.matches[c].method % 2);
      }
      facts_.bindings.push_back({stated.value, series, stated.statistic, stated.fraction, method, scale});
    }
  }

  Receipt& receipt_;
  Facts& facts_;
  const Declarations& declarations_;
  std::unordered_map<NodeId, Unit> stated_units_;
  NodeIndex by_first_value_;
  std::unordered_multimap<std::size_t, std::size_t> later_series_;  ///< Others that start as that one does.
  std::unordered_set<NodeId> shortened_lists_;
};

}  // namespace

void record_facts(Receipt& receipt, std::vector<Block>& blocks, Bindings& bindings,
                  const std::unordered_map<std::size_t, Bounds>& intervals,
                  const Declarations& declarations) {
  Recorder recorder(receipt, declarations);
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const auto bounds = intervals.find(b);
    recorder.record_block(blocks[b], bindings.chosen(b),
                          bounds != intervals.end() ? &bounds->second : nullptr);
    // Holding these beside the facts that replace them would be the peak of an audit's memory.
    bindings.release(b);
    blocks[b].claims = std::vector<Stated>();
  }
  recorder.record_other_lists();
}

}  // namespace benchaudit::stats
