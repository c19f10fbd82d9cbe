// count/label: a count of the rows of one kind against those rows.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "checks/count/labelled_rows.h"
#include "checks/count/parts.h"
#include "claims/cases.h"
#include "util/text.h"

namespace benchaudit::count {
namespace {

const BuiltinRule k_label({
    .id = "count/label",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A count is not the number of rows that have its label",
    .explanation =
        "A count whose key is a label or a flag of the rows beside it is compared with them: "
        "`\"wins\": 3` with the rows whose `outcome` is `\"win\"`, `\"num_correct\": 7` with those "
        "whose `correct` is true, and `\"easy\": {\"total\": 5}` with those whose `level` is "
        "`\"easy\"`. Where several counts miss, they are taken to be of something else.",
    .remedy = "Compute the count from the rows when the receipt is written.",
});

const WordList k_negations("count.negations");

constexpr std::size_t k_most_flags = 16;
constexpr std::size_t k_longest_row_label = 40;

/// A count, and the rows that its keys ask for.
struct RowCount {
  Value count;
  const Table* table;
  Value group;           ///< A cell with the label that the count's object stands for, if any.
  Value kind;            ///< A cell with the label or the flag that the count's key names, if any.
  bool negated = false;  ///< The rows in which the flag is false.
  std::size_t rows = 0;

  double gap() const { return std::abs(count.number() - static_cast<double>(rows)); }
};

/// Reads the keys of counts against one table. Values only choose among the readings that the names allow, so
/// a wrong count cannot unbind itself.
class CountReader {
 public:
  CountReader(const Receipt& receipt, const Table& table) : receipt_(receipt), table_(table), rows_(table) {
    for (const Column& column : table.columns) {
      if (column.kind == Kind::boolean && column.path.size() <= 2 && flags_.size() < k_most_flags)
        flags_.push_back(&column);
    }
  }

  std::optional<RowCount> closest_reading(Value count) const {
    if (flags_.empty() && rows_.columns().empty()) return std::nullopt;
    const LabelledRows::Label& group = rows_.group_of(count.parent());
    const RowCount start{count, &table_, group.cell};
    const Stems words = words_of(receipt_.name(count));
    std::optional<RowCount> best;
    const auto offer = [&](RowCount reading, FunctionRef<bool(std::uint32_t)> counts_row) {
      reading.rows =
          static_cast<std::size_t>(std::count_if(group.rows.begin(), group.rows.end(), counts_row));
      if (!best || reading.gap() < best->gap()) best = reading;
    };
    if (words.empty() && group.cell) offer(start, [](std::uint32_t) { return true; });
    // `valid` counts the flag `valid`, if there is one, and not `validated`.
    const auto is_namesake = [&](const Column* flag) {
      return words_of(receipt_.name(flag->path.back())) == words;
    };
    const bool has_namesake = std::any_of(flags_.begin(), flags_.end(), is_namesake);
    for (const Column* flag : flags_) {
      if (has_namesake && !is_namesake(flag)) continue;
      const std::optional<bool> wanted = wanted_flag(count, words, *flag);
      if (!wanted) continue;
      RowCount reading = start;
      reading.negated = !*wanted;
      for (std::size_t row = 0; !reading.kind; ++row) reading.kind = table_.cell(*flag, row);
      offer(reading, [&](std::uint32_t row) {
        return *wanted ? table_.cell(*flag, row).is_true() : table_.cell(*flag, row).is_false();
      });
    }
    for (const auto& [column, labels] : rows_.columns()) {
      for (const LabelledRows::Label& label : labels) {
        if (&label == &group || !names_label(count, words, label.cell)) continue;
        RowCount reading = start;
        reading.kind = label.cell;
        offer(reading, [&](std::uint32_t row) {
          return std::binary_search(label.rows.begin(), label.rows.end(), row);
        });
      }
    }
    return best;
  }

 private:
  Stems words_of(const Name& name) const { return telling_words(receipt_, name, table_); }

  /// `rust_wins` names the label of `"winner": "rust"`.
  bool names_label(Value count, const Stems& words, Value cell) const {
    if (cell.text().size() > k_longest_row_label) return false;
    const Name& label = receipt_.name(cell.text());
    if (label.words == receipt_.name(count).words) return true;
    const Stems own(label.subject.begin(), label.subject.end());
    return !own.empty() && all_among(own, words) && all_among(words, own, words_of(receipt_.name(cell)));
  }

  /// The value of the flag in the rows that are counted, if the count's key names the flag.
  std::optional<bool> wanted_flag(Value count, Stems words, const Column& flag) const {
    const Stems own = words_of(receipt_.name(flag.path.back()));
    const Stems outer = flag.path.size() > 1 ? words_of(receipt_.name(flag.path.front())) : Stems();
    bool wanted = std::erase_if(words, [&](std::string_view word) {
                    return receipt_.name(word).is(k_negations) && !all_among({word}, own);
                  }) == 0;
    for (std::string_view& word : words) {
      const bool prefixed = word.starts_with("in") || word.starts_with("un");
      if (!prefixed || all_among({word}, own) || !all_among({word.substr(2)}, own)) continue;
      word.remove_prefix(2);
      wanted = !wanted;
    }
    // In `"cached": {"correct": 3}` the object's key may be part of the flag's name.
    const bool named = !words.empty() && !own.empty() && all_among(words, own, outer) &&
                       all_among(own, words, words_of(receipt_.name(count.parent())));
    return named ? std::optional(wanted) : std::nullopt;
  }

  const Receipt& receipt_;
  const Table& table_;
  LabelledRows rows_;
  std::vector<const Column*> flags_;
};

/// The counts that are bound to tables with one key.
struct Family {
  std::vector<RowCount> members;
  std::size_t fits = 0;  ///< Zeros apart, which fit by chance.
  std::size_t misses = 0;

  bool shows_wrong(const RowCount& member) const {
    if (fits >= 2 * misses) return true;
    // Alone, a count that is far off is more likely of a larger set, of which the rows are examples.
    return misses == 1 && member.gap() <= std::max(1.0, static_cast<double>(member.table->rows.size()) / 10);
  }
};

/// The rows that ended in an error may be counted apart from the `incorrect` ones.
bool is_short_by_another_count(const RowCount& miss) {
  return miss.negated && Fields(miss.count.parent()).find([&](Value other) {
    return other != miss.count && other.number() + miss.count.number() == static_cast<double>(miss.rows);
  });
}

void report_miscount(Receipt& receipt, const RowCount& miss) {
  std::vector<std::string> conditions;
  for (const Value cell : {miss.group, miss.kind}) {
    if (!cell) continue;
    const std::string value = cell.is_string() ? show(cell) : miss.negated ? "false" : "true";
    conditions.push_back(fmt::format("`{}` {}", clip(cell.key(), 60), value));
  }
  const Value rows = miss.table->container;
  receipt.ledger.refuted(
      k_label, miss.count,
      {.message = fmt::format("`{}` is {}, but {} of the {} in {} {} {}", clip(miss.count.key(), 60),
                              show(miss.count), miss.rows, counted(miss.table->rows.size(), "row"),
                              rows.pointer(), miss.rows == 1 ? "has" : "have", join(conditions, " and ")),
       .stated = miss.count.number(),
       .computed = static_cast<double>(miss.rows),
       .related = {rows}});
}

}  // namespace

void check_labels(Receipt& receipt) {
  std::map<KeyId, Family> families;
  each_summarised_table(
      receipt, [&](Value number) { return is_count(receipt, number); },
      [&](const Table& table, const std::vector<Value>& counts) {
        const CountReader reader(receipt, table);
        for (const Value count : counts) {
          const std::optional<RowCount> reading = reader.closest_reading(count);
          if (!reading) continue;
          Family& family = families[table.container.key_id()];
          family.fits += reading->gap() == 0 && count.number() > 0 ? 1 : 0;
          family.misses += reading->gap() > 0 ? 1 : 0;
          family.members.push_back(*reading);
        }
      });
  for (const auto& [key, family] : families) {
    for (const RowCount& member : family.members) {
      if (member.gap() == 0 && family.fits >= family.misses) receipt.ledger.verified(k_label, member.count);
    }
  }
  for (const auto& [key, family] : families) {
    for (const RowCount& member : family.members) {
      if (member.gap() > 0 && !receipt.ledger.has_claim(member.count) && family.shows_wrong(member) &&
          !is_short_by_another_count(member))
        report_miscount(receipt, member);
    }
  }
}

}  // namespace benchaudit::count
