#include "checks/stats/certainty.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "util/text.h"

namespace benchaudit::stats {
namespace {

const WordList k_trimming_words("stats.trimming");

bool is_location(Statistic statistic) {
  return statistic == Statistic::mean || statistic == Statistic::median ||
         statistic == Statistic::percentile || statistic == Statistic::minimum ||
         statistic == Statistic::maximum || statistic == Statistic::geometric_mean;
}

bool among_samples(const Block& block, const Option& option, const Stated& stated) {
  const double value = stated.value.number() / option.scale(block, stated);
  return value >= option.samples.sorted().front() && value <= option.samples.sorted().back();
}

/// Whether the stated value is of the size of the computed one, as it would not be for another quantity.
bool is_near(const Stated& stated, const Match& match, double factor) {
  const double ratio = stated.value.number() / match.computed;
  return ratio > 1 / factor && ratio < factor;
}

bool between_methods(const Block& block, const Option& option, const Stated& stated) {
  bool above = false;
  bool below = false;
  for (std::size_t method = 0; method < method_count(stated.statistic); ++method) {
    const double computed = match_by(stated, option.samples, option.scale(block, stated), method).computed;
    // Histograms report the edge of a bucket, about 1% wide.
    above = above || stated.value.number() > computed - 0.01 * std::abs(computed);
    below = below || stated.value.number() < computed + 0.01 * std::abs(computed);
  }
  return above && below;
}

/// A round number that the samples stay within, or a thing that is usually capped.
bool may_be_a_limit(const Receipt& receipt, const Stated& stated, const Match& match) {
  const double value = stated.value.number();
  const bool respected =
      stated.statistic == Statistic::maximum ? value > match.computed : value < match.computed;
  int exponent = 0;
  const bool round =
      std::frexp(value, &exponent) == 0.5 || parse_number(fmt::format("{:.1e}", value)) == value;
  return (respected && round) || receipt.name(stated.named).has(k_capped_words);
}

/// Whether every statistic of position is off by one amount, as when an overhead was subtracted.
bool is_shifted(const Block& block, const Option& option) {
  std::optional<Interval> shift;
  std::size_t shifted = 0;
  for (std::size_t c = 0; c < block.claims.size(); ++c) {
    if (!is_location(block.claims[c].statistic)) continue;
    const Interval own =
        printed(block.claims[c].value) -
        Interval::around(option.matches[c].computed, half_unit(option.samples.values().front()));
    if (option.matches[c] || (shift && !agrees(*shift, own))) return false;
    shift = own;
    ++shifted;
  }
  return shifted >= 3 && option.samples.varies();
}

/// A mean may be the time of the whole loop over its length, which takes in the loop's own cost.
bool is_total_over_count(const Block& block, const Option& option, const Stated& stated) {
  const Stated* total = block.find(Statistic::sum);
  if (stated.statistic != Statistic::mean || total == nullptr) return false;
  const double share = option.scale(block, stated) / option.scale(block, *total) /
                       static_cast<double>(option.samples.values().size());
  return agrees(printed(stated.value), printed(total->value) * Interval::exact(share));
}

/// A round number of samples, all within the stated extremes, that several statistics do not fit.
bool may_be_first_few(const Block& block, const Option& option) {
  if (option.misses(block) < 2 || option.samples.values().size() % 5 != 0) return false;
  for (std::size_t c = 0; c < block.claims.size(); ++c) {
    const Stated& stated = block.claims[c];
    const double excess = option.matches[c] ? 0 : stated.value.number() - option.matches[c].computed;
    if ((stated.statistic == Statistic::minimum && excess > 0) ||
        (stated.statistic == Statistic::maximum && excess < 0))
      return false;
  }
  return block.find(Statistic::minimum) != nullptr && block.find(Statistic::maximum) != nullptr;
}

/// Nearly always borne out.
bool is_reliable(const Tally& tally, std::size_t least) {
  return tally.hits >= least && tally.hits >= 4 * tally.misses;
}

}  // namespace

bool Certainty::mentions_trimming() {
  if (mentions_trimming_) return *mentions_trimming_;
  const Document& document = receipt_.document;
  bool found = false;
  for (KeyId key = 1; key < document.key_count() && !found; ++key) {
    found = receipt_.name(key).has(k_trimming_words);
    const Value first =
        document.members(key).empty() ? Value() : document.value(document.members(key).front());
    for (const Value text : {first, first.at(0)})
      found = found || (text.is_string() && parse_name(text.text()).has(k_trimming_words));
  }
  mentions_trimming_ = found;
  return found;
}

/// Some receipts keep only the first few of the samples that they summarise.
bool Certainty::is_excerpt(const Block& block, const Option& option) const {
  const bool several_miss = option.misses(block) > 1;
  const auto size = static_cast<double>(option.samples.values().size());
  bool more = false;
  for (const Declared& declared : declarations_.around(block.owner)) {
    if (declared.role == Declared::Role::warmups) continue;
    if (declared.value.number() == size) return false;
    const bool own_repetitions = declared.role == Declared::Role::repetitions && declared.level == 0;
    more = more || (declared.value.number() > size && (several_miss || own_repetitions));
  }
  return more;
}

/// Whether an honest program could give this name to another number than the one computed.
bool Certainty::may_be_defined_otherwise(const Block& block, const Option& option, std::size_t claim,
                                         const Support& support) {
  const Stated& stated = block.claims[claim];
  if (is_reliable(support.twins, 2)) return false;
  const bool inside = is_location(stated.statistic) && among_samples(block, option, stated);
  const bool extreme = stated.statistic == Statistic::minimum || stated.statistic == Statistic::maximum;
  const bool ratio = block.unit.dimension == Dimension::rate || block.unit.dimension == Dimension::percent ||
                     receipt_.name(stated.named).has(k_ratio_words) ||
                     receipt_.name(block.owner).has(k_ratio_words);
  if (option.matches[claim].fits_fewer || is_shifted(block, option) ||
      is_total_over_count(block, option, stated) || may_be_first_few(block, option))
    return true;
  const bool lone_end =
      extreme && (block.find(Statistic::minimum) == nullptr || block.find(Statistic::maximum) == nullptr);
  if (lone_end && receipt_.name(stated.named).words.size() > 1 &&
      may_be_a_limit(receipt_, stated, option.matches[claim]))
    return true;
  if (inside && !extreme && ratio && support.twins.hits == 0) return true;
  if (stated.statistic == Statistic::percentile && between_methods(block, option, stated)) return true;
  if (stated.statistic == Statistic::iqr || option.candidate.summarises != Statistic::none) return true;
  return (inside || !is_location(stated.statistic)) && support.twins.hits == 0 && mentions_trimming();
}

std::optional<Severity> Certainty::of_miss(const Block& block, const Option& option, std::size_t claim,
                                           const Support& support) {
  const Stated& stated = block.claims[claim];
  const Match& match = option.matches[claim];
  const Candidate& candidate = option.candidate;
  const bool systematic = support.twins.misses > 0 && support.twins.misses >= support.twins.hits;
  const bool by_twins = is_reliable(support.twins, 2);
  const bool by_sharp_twin = support.twins.hits > 0 && support.twins.misses == 0 &&
                             support.twins.bits > k_convincing_bits && is_near(stated, match, 1.5);
  const bool by_block =
      support.block.bits >= k_convincing_bits / 2 && support.block.hits > support.block.misses;

  const bool extreme = stated.statistic == Statistic::minimum || stated.statistic == Statistic::maximum;
  const bool beside_list =
      candidate.confidence == Confidence::certain && candidate.index == nullptr && candidate.distance == 0;
  if (stated.tentative && !(extreme && beside_list && !may_be_a_limit(receipt_, stated, match))) {
    const bool by_rows = extreme ? is_reliable(support.rows, 1) && !may_be_a_limit(receipt_, stated, match)
                                 : is_reliable(support.cousins, 2) && !receipt_.is_time(stated.value);
    // A spread may also be relative, or half the range.
    const bool by_extremes =
        stated.statistic == Statistic::range && by_block && !systematic && is_near(stated, match, 1.3);
    return by_twins || by_sharp_twin || by_extremes ||
                   (by_rows && !systematic && candidate.likeness >= Likeness::equivalent &&
                    is_near(stated, match, 2))
               ? std::optional(Severity::warning)
               : std::nullopt;
  }
  if (candidate.summarises != Statistic::none && !by_twins && !(by_block && support.block.hits >= 2)) {
    // A pooled median is not the median of the groups' medians, and one matching mean does not show that it
    // is.
    const bool by_like = !systematic && (support.twins.hits > 0 || is_reliable(support.cousins, 1));
    const bool declared = candidate.index == nullptr && candidate.distance == 0 &&
                          candidate.confidence != Confidence::doubtful && !systematic &&
                          support.block.misses == 0;
    return by_like || declared ? std::optional(Severity::warning) : std::nullopt;
  }
  const bool unconfirmed = support.block.bits == 0 && support.twins.hits == 0;
  if (!by_twins && !by_block && is_excerpt(block, option)) return std::nullopt;

  const bool proven = !may_be_defined_otherwise(block, option, claim, support);
  if (candidate.confidence == Confidence::certain && option.variation < Variation::without_first) {
    // A formula that fails in every row is more likely unknown to us than wrong, unless its result is
    // impossible.
    const bool impossible = is_location(stated.statistic) && !among_samples(block, option, stated) &&
                            (by_block || is_near(stated, match, 5)) && candidate.index == nullptr;
    if (systematic && !impossible)
      return support.block.bits > 0 || is_near(stated, match, 2) ? std::optional(Severity::warning)
                                                                 : std::nullopt;
    const bool other_quantity =
        unconfirmed && !beside_list && (support.block.misses > 0 || support.rows.misses > support.rows.hits);
    const bool other_unit = unconfirmed && candidate.unit != stated.unit &&
                            (candidate.unit == Unit{} || stated.unit == Unit{}) &&
                            !is_near(stated, match, 50);
    return proven && !other_quantity && !other_unit ? Severity::error : Severity::warning;
  }
  if (systematic) return std::nullopt;
  const bool named = candidate.likeness >= Likeness::contained;
  const bool alone = support.block.misses == 0 || by_block;
  if (named && proven && alone &&
      ((by_twins && support.twins.misses == 0 && support.twins.hits >= 3) ||
       (by_block && support.block.hits >= 3 && support.block.misses == 0)))
    return Severity::error;
  // Whatever the names, a statistic that fits to many digits shows which samples its block is about.
  const bool sharply =
      support.block.bits > k_convincing_bits && support.block.misses == 0 && is_near(stated, match, 1.5);
  if (by_twins || by_sharp_twin || (by_block && (named || sharply || support.block.hits >= 2)))
    return Severity::warning;
  const bool supported =
      support.twins.bits > 0 || support.block.bits > 0 || support.rows.hits > support.rows.misses;
  const bool plausible =
      support.block.misses == 0 &&
      is_near(stated, match,
              support.twins.bits + support.block.bits > 0 || is_reliable(support.cousins, 2) ? 10 : 1.5);
  return (candidate.confidence != Confidence::doubtful || (named && supported)) && plausible
             ? std::optional(Severity::warning)
             : std::nullopt;
}

}  // namespace benchaudit::stats
