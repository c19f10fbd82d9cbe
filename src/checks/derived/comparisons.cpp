// Speedups, ratios and changes, against the two arms that they compare.
#include <algorithm>

#include "checks/derived/parts.h"
#include "model/words.h"

namespace benchaudit::derived {
namespace {

using namespace relations;

const BuiltinRule k_speedup({
    .id = "derived/speedup",
    .summary = "A speedup is not the ratio of the results that it compares",
    .explanation =
        R"(A speedup is recomputed from its two arms: sibling values, like-named values of two objects, or a row and its baseline
row. `{"baseline": 10, "candidate": 8, "speedup": 1.5}` is wrong, since 10 / 8 is 1.25. Between a baseline and a
candidate it has one direction: the old time over the new, or the new rate over the old.)",
    .remedy = "Compute the speedup from the results that the receipt records, or name what it compares.",
});

const BuiltinRule k_ratio({
    .id = "derived/ratio",
    .summary = "A ratio is not the quotient of the values that it names",
    .explanation =
        R"(A ratio is recomputed from the two values that its key names, or from a baseline and a candidate.
`{"gpu_ms": 2.0, "cpu_ms": 8.0, "gpu_over_cpu": 0.4}` is wrong, since 2 / 8 is 0.25.)",
    .remedy = "Compute the ratio from the values that the receipt records.",
});

const BuiltinRule k_change({
    .id = "derived/change",
    .summary = "A change or a difference does not follow from the results that it compares",
    .explanation =
        R"(An improvement, reduction, overhead or delta is recomputed as a fraction, in percent or as a difference, with either
sign and relative to either arm. `{"before_ms": 20.0, "after_ms": 15.0, "reduction_pct": 40.0}` is wrong, since the
time fell by 25%.)",
    .remedy = "Compute the change from the results that the receipt records.",
});

const BuiltinRule k_bound({
    .id = "derived/bound",
    .summary = "An average of ratios lies outside what the samples allow",
    .explanation =
        R"(A median of ratios need not be the ratio of the medians, but it must lie between the least and the greatest ratio of
any two samples. With `"baseline_ms": [10.0, 12.0]` and `"candidate_ms": [5.0, 6.0]`, a `median_speedup` of 3.0 is
impossible: no pair gives more than 2.4.)",
    .remedy = "Recompute the average, and record the ratio of each pair beside it.",
});

const WordList k_size_words("derived.size");

constexpr std::size_t k_most_arms = 48;
constexpr std::size_t k_most_pairs = 10;
constexpr std::ptrdiff_t k_few_pairs = 3;
constexpr std::size_t k_cells_tried_for_an_arm = 4;
/// Two arms differ by a name, and not by a whole description.
constexpr std::size_t k_most_words_of_an_arm = 4;

/// The words of its key that say what is compared.
Terms compared_in(const Place& claim) {
  static const Terms k_kind_terms =
      terms_of({&words::k_speedup, &words::k_ratio, &words::k_ratio_hint, &words::k_change,
                &words::k_change_hint, &words::k_thousandths, &words::k_absolute});
  return telling_without(claim.title().terms, k_kind_terms);
}

/// A `throughput_ratio` is of two rates, whatever they count.
const Terms& words_for(Dimension dimension) {
  static const Terms k_rates = terms_of({&words::k_throughput});
  static const Terms k_sizes = terms_of({&k_size_words});
  static const Terms k_none;
  return dimension == Dimension::rate ? k_rates : dimension == Dimension::size ? k_sizes : k_none;
}

struct Pair {
  const Nearby* first;
  const Nearby* second;
  std::size_t unexplained = 0;  ///< Words of the claim that neither has.
  int named_arms = 0;           ///< By the claim's key, or as the baseline and the candidate.
  std::size_t strays =
      0;  ///< Words of an arm that the claim does not have, unless the arm is the baseline or the candidate.
  std::size_t unasked = 0;  ///< Words of both that the claim does not have.
  double cost = 0;
};

class ComparisonProposer {
 public:
  ComparisonProposer(Search& search, const Place& claim, const Name& kind)
      : search_(search),
        claim_(claim),
        kind_(kind),
        subject_(compared_in(claim)),
        context_(context_of(claim)),
        is_speedup_(kind.has(words::k_speedup)),
        is_change_(!is_speedup_ && !kind.has(words::k_ratio) &&
                   (kind.has(words::k_change) || kind.has(words::k_change_hint))),
        is_vague_(!is_speedup_ && !kind.has(words::k_ratio) && !kind.has(words::k_change)),
        rule_(is_speedup_  ? k_speedup
              : is_change_ ? k_change
                           : k_ratio) {}

  void propose() {
    if (!is_vague_) search_.expect(claim_, rule_, "the values that it compares were not found");
    const auto is_arm = [&](const Place& place) { return may_be_an_arm(place); };
    arms_ = numbers_near(claim_, k_operands_in_reach, is_arm);
    if (!is_vague_ || kind_.has(words::k_ratio_hint)) {
      add_numbers_of_rows(search_, claim_, is_arm, arms_);
      add_statistics_of_rows(
          search_, claim_, is_level(claim_.statistic) ? claim_.statistic : Statistic::median,
          [&](const Place& column) { return column.is_row && is_arm(column); }, arms_);
    }
    const std::vector<Cell> cells = spread(claim_.cells.size(), k_cells_tried_for_an_arm);
    std::erase_if(arms_, [&](const Nearby& arm) {
      return arm.operand.condition.theirs && std::ranges::none_of(cells, [&](Cell cell) {
               return search_.evaluator.evaluate(claim_, cell, arm.operand).has_value();
             });
    });
    // Pairs grow with the square of the arms, so those beside it and those that have its words go first.
    std::ranges::stable_sort(arms_, [&](const Nearby& a, const Nearby& b) {
      const auto rank = [&](const Nearby& arm) {
        return std::pair(arm.distance > 1, count_without(subject_, arm.terms));
      };
      return arms_.size() > k_most_arms && rank(a) < rank(b);
    });
    arms_.resize(std::min(arms_.size(), k_most_arms));
    // In `a_over_b_p50`, the statistic says which values are compared.
    const Term& statistic = claim_.title().statistic_term;
    if (std::ranges::any_of(arms_, [&](const Nearby& arm) { return model::has(arm.terms, statistic); }))
      subject_.push_back(statistic);
    const std::vector<Pair> pairs = best_pairs();
    for (const Pair& pair : pairs) {
      if (propose_pair(pair, fit_of(pair, pairs)) && !search_.is_open(claim_)) return;
    }
  }

 private:
  bool may_be_an_arm(const Place& place) const {
    const Name& name = place.title();
    const bool is_spread = is_a_spread(place.statistic);
    if (&place == &claim_ || place.role == model::Role::index || is_spread || name.has(words::k_speedup) ||
        (place.role != model::Role::result && !is_vague_))
      return false;
    // An item of a list of ratios is of the items at its position.
    if (claim_.is_row && !claim_.is_keyed && place.cells.size() != claim_.cells.size()) return false;
    if (is_speedup_)
      return !names_a_comparison(name) &&
             (place.is_time || place.unit.dimension == Dimension::rate || name.has(words::k_throughput) ||
              (place.unit.dimension == Dimension::none && !name.has(words::k_workers) &&
               !name.has(words::k_counting)));
    return claim_.unit.dimension == Dimension::percent || units_fit(place, claim_);
  }

  std::size_t strays_in(const Terms& words_of_an_arm) const {
    static const Terms k_arm_terms = terms_of({&words::k_baseline, &words::k_candidate});
    return count_without(words_of_an_arm, subject_, context_, k_arm_terms);
  }

  std::optional<Pair> pair_of(const Nearby& a, const Nearby& b) const {
    const Place& x = a.place();
    const Place& y = b.place();
    if (x.unit.dimension != y.unit.dimension || x.is_time != y.is_time || a.operand.take != b.operand.take ||
        (x.is_count != y.is_count && !x.is_whole && !y.is_whole))
      return std::nullopt;
    // The arms of `by_metric.ttft` are no evidence for `by_metric.total`.
    if (x.own_case == y.own_case && are_in_rival_cases(claim_, x)) return std::nullopt;
    const bool is_one_field = x.titled->key == y.titled->key;
    const bool is_picked = a.operand.condition.theirs || b.operand.condition.theirs;
    if (is_picked ? &x != &y
                  : !is_one_field && x.titled->parent != y.titled->parent && a.distance + b.distance > 4)
      return std::nullopt;
    if (!is_one_field && x.titled->parent != y.titled->parent && y.owner().child(x.titled->key) != nullptr)
      return std::nullopt;
    // `new.kernel.ms` is a part of `new.ms`, and no rival of it.
    const Place* owner = common_ancestor(x, y);
    if (owner != nullptr && !claim_.lies_within(*owner) && is_one_field &&
        (owner == x.parent) != (owner == y.parent))
      return std::nullopt;
    if (count_without(a.terms, b.terms) > k_most_words_of_an_arm ||
        count_without(b.terms, a.terms) > k_most_words_of_an_arm)
      return std::nullopt;
    const Terms only_a = telling_without(a.terms, b.terms);
    const Terms only_b = telling_without(b.terms, a.terms);
    // `baseline_ms` beside `median_ms` is the baseline's median.
    const auto stands_for = [](const Nearby& plain, const Place& other) {
      return plain.is_baseline && plain.place().statistic == Statistic::none &&
             plain.place().parent == other.parent &&
             (other.statistic == Statistic::median || other.statistic == Statistic::mean);
    };
    const bool is_one_statistic =
        (x.statistic == y.statistic && x.fraction == y.fraction) || stands_for(a, y) || stands_for(b, x);
    Pair pair{&a, &b, count_without(subject_, a.terms, b.terms, words_for(x.unit.dimension))};
    // The arm in the claim's own row or case is named by where the claim stands.
    const bool is_own_row = is_one_field && std::min(a.distance, b.distance) == 1 && a.distance != b.distance;
    const auto is_named = [&](const Nearby& arm, const Terms& own, const Nearby& other) {
      const bool is_in_the_key = count_without(own, subject_) < own.size() && strays_in(own) == 0;
      // Beside its baseline, the result itself needs no name.
      return is_in_the_key ||
             (own.empty() && other.is_baseline && (x.is_time || x.unit.dimension == Dimension::rate) &&
              x.parent == claim_.parent && y.parent == claim_.parent) ||
             (arm.is_baseline && !other.is_baseline) || (arm.is_candidate && !other.is_candidate) ||
             (is_own_row && arm.distance == 1 && other.is_baseline);
    };
    pair.named_arms = (is_named(a, only_a, b) ? 1 : 0) + (is_named(b, only_b, a) ? 1 : 0);
    const std::size_t unasked = count_without(a.terms, only_a, subject_, context_);
    const bool asks_another_statistic = claim_.statistic != Statistic::none &&
                                        claim_.statistic != Statistic::sum && a.operand.take == Take::value &&
                                        (claim_.statistic != x.statistic || claim_.fraction != x.fraction);
    const bool is_measured =
        x.is_time || x.unit.dimension == Dimension::rate || x.title().has(words::k_throughput);
    const bool asks_for_time = claim_.is_time || kind_.has(words::k_speedup);
    // The name of a case may be of any length.
    for (const Terms* own : {&only_a, &only_b})
      pair.strays += is_one_field ? std::min<std::size_t>(strays_in(*own), 1) : strays_in(*own);
    // Two arms mostly differ in one word: `stock_capacity` goes with `policy_capacity`, and not with
    // `requests`.
    const std::size_t lopsidedness =
        is_one_field ? 0 : std::max(only_a.size(), only_b.size()) - std::min(only_a.size(), only_b.size());
    pair.cost = 4.0 * static_cast<double>(pair.unexplained) +
                1.1 * static_cast<double>(std::max<std::size_t>(lopsidedness, 1) - 1) +
                1.5 * (2 - pair.named_arms) + 0.75 * static_cast<double>(unasked) +
                0.25 * (a.distance + b.distance) + (is_one_statistic ? 0 : 4) + (x.unit == y.unit ? 0 : 1.5) +
                (asks_another_statistic ? 2 : 0) + (asks_for_time && !is_measured ? 2.5 : 0) +
                0.8 * static_cast<double>(pair.strays);
    // A key names both arms or neither: `full_gain` is not of `full_size` and `part_size`.
    const auto has_its_words = [&](const Nearby& arm) { return count_without(subject_, arm.terms) == 0; };
    if (pair.strays > 0 && !is_one_field && subject_.size() > 1 && has_its_words(a) != has_its_words(b))
      pair.cost += 1;
    // Two arms are laid out alike: `old.kernel.ms` goes with `new.kernel.ms`.
    if (is_one_field && x.depth != y.depth && std::min(a.distance, b.distance) > 1) pair.cost += 2;
    // `delta.heap_alloc` is of two values of `heap_alloc`.
    const bool has_one_namesake =
        &kind_ != &claim_.title() && !is_one_field && (x.key == claim_.key || y.key == claim_.key);
    if (!is_one_statistic || has_one_namesake) ++pair.unexplained;
    pair.unasked = unasked;
    return pair;
  }

  std::vector<Pair> best_pairs() const {
    std::vector<Pair> pairs;
    for (auto a = arms_.begin(); a != arms_.end(); ++a) {
      for (auto b = a + 1; b != arms_.end(); ++b) {
        if (const auto pair = pair_of(*a, *b)) pairs.push_back(*pair);
      }
    }
    std::ranges::stable_sort(pairs, [](const Pair& a, const Pair& b) { return a.cost < b.cost; });
    pairs.resize(std::min(pairs.size(), is_vague_ ? k_most_pairs / 2 : k_most_pairs));
    return pairs;
  }

  /// `median_speedup` may be the median of the speedups of pairs, which no two summaries give.
  bool may_be_an_average() const {
    const bool leads = claim_.statistic != Statistic::none && claim_.statistic != Statistic::sum &&
                       (claim_.statistic_at != claim_.titled ||
                        claim_.model->names.of(claim_.title().words.back()).statistic == Statistic::none);
    return leads || (claim_.is_repeated() && !claim_.row->key.empty());
  }

  /// A `speedup` or an `overhead_ratio` beside `host_ms` and `jit_ms`, and no other time.
  bool are_the_only_times_beside_it(const Pair& pair) const {
    const auto is_one = [&](const Nearby& arm) {
      return arm.place().parent == claim_.parent && !arm.operand.condition.theirs && arm.place().is_time;
    };
    return (is_speedup_ || kind_.has(words::k_ratio)) && pair.unexplained == 0 && !claim_.is_whole &&
           !may_be_an_average() && is_one(*pair.first) && is_one(*pair.second) &&
           std::ranges::count_if(arms_, is_one) == 2 && (is_speedup_ || subject_.empty());
  }

  Fit fit_of(const Pair& pair, const std::vector<Pair>& pairs) const {
    return std::max(fit_of_names(pair, pairs),
                    are_the_only_times_beside_it(pair) ? Fit::likely : Fit::unnamed);
  }

  Fit fit_of_names(const Pair& pair, const std::vector<Pair>& pairs) const {
    // `a_over_b: 14` counts the cases in which one beat the other.
    const bool is_a_count = claim_.is_whole && claim_.unit.dimension == Dimension::none && !is_change_ &&
                            !is_speedup_ && !kind_.has(words::k_thousandths);
    if (is_a_count) return Fit::unnamed;
    // Whatever it calls the quantity, it compares the only baseline and candidate beside it.
    const bool are_the_only_arms = arms_.size() == 2 && !is_vague_ && pair.named_arms == 2 &&
                                   pair.first->distance + pair.second->distance == 2 &&
                                   claim_.unit.dimension == Dimension::percent;
    if (are_the_only_arms && pair.unexplained == 1 && !may_be_an_average()) return Fit::likely;
    if (pair.unexplained > 0 || pair.cost > pairs.front().cost + 3) return Fit::hinted;
    const Place& arm = pair.first->place();
    const bool is_measured = arm.is_time || arm.unit.dimension != Dimension::none || !arm.is_whole ||
                             arm.title().has(words::k_throughput);
    const bool is_near =
        pair.first->distance + pair.second->distance <= (pair.named_arms == 2 || !subject_.empty() ? 7 : 4);
    const bool is_of_quantity = is_speedup_
                                    ? is_measured || pair.named_arms == 2
                                    : pair.named_arms == 2 || !subject_.empty() || claim_.unit == arm.unit;
    const bool is_its_difference = kind_.has(words::k_difference) && pair.unasked == 0 && !subject_.empty() &&
                                   claim_.unit == arm.unit && arm.unit.dimension != Dimension::none;
    if ((is_vague_ && !is_its_difference) || !is_near || !is_of_quantity || may_be_an_average() ||
        pair.first->operand.take != Take::value || pair.cost > pairs.front().cost + 1)
      return Fit::plausible;
    const Place& other = pair.second->place();
    const bool is_speed =
        arm.is_time || arm.unit.dimension == Dimension::rate || arm.title().has(words::k_throughput);
    const bool is_alone = pairs.size() == 1 || pairs[1].cost > pair.cost + 1;
    const bool is_of_comparisons = names_a_comparison(arm.title()) || names_a_comparison(other.title());
    // `memory_reduction_pct` beside the only two values of memory.
    const bool is_named_by_both =
        count_without(subject_, pair.first->terms) < subject_.size() &&
        count_without(subject_, pair.second->terms) < subject_.size() &&
        (arm.titled->parent == other.titled->parent || arm.titled->key == other.titled->key) &&
        !(arm.in_case && claim_.in_case);
    const bool is_one_of_few = std::ranges::count_if(pairs, [&](const Pair& rival) {
                                 return rival.cost <= pairs.front().cost + 1;
                               }) <= k_few_pairs;
    if (!is_of_comparisons && !subject_.empty() && is_one_of_few && pair.strays <= 2 && is_named_by_both &&
        pair.unasked <= 1 && (pair.named_arms < 2 || pair.unasked > 0) &&
        (claim_.unit.dimension != Dimension::none || !claim_.is_whole))
      return Fit::likely;
    if (is_of_comparisons || (pair.unasked > 0 && !is_speed) || (claim_.is_whole && !is_change_))
      return Fit::plausible;
    const bool is_picked = pair.first->operand.condition.theirs || pair.second->operand.condition.theirs;
    const bool is_of_another_case = arm.in_case && other.in_case && claim_.in_case &&
                                    std::min(pair.first->distance, pair.second->distance) == 1 &&
                                    pair.first->distance != pair.second->distance;
    if (is_of_another_case && !pair.first->is_baseline && !pair.second->is_baseline) return Fit::plausible;
    if (pair.named_arms == 2 && pair.strays == 0) {
      // `a_vs_b_ratio_median` is as often the median of the ratios of single runs.
      // `fwd_new_over_old` is not of `old_fwd_bwd_ms` and `new_fwd_bwd_ms`.
      const bool is_sure = !(is_named_by_both && pair.unasked > 0) &&
                           !(is_level(claim_.statistic) && kind_.has(words::k_ratio)) && is_alone &&
                           &pair == &pairs.front() && !is_picked && !is_of_another_case &&
                           (arm.parent == other.parent || arm.titled->key == other.titled->key);
      return !is_sure                                                       ? Fit::likely
             : claim_.unit.dimension != Dimension::time && !claim_.is_count ? Fit::certain
                                                                            : Fit::exact;
    }
    // Arms that it does not name are likely only if they are speeds, and there are few others.
    const bool has_a_baseline = pair.first->is_baseline != pair.second->is_baseline;
    return is_speed && (is_speedup_ ? pair.named_arms > 0 || pairs.size() < k_most_pairs
                                    : has_a_baseline && is_alone)
               ? (is_speedup_ && pairs.size() == 1 ? Fit::exact : Fit::likely)
               : Fit::plausible;
  }

  /// Between a baseline and a candidate, a speedup is the old time over the new, or the new rate over the
  /// old.
  std::optional<bool> first_is_numerator(const Pair& pair) const {
    const Place& arm = pair.first->place();
    const bool is_rate = arm.unit.dimension == Dimension::rate || arm.title().has(words::k_throughput);
    if (!is_speedup_ || !subject_.empty() || pair.first->is_baseline == pair.second->is_baseline ||
        !(arm.is_time || is_rate))
      return std::nullopt;
    return pair.first->is_baseline == arm.is_time;
  }

  bool propose_pair(const Pair& pair, Fit fit) {
    const std::optional<bool> direction = first_is_numerator(pair);
    std::vector<std::pair<const Nearby*, const Nearby*>> orders{{pair.first, pair.second},
                                                                {pair.second, pair.first}};
    if (direction ? !*direction : pair.second->is_baseline && !pair.first->is_baseline)
      std::swap(orders[0], orders[1]);
    const bool is_fraction = claim_.unit.dimension == Dimension::percent || kind_.has(words::k_thousandths);
    const bool is_difference =
        is_change_ && claim_.unit.dimension != Dimension::percent && !kind_.has(words::k_thousandths);
    std::vector<std::string_view> formulas{"ab/", "1ba/-", "ab/1-"};
    if (is_change_)
      formulas = std::vector<std::string_view>{"1ba/-", "ba/1-", "ab/", "ab-|b/", "ab-", "ab-|"};
    if (is_change_ && !is_difference) formulas.resize(4);
    if (is_difference && (claim_.unit.dimension != Dimension::none || claim_.is_count))
      std::rotate(formulas.begin(), formulas.end() - 2, formulas.end());
    if (is_speedup_ && !is_fraction) formulas.resize(1);
    if (direction && !is_fraction) orders.pop_back();
    for (const std::string_view formula : formulas) {
      for (const auto& [a, b] : orders) {
        Relation relation{.rule = &rule_,
                          .fit = fit,
                          .formula = std::string(formula),
                          .operands = {a->operand, b->operand}};
        if (pair.unexplained == 0)
          relation.kin = {
              model::mixed(model::mixed(claim_.parent->id, arm_id(*a) + arm_id(*b)), is_change_ ? 1 : 0)};
        if (propose_scaled(search_, claim_, std::move(relation),
                           factors_for(formula, a->place(), b->place())))
          return true;
      }
    }
    if (may_be_an_average() && pair.unexplained == 0 && pair.named_arms == 2)
      propose_bound(*orders[0].first, *orders[0].second, direction.has_value());
    return false;
  }

  /// What tells an arm from the other: its row, its object, or else its key.
  model::Hash arm_id(const Nearby& arm) const {
    const Place* owner = &arm.place().owner();
    return arm.operand.condition.label +
           (owner != claim_.titled->parent || arm.operand.condition.theirs ? owner->id : arm.place().id);
  }

  std::vector<double> factors_for(std::string_view formula, const Place& a, const Place& b) const {
    if (formula == "ab-" || formula == "ab-|")
      return a.unit == b.unit ? unit_factors(a, claim_) : std::vector<double>();
    if (a.unit != b.unit)
      return formula == "ab/" ? std::vector<double>{a.unit.scale / b.unit.scale} : std::vector<double>();
    // In `reductions.duration_ms` and `byte_ratio`, the unit is that of the arms.
    if (claim_.unit.dimension != Dimension::none && claim_.unit.dimension != Dimension::percent)
      return (&kind_ != &claim_.title() || !is_change_) && formula == "ab/" ? std::vector<double>{1}
                                                                            : std::vector<double>();
    std::vector<double> scales = scales_of_a_fraction(claim_);
    if (is_speedup_ && claim_.unit.dimension != Dimension::percent) scales.resize(1);
    return scales;
  }

  /// No average of ratios lies beyond the ratios of the extremes.
  void propose_bound(const Nearby& a, const Nearby& b, bool has_direction) {
    std::vector<Operand> ends;
    for (const auto& [arm, statistic] : {std::pair(&a, Statistic::minimum),
                                         {&b, Statistic::maximum},
                                         {&a, Statistic::maximum},
                                         {&b, Statistic::minimum}}) {
      const Place& place = arm->place();
      const Statistic wanted = statistic;
      const Place* stated = place.sibling([&](const Place& other) {
        return other.statistic == wanted && other.name->terms == place.name->terms &&
               other.unit == place.unit;
      });
      if (arm->operand.take == Take::value && stated == nullptr) return;
      ends.push_back(arm->operand.take == Take::value ? Operand{stated} : statistic_of(place, statistic));
    }
    if (has_direction && a.place().unit == b.place().unit && claim_.unit.dimension == Dimension::none &&
        is_level(claim_.statistic))
      search_.propose(
          claim_, {.rule = &k_bound, .fit = Fit::certain, .formula = "ab/cd/~", .operands = std::move(ends)});
  }

  Search& search_;
  const Place& claim_;
  const Name& kind_;
  Terms subject_, context_;
  bool is_speedup_, is_change_, is_vague_;
  const Rule& rule_;
  std::vector<Nearby> arms_;
};

}  // namespace

bool names_a_comparison(const Name& name) {
  return name.has(words::k_speedup) || name.has(words::k_ratio) || name.has(words::k_change) ||
         name.has(words::k_ratio_hint) || name.has(words::k_change_hint);
}

bool is_comparison_rule(const Rule& rule) {
  return &rule == &k_speedup || &rule == &k_ratio || &rule == &k_change;
}

void propose_comparison(Search& search, const Place& claim) {
  // `max_ratio` is a limit or the largest of many, and `minus_cost` one side of a finite difference.
  const std::string_view first =
      claim.title().words.empty() ? std::string_view() : claim.title().words.front();
  if (first == "minus" || first == "max" || first == "min") return;
  if (is_a_spread(claim.statistic) || claim.title().has(words::k_low_end) ||
      claim.title().has(words::k_high_end) || claim.title().has(words::k_interval))
    return;
  // In `speedup: {"parse": 1.5, "emit": 4.5}` the object names the kind. The name of a case names none.
  const Place& owner = claim.owner();
  const Name& kind = *owner.name;
  const bool is_only_a_kind =
      !owner.is_case && (kind.is(words::k_change) || kind.is(words::k_ratio) || kind.is(words::k_speedup));
  const bool holds_only_numbers = (owner.rows() != nullptr && owner.rows()->is_number()) ||
                                  std::ranges::all_of(owner.children, &Place::is_number);
  const bool is_of_its_kind = claim.statistic == Statistic::none
                                  ? is_only_a_kind || holds_only_numbers
                                  : is_only_a_kind && !claim.title().terms.empty();
  if (names_a_comparison(claim.title())) {
    ComparisonProposer(search, claim, claim.title()).propose();
  } else if (!owner.is_row && is_of_its_kind && names_a_comparison(kind) && !kind.has(words::k_change_hint)) {
    ComparisonProposer(search, claim, kind).propose();
  }
}

}  // namespace benchaudit::derived
