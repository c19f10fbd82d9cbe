// Rates and times for each item, against an amount and a time.
#include <algorithm>

#include "checks/derived/parts.h"
#include "model/words.h"

namespace benchaudit::derived {
namespace {

using namespace relations;

const BuiltinRule k_rate({
    .id = "derived/rate",
    .summary = "A rate is not its amount over its time",
    .explanation =
        R"(A throughput or a time per item is recomputed from the amount and the time beside it, in their units, or from the sums
of two columns. `{"items": 500, "elapsed_ms": 250.0, "items_per_s": 2600.0}` is wrong, since the rate is 2000. A rate
may rest on a time that is not recorded, so it is a warning unless like values confirm the formula.)",
    .remedy = "Recompute the rate from the amount and the time beside it. If it rests on another time or "
              "amount, record that too.",
});

const WordList k_good_part("derived.good_part");

constexpr std::size_t k_most_times = 3;
constexpr std::size_t k_most_amounts = 4;

const Terms& rate_terms() {
  static const Terms k_terms = terms_of({&words::k_throughput, &words::k_share});
  return k_terms;
}

class RateProposer {
 public:
  RateProposer(Search& search, const Place& claim)
      : search_(search),
        claim_(claim),
        subject_(telling_without(claim.title().terms, rate_terms())),
        context_(context_of(claim)) {
    for (Nearby& nearby : numbers_near(claim, k_operands_in_reach, [&](const Place& place) {
           return (is_a_time(place) || is_an_amount(place)) && !are_in_rival_cases(claim, place);
         })) {
      if (is_a_time(nearby.place())) times_.push_back(nearby);
      if (is_an_amount(nearby.place())) amounts_.push_back(std::move(nearby));
    }
    add_statistics_of_rows(
        search, claim, Statistic::sum, [&](const Place& column) { return is_a_time(column); }, times_);
    add_statistics_of_rows(
        search, claim, Statistic::sum, [&](const Place& column) { return is_an_amount(column); }, amounts_);
    keep_best(times_, k_most_times);
    keep_best(amounts_, k_most_amounts);
  }

  void propose() {
    search_.expect(claim_, k_rate, "its amount and its time were not found");
    for (const Nearby& time : times_) {
      for (const Nearby& amount : amounts_) {
        if (propose_quotient(amount, time) && !search_.is_open(claim_)) return;
      }
      // One item takes the whole time: frames a second beside the time of a frame.
      if (!claim_.is_time && propose_formula("1a/", {time.operand}, nullptr, time, fit_of_one_item(time)) &&
          !search_.is_open(claim_))
        return;
    }
  }

 private:
  bool is_a_time(const Place& place) const {
    const bool is_summary = is_plain_or_sum(place.statistic) || is_level(place.statistic) ||
                            place.statistic == Statistic::minimum;
    return place.is_time && is_summary && place.role != model::Role::limit &&
           (!claim_.is_time || !place.title().has(words::k_per));
  }

  static bool is_an_amount(const Place& place) {
    const Dimension dimension = place.unit.dimension;
    return !place.is_time && place.role != model::Role::limit &&
           (dimension == Dimension::size ||
            (dimension == Dimension::none && (place.is_whole || is_level(place.statistic))));
  }

  std::size_t shared_with(const Nearby& nearby) const {
    return subject_.size() - count_without(subject_, nearby.terms);
  }
  std::size_t unasked_in(const Nearby& nearby) const {
    return count_without(nearby.place().title().terms, subject_, context_);
  }

  /// A rate of requests, or of nothing in particular, is of the cases that finished.
  bool counts_cases(const Nearby& amount) const {
    static const Terms k_case_terms = terms_of({&words::k_case});
    const Name& name = amount.place().title();
    const bool is_of_cases = count_without(subject_, k_case_terms) == 0;
    return is_of_cases && model::ending_named(name) <= model::Ending::succeeded &&
           (name.has(words::k_finished) || name.has(words::k_succeeded) || name.ends_with(words::k_case));
  }

  bool is_named(const Nearby& amount) const {
    const bool is_of_bytes = amount.place().unit.dimension == Dimension::size &&
                             (claim_.title().has(words::k_throughput) || model::has(subject_, byte_term()));
    return shared_with(amount) > 0 || is_of_bytes || counts_cases(amount);
  }

  static Term byte_term() {
    static const Term k_byte = parse_name("mb_per_s").terms.front();
    return k_byte;
  }

  void keep_best(std::vector<Nearby>& operands, std::size_t most) const {
    const auto cost = [&](const Nearby& nearby) {
      const Place& place = nearby.place();
      const bool is_asked_statistic = place.statistic == claim_.statistic ||
                                      (is_plain_or_sum(place.statistic) && is_plain_or_sum(claim_.statistic));
      return static_cast<double>(unasked_in(nearby)) - 2.0 * static_cast<double>(shared_with(nearby)) +
             0.5 * nearby.distance +
             (is_asked_statistic                                                                  ? 0
              : place.statistic == Statistic::percentile || place.statistic == Statistic::minimum ? 1.2
                                                                                                  : 0.6) -
             (!place.is_time && is_named(nearby) ? 3 : 0);
    };
    std::ranges::stable_sort(operands, [&](const Nearby& a, const Nearby& b) { return cost(a) < cost(b); });
    operands.resize(std::min(operands.size(), most));
  }

  Fit fit_of(const Nearby& amount, const Nearby& time) const {
    Terms left = telling_without(telling_without(subject_, amount.terms), time.terms);
    std::erase_if(left, [&](const Term& term) { return term == byte_term() || counts_cases(amount); });
    // Goodput is the throughput only while every request is good.
    if (!is_named(amount) || left.size() > 1 || claim_.title().has(k_good_part)) return Fit::hinted;
    // A latency is the time of one request among many at once, and a mean of rates is not the rate of means.
    const Place& duration = time.place();
    const bool is_whole_time = is_plain_or_sum(duration.statistic) &&
                               !duration.title().has(words::k_time_of_one_item) && unasked_in(time) == 0;
    const bool is_only_time =
        &time == &times_.front() && std::none_of(times_.begin() + 1, times_.end(), [&](const Nearby& other) {
          return other.distance <= time.distance && is_plain_or_sum(other.place().statistic) &&
                 shared_with(other) >= shared_with(time);
        });
    const bool is_the_only_amount = amounts_.size() == 1 && amount.distance <= 3 && shared_with(amount) > 0;
    const bool is_beside = (amount.distance <= 1 || is_the_only_amount) && time.distance <= 1 &&
                           amount.operand.take == Take::value && time.operand.take == Take::value;
    const bool is_all_of_it = unasked_in(amount) == 0 || counts_cases(amount);
    // The sum of the rows' amounts over that of their times, unless it fits the wall time, which is tried
    // too.
    const bool is_of_sums = amount.operand.take == Take::statistic && time.operand.take == Take::statistic &&
                            amount.place().row->cells.size() == duration.row->cells.size();
    if (is_of_sums && left.empty() && is_whole_time && is_all_of_it && !claim_.is_repeated() &&
        claim_.statistic == Statistic::none && !has_workers())
      return Fit::likely;
    // `decode_total_ms` and `decode_tokens` are of one phase, and every other such pair is tried too.
    const Terms& of_time = duration.title().terms;
    const bool is_one_phase = unasked_in(time) > 0 && unasked_in(amount) == unasked_in(time) &&
                              count_without(of_time, amount.terms) == 0 &&
                              duration.statistic == Statistic::sum;
    if (left.empty() && is_one_phase && is_beside && claim_.statistic == Statistic::none) return Fit::likely;
    if (!left.empty() || !is_whole_time || !is_only_time || !is_beside || !is_all_of_it ||
        claim_.statistic != Statistic::none || claim_.title().has(words::k_greatest))
      return Fit::plausible;
    // Two rates beside one time may each be of a phase.
    return claim_.sibling([](const Place& other) { return other.unit.dimension == Dimension::rate; }) ==
                       nullptr &&
                   shared_with(amount) > 0
               ? Fit::exact
               : Fit::likely;
  }

  bool has_workers() const {
    return declared_near(claim_, [](const Place& field) { return field.name->has(words::k_workers); }) !=
           nullptr;
  }

  /// Frames are drawn one after another. Requests may be served many at once.
  Fit fit_of_one_item(const Nearby& time) const {
    static const Terms k_frames = parse_name("fps").terms;
    if (!is_level(time.place().statistic) || time.distance > 1 || subject_ != k_frames) return Fit::hinted;
    return unasked_in(time) == 0 && amounts_.empty() ? Fit::likely : Fit::plausible;
  }

  bool propose_quotient(const Nearby& amount, const Nearby& time) {
    const Fit fit = fit_of(amount, time);
    const auto propose = [&](std::string_view per_time, std::string_view per_item,
                             std::vector<Operand> operands, Fit how) {
      return propose_formula(claim_.is_time ? per_item : per_time, std::move(operands), &amount, time, how);
    };
    if (propose("ab/", "ba/", {amount.operand, time.operand}, fit)) return true;
    if (fit < Fit::plausible) return false;
    // A rate of decoding leaves out the first token.
    if (propose("a1-b/", "ba1-/", {amount.operand, time.operand}, Fit::hinted)) return true;
    for (const Nearby& other : amounts_) {
      if (&other == &amount || other.operand.take != amount.operand.take) continue;
      // Input and output tokens together; so many steps in each of so many worlds.
      const bool is_second_part = shared_with(other) > 0 && other.place().order > amount.place().order;
      if (is_second_part &&
          propose("ac+b/", "bac+/", {amount.operand, time.operand, other.operand}, Fit::plausible))
        return true;
      if (!is_second_part && other.operand.take == Take::value &&
          propose("ac*b/", "bac*/", {amount.operand, time.operand, other.operand}, Fit::hinted))
        return true;
    }
    return false;
  }

  bool propose_formula(std::string_view formula, std::vector<Operand> operands, const Nearby* amount,
                       const Nearby& time, Fit fit) {
    const Unit& time_unit = time.place().unit;
    std::vector<double> seconds{time_unit.scale};
    if (time_unit.dimension == Dimension::none) seconds = {1, 1e-3, 1e-9};
    std::vector<double> factors;
    for (const double second : seconds) {
      const double size = amount != nullptr ? amount->place().unit.scale : 1;
      const double factor = claim_.is_time ? second / claim_.unit.scale : size / second / claim_.unit.scale;
      factors.push_back(factor);
      // Megabytes may be binary, and "gbps" may be of bits.
      const double thousands = std::round(std::log10(claim_.unit.scale) / 3);
      if (!claim_.is_time && thousands > 0)
        factors.insert(factors.end(), {factor * std::pow(1000.0 / 1024, thousands), factor * 8});
    }
    Relation relation{
        .rule = &k_rate, .fit = fit, .formula = std::string(formula), .operands = std::move(operands)};
    // Another rate over the same time shows that it is the time of the run.
    relation.freedom = amount == nullptr && fit < Fit::plausible ? 1 : 0;
    if (amount != nullptr && fit >= Fit::plausible && is_plain_or_sum(claim_.statistic))
      relation.kin = {model::mixed(claim_.parent->id, time.operand.id())};
    return propose_scaled(search_, claim_, std::move(relation), factors);
  }

  Search& search_;
  const Place& claim_;
  Terms subject_, context_;
  std::vector<Nearby> times_, amounts_;
};

}  // namespace

void propose_rate(Search& search, const Place& claim) {
  const Name& name = claim.title();
  const bool is_rate = claim.unit.dimension == Dimension::rate ||
                       (name.has(words::k_throughput) && claim.unit.dimension == Dimension::none) ||
                       (claim.is_time && name.has(words::k_per));
  const bool is_comparison =
      name.has(words::k_speedup) || name.has(words::k_ratio) || name.has(words::k_change);
  // A peak rate is of some window of the run.
  const bool is_typical = is_plain_or_sum(claim.statistic) || claim.statistic == Statistic::mean ||
                          claim.statistic == Statistic::median;
  if (is_rate && !is_comparison && is_typical && !(claim.is_row && !claim.is_keyed))
    RateProposer(search, claim).propose();
}

}  // namespace benchaudit::derived
