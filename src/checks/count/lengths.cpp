// count/length: a number of things against the list of those things.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "checks/count/parts.h"
#include "checks/stats/words.h"
#include "claims/cases.h"
#include "util/text.h"

namespace benchaudit::count {
namespace {

const BuiltinRule k_length({
    .id = "count/length",
    .severity = Severity::error,
    .effect = Verdict::incomplete,
    .summary = "A count is not the length of the list that it counts",
    .explanation =
        "`{\"case_count\": 3, \"cases\": [\"a\", \"b\"]}` has lost a case. A list that is marked as cut "
        "short, or that stops at a round length far below its count, is taken for an excerpt.",
    .remedy = "Write the count from the list itself, or mark the list as truncated.",
});

const WordList k_shortened_words("count.shortened");
const WordList k_repeat_words("count.repetitions");
const WordList k_row_list_words("count.row_lists");
const WordList k_summary_words("count.summaries");

constexpr std::size_t k_most_neighbours = 128;

struct Pairing {
  Value count;
  Value list;
  bool named = false;  ///< The count says that it is one, and names the list.
  bool loose = false;  ///< At most a word of the list or of its rows ties the two together.
};

std::vector<std::string_view> counted_thing(const Receipt& receipt, const Name& name) {
  std::vector<std::string_view> words;
  for (const std::string& word : name.subject) {
    if (!receipt.name(word).is(k_number_of_words)) words.emplace_back(word);
  }
  return words;
}

class LengthChecker {
 public:
  explicit LengthChecker(Receipt& receipt) : receipt_(receipt), cut_(objects_with_cut_lists(receipt)) {}

  void check() {
    const Document& document = receipt_.document;
    std::multimap<std::vector<std::string_view>, KeyId> lists;
    for (KeyId key = 1; key < document.key_count(); ++key) {
      const auto members = document.members(key);
      const Name& name = receipt_.name(key);
      const auto is_container = [&](NodeId id) { return document.value(id).is_container(); };
      if (!name.words.empty() && name.words.back().ends_with('s') && !members.empty() &&
          (is_container(members.front()) || is_container(members.back()))) {
        lists.emplace(std::vector<std::string_view>(name.subject.begin(), name.subject.end()), key);
      }
    }
    for (KeyId key = 1; key < document.key_count(); ++key) pair_key(key, lists);
  }

 private:
  void pair_key(KeyId key, const std::multimap<std::vector<std::string_view>, KeyId>& lists) {
    const Name& name = receipt_.name(key);
    const bool says_count = name.starts_with(k_number_of_words) || name.ends_with(k_number_of_words);
    const bool plain = is_plain_or_sum(name.statistic);
    if (!plain || name.words.empty() || name.unit.dimension != Dimension::none ||
        name.has(k_not_succeeded_words) || (!says_count && !name.words.back().ends_with('s')))
      return;
    const std::vector<std::string_view> thing = counted_thing(receipt_, name);
    std::vector<Pairing> pairings;
    for (const NodeId id : receipt_.document.members(key)) {
      const Value count = receipt_.document.value(id);
      if (!count.is_integer() || receipt_.ledger.has_claim(count)) continue;
      Pairing pairing{count};
      auto [list, last] = thing.empty() ? std::pair(lists.end(), lists.end()) : lists.equal_range(thing);
      for (int tried = 0; list != last && !pairing.list && tried < 8; ++list, ++tried)
        pairing.list = find_list(count, list->second);
      pairing.named = pairing.list && says_count && !name.has(k_repeat_words) && !name.has(k_setting_words);
      if (!pairing.list && name.is(k_number_of_words) && name.words.front().size() > 1)
        pairing.list = only_row_list(count);
      if (!pairing.list && says_count && thing.size() == 1 &&
          receipt_.name(thing.front()).is(k_row_list_words))
        pairing.list = only_row_list(count);
      if (!pairing.list) pairing = {count, list_of_like_things(count, thing), false, true};
      // `total_tokens` beside a list of numbers is their sum.
      const bool adds_up = name.statistic == Statistic::sum && pairing.list.at(0).is_number() &&
                           pairing.count.number() >= 2.0 * static_cast<double>(pairing.list.size());
      if (pairing.list && !adds_up) pairings.push_back(pairing);
    }
    judge(pairings);
  }

  /// The objects in which the list of a count may be: its own, and the one that its summary block is in.
  std::array<Value, 2> scopes(Value count) const {
    const Value own = count.parent();
    const Value above = receipt_.name(own).ends_with(k_summary_words) ? own.parent() : Value();
    return {own.size() <= k_most_neighbours ? own : Value(),
            above.size() <= k_most_neighbours ? above : Value()};
  }

  Value find_list(Value count, KeyId key) const {
    for (const Value scope : scopes(count)) {
      const Value list = scope.member(key);
      if (list.is_array() || (list.is_object() && is_table(list))) return list;
    }
    return {};
  }

  Value only_row_list(Value count) const {
    Value found;
    for (const Value scope : scopes(count)) {
      for (const Value member : scope) {
        if (!member.is_array() || !member.at(0).is_object() || !receipt_.name(member).is(k_row_list_words))
          continue;
        if (found) return {};
        found = member;
      }
    }
    return found;
  }

  /// Whether the list's key, or a key of its rows, has the word: `per_query` or `[{"query_id": ...}]`.
  bool holds_things(Value list, std::string_view thing) const {
    const auto has_word = [&](Value member) {
      const std::vector<std::string>& words = receipt_.name(member).subject;
      return std::find(words.begin(), words.end(), thing) != words.end();
    };
    const auto identifies = [&](Value field) {
      const Name& name = receipt_.name(field);
      return (name.words.size() == 1 || name.ends_with(k_row_number_words)) && has_word(field);
    };
    return has_word(list) || Fields(list.at(0)).find(identifies);
  }

  /// The only list beside the count that holds its things; for a bare `n` or `runs`, the only one that could.
  Value list_of_like_things(Value count, const std::vector<std::string_view>& thing) const {
    const bool bare = receipt_.name(count).is(k_number_of_words);
    const bool of_runs = receipt_.name(count).is(k_repeat_words) || receipt_.name(count).is(k_total_words);
    if ((!bare && !of_runs && thing.size() != 1) || receipt_.name(count).has(k_setting_words)) return {};
    const auto may_hold = [&](Value list) {
      if (bare) return list.at(0).is_object();
      if (of_runs && list.parent() == count.parent() &&
          (!list.at(0).is_string() || count.parent().parent().is_array()))
        return true;
      return thing.size() == 1 && holds_things(list, thing.front());
    };
    Value found;
    for (const Value scope : scopes(count)) {
      for (const Value member : scope) {
        if (!member.is_array() || member.size() < 3 || receipt_.name(member).has(stats::k_not_sample_words) ||
            !may_hold(member))
          continue;
        if (found && found.size() != member.size()) return {};
        found = member;
      }
    }
    return found;
  }

  /// Small numbers are equal, or one apart, by chance. So it takes like rows, or a long list of records that
  /// are the things counted.
  void judge_loosely(const Pairing& pairing, std::size_t fitting, std::size_t missing) {
    constexpr double k_many_records = 8;
    const auto size = static_cast<double>(pairing.list.size());
    const Name& name = receipt_.name(pairing.count);
    const std::vector<std::string_view> thing = counted_thing(receipt_, name);
    const bool of_records =
        size >= k_many_records && pairing.list.at(0).is_object() &&
        (name.is(k_number_of_words) || (thing.size() == 1 && holds_things(pairing.list, thing.front())));
    if (fitting < 2 && !of_records) return;
    const double gap = std::abs(pairing.count.number() - size);
    if (gap == 0 && fitting >= missing) receipt_.ledger.verified(k_length, pairing.count);
    if (gap > 0 && missing == 1 && gap <= std::max(1.0, size / 20) && !is_excerpt(pairing))
      report(pairing, Severity::warning);
  }

  bool is_excerpt(const Pairing& pairing) const {
    const auto length = static_cast<double>(pairing.list.size());
    if (pairing.count.number() < length) return false;
    const auto counts_the_rest = [&](Value field) {
      return receipt_.name(field).has(stats::k_warmup_words) &&
             field.number() + length == pairing.count.number();
    };
    if (cut_.contains(pairing.list.parent().id()) || Fields(pairing.count.parent()).find(counts_the_rest))
      return true;
    const std::size_t size = pairing.list.size();
    return size == 0 || (pairing.count.number() >= 2 * length &&
                         (size % 5 == 0 || size % 8 == 0 || pairing.count.number() >= 4 * length));
  }

  void judge(const std::vector<Pairing>& pairings) {
    const auto fits = [](const Pairing& p) { return p.count.number() == static_cast<double>(p.list.size()); };
    const auto fitting = static_cast<std::size_t>(std::count_if(pairings.begin(), pairings.end(), fits));
    const std::size_t missing = pairings.size() - fitting;
    for (const Pairing& pairing : pairings) {
      if (pairing.loose) {
        judge_loosely(pairing, fitting, missing);
      } else if (fits(pairing)) {
        if (fitting >= missing) receipt_.ledger.verified(k_length, pairing.count);
      } else if ((missing == 1 || fitting >= missing) && !is_excerpt(pairing)) {
        const bool near = std::abs(pairing.count.number() - static_cast<double>(pairing.list.size())) <
                          0.5 * pairing.count.number();
        const bool borne_out = fitting >= 3 * missing;
        const bool lost_to_failures = !receipt_.facts.failures.empty() &&
                                      pairing.count.number() > static_cast<double>(pairing.list.size());
        if (pairing.named || borne_out || near)
          report(pairing,
                 (pairing.named || borne_out) && !lost_to_failures ? Severity::error : Severity::warning);
      } else if (pairing.named) {
        receipt_.ledger.unverifiable(k_length, pairing.count,
                                     "the list seems to hold only some of what is counted");
      }
    }
  }

  void report(const Pairing& pairing, Severity severity) {
    receipt_.ledger.refuted(
        k_length, pairing.count,
        {.message =
             fmt::format("`{}` is {}, but {} has {}", clip(pairing.count.key(), 60), show(pairing.count),
                         pairing.list.pointer(), counted(pairing.list.size(), "entry", "entries")),
         .stated = pairing.count.number(),
         .computed = static_cast<double>(pairing.list.size()),
         .related = {pairing.list},
         .severity = severity});
  }

  Receipt& receipt_;
  std::set<NodeId> cut_;
};

}  // namespace

std::set<NodeId> objects_with_cut_lists(const Receipt& receipt) {
  std::set<NodeId> objects;
  for (const Value mark : receipt.members([](const Name& name) { return name.has(k_shortened_words); })) {
    if (!mark.is_false() && !mark.is_null() && mark.number() != 0) objects.insert(mark.parent().id());
  }
  return objects;
}

void check_lengths(Receipt& receipt) {
  LengthChecker(receipt).check();
}

}  // namespace benchaudit::count
