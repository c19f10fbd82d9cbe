// count/samples: the number of samples against the declared repetitions.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "checks/count/parts.h"
#include "checks/stats/declared.h"
#include "checks/stats/words.h"
#include "claims/cases.h"
#include "util/text.h"

namespace benchaudit::count {
namespace {

using stats::Declared;

const BuiltinRule k_samples({
    .id = "count/samples",
    .severity = Severity::error,
    .effect = Verdict::incomplete,
    .summary = "There are not as many samples as declared repetitions",
    .explanation =
        "`{\"repetitions\": 5, \"samples\": [1, 2, 3]}` has lost two runs, or dropped them. A count applies "
        "to "
        "the samples beside and below it, and one in a configuration block to the rows beside that block. "
        "Marked or declared warm-ups are allowed for. `iterations` is the length of an inner loop, not a "
        "number of repetitions, and is believed only where the other rows bear it out.",
    .remedy = "Keep every repetition, and list those that failed; or correct the declared number.",
});

const WordList k_bare_count_words("count.bare");
const WordList k_left_out_words("count.left_out");
const WordList k_measured_words("count.measured");
const WordList k_first_run_words("count.first_run");
const WordList k_discard_words("count.discarded");

/// A count this many times the number of samples is that of an inner loop.
constexpr double k_inner_loop_ratio = 8;
constexpr double k_long_list = 8;

/// A list of samples, and the counts that may apply to it.
struct Counted {
  const Series* series;
  Value list;                 ///< Where the missing sample would be.
  std::vector<double> sizes;  ///< With and without warm-ups, nulls and rows that lack the field.
  std::vector<Declared> declared;

  bool has_size(double size) const { return std::find(sizes.begin(), sizes.end(), size) != sizes.end(); }
};

/// How the counts under one key fare across the receipt.
struct Record {
  std::size_t fits = 0;
  std::size_t misses = 0;
};

std::pair<NodeId, std::uint64_t> rows_of(const Series& series) {
  std::uint64_t filters = 0;
  for (const Series::Filter& filter : series.filters) filters = filters * 31 + content_hash(filter.value);
  return {series.container.id(), filters};
}

class SampleCounter {
 public:
  explicit SampleCounter(Receipt& receipt)
      : receipt_(receipt), declarations_(receipt), cut_(objects_with_cut_lists(receipt)) {
    for (const Value loss : receipt.members([](const Name& name) {
           return name.has(k_not_succeeded_words) || name.has(k_left_out_words);
         })) {
      const double runs = loss.is_array()     ? static_cast<double>(loss.size())
                          : loss.is_integer() ? loss.number()
                                              : 0;
      if (runs > 0 && losses_.count(loss.parent().id()) < 8) losses_.emplace(loss.parent().id(), runs);
    }
  }

  void check() {
    gather();
    for (const Counted& counted : lists_) {
      for (const Declared& declared : counted.declared) {
        if (declared.role != Declared::Role::warmups)
          ++(fits(counted, declared) ? record(counted, declared).fits : record(counted, declared).misses);
      }
    }
    for (const Counted& counted : lists_) judge(counted);
  }

 private:
  void gather() {
    const Facts& facts = receipt_.facts;
    std::vector<Value> summarised_in(facts.series.size());
    for (const Summary& summary : facts.summaries) {
      if (summary.series) summarised_in[*summary.series] = summary.owner;
    }
    std::map<std::pair<NodeId, std::uint64_t>, std::size_t> fullest;
    for (std::size_t s = 0; s < facts.series.size(); ++s) {
      if (facts.series[s].field.empty()) continue;
      std::size_t& best = fullest.try_emplace(rows_of(facts.series[s]), s).first->second;
      if (facts.series[s].values.size() > facts.series[best].values.size()) best = s;
    }
    for (std::size_t s = 0; s < facts.series.size(); ++s) {
      const Series& series = facts.series[s];
      if (series.values.empty() || !series.container) continue;
      // The columns of one set of rows are one list. The fullest speaks for it, as others may have gaps.
      const bool speaks = series.field.empty() || fullest.at(rows_of(series)) == s;
      const bool summarised_apart = summarised_in[s] && summarised_in[s] != series.container.parent();
      if (!speaks && (!summarised_apart || summarised_in[s] == summarised_in[fullest.at(rows_of(series))]))
        continue;
      Counted counted{&series, series.container};
      if (speaks) counted.declared = declarations_.around(series.container.parent());
      if (summarised_apart) add_summary_counts(summarised_in[s], counted);
      if (!speaks)
        std::erase_if(counted.declared, [](const Declared& declared) { return declared.level > 0; });
      if (counted.declared.empty()) continue;
      const auto size = static_cast<double>(series.values.size());
      counted.sizes = {size, size + static_cast<double>(series.skipped)};
      if (series.filters.empty()) counted.sizes.push_back(static_cast<double>(series.container.size()));
      if (series.container.at(0).is_array())
        counted.sizes.push_back(static_cast<double>(series.container.at(0).size()));
      if (!losses_.empty()) add_losses(counted);
      if (!cut_.contains(series.container.parent().id())) lists_.push_back(std::move(counted));
    }
  }

  /// Runs that the receipt says left no sample count towards the repetitions.
  void add_losses(Counted& counted) const {
    const auto [first, last] = losses_.equal_range(counted.list.parent().id());
    double all = counted.sizes.front();
    for (auto loss = first; loss != last; ++loss) {
      counted.sizes.push_back(counted.sizes.front() + loss->second);
      all += loss->second;
    }
    counted.sizes.push_back(all);
  }

  void add_summary_counts(Value owner, Counted& counted) const {
    for (const Declared& declared : declarations_.around(owner)) {
      const auto same = [&](const Declared& other) { return other.value == declared.value; };
      if (std::none_of(counted.declared.begin(), counted.declared.end(), same))
        counted.declared.push_back(declared);
    }
    std::stable_sort(counted.declared.begin(), counted.declared.end(),
                     [](const Declared& a, const Declared& b) { return a.level < b.level; });
  }

  /// Lists under different keys may be of different things, such as one time per run and one per request.
  Record& record(const Counted& counted, const Declared& declared) {
    return records_[{declared.value.key_id(), counted.list.key_id(), declared.level,
                     counted.series->filters.size()}];
  }

  bool fits(const Counted& counted, const Declared& declared) const {
    const bool is_measured = receipt_.name(declared.value).has(k_measured_words);
    const double stated = declared.value.number();
    return counted.has_size(stated) ||
           std::any_of(counted.declared.begin(), counted.declared.end(), [&](const Declared& other) {
             const bool may_hold_warmups = !is_measured || receipt_.name(other.value).has(k_discard_words);
             return other.role == Declared::Role::warmups &&
                    (counted.has_size(stated + other.value.number()) ||
                     (may_hold_warmups && counted.has_size(stated - other.value.number())));
           });
  }

  /// Rounds of samples, or repetitions of each of several cases.
  static bool is_factor(const Counted& counted, const Declared& declared) {
    const double size = counted.sizes.front();
    return declared.value.number() > 0 && size > declared.value.number() &&
           std::fmod(size, declared.value.number()) == 0;
  }

  void judge(const Counted& counted) {
    const bool explained =
        std::any_of(counted.declared.begin(), counted.declared.end(),
                    [&](const Declared& d) { return d.role != Declared::Role::warmups && fits(counted, d); });
    bool nearest = true;
    for (const Declared& declared : counted.declared) {
      if (declared.role == Declared::Role::warmups) continue;
      const Record& all = record(counted, declared);
      const bool firm = declared.role == Declared::Role::repetitions;
      if (fits(counted, declared)) {
        // A vague count of 1 or 2 fits by chance.
        if ((firm || declared.level == 0 || declared.value.number() > 2) && all.fits >= all.misses)
          receipt_.ledger.verified(k_samples, declared.value);
      } else if (const auto severity = severity_of(counted, declared, all, explained || !nearest)) {
        report(counted, declared, *severity);
        return;
      } else if (firm && nearest && !explained && !receipt_.ledger.has_claim(declared.value)) {
        receipt_.ledger.unverifiable(k_samples, declared.value,
                                     "it seems to count something other than the samples");
      }
      // A row's own count overrides the configuration's.
      if (firm && fits(counted, declared)) return;
      nearest = nearest && !firm;
    }
  }

  std::optional<Severity> severity_of(const Counted& counted, const Declared& declared, const Record& all,
                                      bool explained) const {
    const bool firm = declared.role == Declared::Role::repetitions;
    const double stated = declared.value.number();
    // Only its name says that the count leaves out the warm-ups.
    if (firm && !explained &&
        std::any_of(counted.declared.begin(), counted.declared.end(), [&](const Declared& other) {
          return other.role == Declared::Role::warmups && counted.has_size(stated - other.value.number());
        }))
      return Severity::warning;
    const double size = counted.sizes.front();
    const bool lost_to_failures = stated > size && !receipt_.facts.failures.empty();
    const bool mostly_fits = all.fits > 0 && all.fits >= (firm ? 1 : 3) * all.misses;
    if (mostly_fits) {
      if (declared.level > 1 && (explained || is_factor(counted, declared))) return std::nullopt;
      return firm && !lost_to_failures && (all.fits > all.misses || stated > size) ? Severity::error
                                                                                   : Severity::warning;
    }
    // A number of something else is seldom so close to a long list's length, or to one that its like fit.
    const bool just_off = std::abs(stated - size) <= std::max(1.0, size / 50);
    if (!firm && !explained && just_off && all.misses == 1 && declared.level <= 1 &&
        (size >= k_long_list || all.fits > 0))
      return Severity::warning;
    // Rows that are not named as repetitions may be cases, each of which was repeated.
    if (!counted.series->field.empty() && !receipt_.name(counted.list).has(stats::k_sample_words) &&
        !receipt_.name(counted.list.parent()).is(stats::k_sample_words))
      return std::nullopt;
    const bool beside_samples = declared.level == 0 && counted.series->field.empty() && all.misses == 1 &&
                                receipt_.name(declared.value).is(k_bare_count_words);
    if ((!firm && !beside_samples) || explained || stated == 0) return std::nullopt;
    if (stated >= (firm ? k_inner_loop_ratio : 2) * size || is_factor(counted, declared)) {
      const bool alone_beside =
          firm && declared.level == 0 && all.misses == 1 && counted.series->field.empty();
      return alone_beside ? std::optional(Severity::warning) : std::nullopt;
    }
    // More samples than declared in every row: the count is a minimum, or counts something else.
    if (size > stated && (all.misses > 1 || declared.level > 0))
      return all.fits > 0 ? std::optional(Severity::warning) : std::nullopt;
    const bool first_dropped =
        stated == size + 1 && all.fits == 0 &&
        (all.misses > 1 || Fields(counted.list.parent()).find([&](Value field) {
          return receipt_.name(field).has(k_first_run_words) && !field.is_false() && !field.is_integer();
        }));
    const bool elsewhere = !counted.series->filters.empty() || declared.level > 4;
    return !firm || lost_to_failures || first_dropped || elsewhere ? Severity::warning : Severity::error;
  }

  void report(const Counted& counted, const Declared& declared, Severity severity) {
    const double size = counted.sizes.front();
    const std::string list = counted.list.pointer();
    receipt_.ledger.refuted(
        k_samples, declared.value,
        {.message = fmt::format("`{}` is {}, but {} holds {}", clip(declared.value.key(), 60),
                                show(declared.value), list.empty() ? "the table" : list,
                                benchaudit::counted(counted.series->values.size(), "sample")),
         .stated = declared.value.number(),
         .computed = size,
         .related = {counted.list},
         .severity = severity,
         .cause = std::to_string(declared.value.id())});
  }

  Receipt& receipt_;
  stats::Declarations declarations_;
  std::set<NodeId> cut_;
  std::multimap<NodeId, double> losses_;
  std::vector<Counted> lists_;
  std::map<std::tuple<KeyId, KeyId, int, std::size_t>, Record> records_;
};

}  // namespace

void check_samples(Receipt& receipt) {
  if (!receipt.facts.series.empty()) SampleCounter(receipt).check();
}

}  // namespace benchaudit::count
