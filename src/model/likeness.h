// How well the name of a claim fits that of its evidence: the one comparison of names.
#pragma once

#include <vector>

#include "model/route.h"

namespace benchaudit::model {

/// Few enough for a linear search.
using Terms = std::vector<Term>;

inline bool has(const Terms& terms, const Term& term) {
  for (const Term& own : terms) {
    if (own == term) return true;
  }
  return false;
}

/// The words of the keys from `place` up to, and without, `anchor`; all of them if that is null.
Terms terms_below(const Place& place, const Place* anchor);
/// The number of keys on the way from one place to the other. Another file is a few keys away.
int distance(const Place& a, const Place& b);

struct Likeness {
  int shared = 0;         ///< Telling words that both have.
  int only_claim = 0;     ///< Telling words of the claim that neither the evidence nor a label accounts for.
  int only_evidence = 0;  ///< The same for the key of the evidence.
  int only_on_the_way =
      0;              ///< The same for the names of lists, which often say nothing: `requests[].ttft_s`.
  int light = 0;      ///< Light words that one has and the other lacks, less those that both have.
  Hash leftover = 0;  ///< Of the words that `only_claim` and `only_evidence` count.
  bool is_qualified = false;   ///< One of the unaccounted words makes it another quantity.
  bool is_other_case = false;  ///< The evidence lies under a key of a map that the claim does not name.

  bool is_exact() const { return only_claim == 0 && only_evidence == 0 && !is_other_case && !is_qualified; }
  /// Lower is better.
  double cost() const;
};

/// Whether the statistic in a claim's key says how it is made from the evidence, as for `median_ms` and
/// `samples_ms`, or is a part of its name, as for a copy of `median_ms`.
enum class StatisticIs { the_function, a_word };

/// `explained` are words of the claim that are accounted for in another way.
Likeness likeness(const Place& claim, const Place& evidence, const Terms& explained, StatisticIs statistic);
/// Whether the units allow the one to be computed from the other.
bool units_fit(const Place& a, const Place& b);
/// The factors that turn a value of `from` into the unit of `to`, the likeliest first.
std::vector<double> unit_factors(const Place& from, const Place& to);

}  // namespace benchaudit::model
