#include "replay/block_claim.h"

#include <fmt/core.h>

#include <algorithm>

#include "replay/comparison.h"
#include "replay/rules.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

using JudgementKind = Judgement::Kind;

/// A few nudged runs only sample the spread.
constexpr double k_spread_margin = 10;
/// Where training's own noise exceeds this share of a result, agreement is plausibility only.
constexpr double k_widest_band = 0.1;
/// A tensor is not confirmed if nearly all of it could as well be zero.
constexpr double k_least_telling = 0.1;
/// Cancelling terms are taken to explain a miss in no more than this share of the elements.
constexpr double k_most_cancelling = 0.25;
constexpr std::size_t k_most_related_parameters = 32;

class ClaimJudge {
 public:
  ClaimJudge(Receipt& receipt, const Block& block, const BlockClaim& claim, Reference& reference)
      : ledger_(receipt.ledger),
        block_(block),
        claim_(claim),
        reference_(reference),
        output_(reference.output(claim)),
        own_(warranted(output_, block.precision, claim.reduction)),
        position_(claim.value && !claim.reduction ? claimed_position() : 0),
        size_(claim.value ? std::abs(expected_number()) : output_.totals.max_abs) {
    if (claim.atol || claim.rtol)
      stated_ = {claim.atol ? claim.atol.number() : 0, claim.rtol ? claim.rtol.number() : 0};
  }

  void run() {
    if (!std::isfinite(output_.totals.norm))
      throw Obstacle(k_unconfirmed, claim_.entry, std::string(k_not_finite));
    if (stated_ && is_too_wide(*stated_)) widen_by_sensitivity();
    if (stated_ && is_too_wide(*stated_)) set_tolerance_aside();
    if (claim_.value) {
      judge_number();
    } else if (claim_.tensor()) {
      judge_tensor();
    } else {
      judge_bare_error();
    }
  }

 private:
  double expected_number() const {
    return claim_.reduction ? output_.totals[*claim_.reduction] : output_[position_];
  }

  std::size_t claimed_position() const {
    const kernels::Shape& shape = output_.shape();
    const kernels::Shape index =
        claim_.index.value_or(kernels::Shape(output_.size() == 1 ? shape.size() : 0));
    if (!std::equal(index.begin(), index.end(), shape.begin(), shape.end(), std::less<>())) {
      throw BlockMistake(
          claim_.entry,
          fmt::format(
              "`{}` has the shape {}, so `value` needs a `statistic`, or an `index` within that shape",
              clip(claim_.output, 40), kernels::show_shape(shape)));
    }
    std::size_t flat = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) flat = flat * shape[axis] + index[axis];
    return flat;
  }

  bool is_carried() const { return output_.tolerance.size() > 0; }

  /// Whether the neighbours of an element say more about its terms than the whole output does.
  bool can_be_local() const {
    return !is_carried() && !reference_.is_iterative() && !output_.bound && output_.scale == 0 &&
           output_.size() > 1 && block_.precision != kernels::Precision::exact;
  }

  /// A receipt can narrow the tolerance, and never widen it.
  double narrowed(double tolerance, double expected) const {
    return stated_ ? std::min(stated_->at(expected), tolerance) : tolerance;
  }

  double allowed_at(std::size_t i) const {
    const kernels::Tensor& each = is_carried() ? output_.tolerance : local_;
    return narrowed(each.size() > 0 ? each[i] : own_.at(output_[i]), output_[i]);
  }

  double allowed_for_number() const {
    if (!claim_.reduction || claim_.reduction == kernels::Reduction::first) return allowed_at(position_);
    const double expected = expected_number();
    return narrowed(
        is_carried() ? carried_to(output_, block_.precision, *claim_.reduction) : own_.at(expected),
        expected);
  }

  /// The most that a claim can ask for as one tolerance of all its elements.
  double widest() const {
    if (!is_carried()) return own_.at(size_);
    return std::max(own_.at(size_), claim_.reduction
                                        ? carried_to(output_, block_.precision, *claim_.reduction)
                                        : kernels::totals_of(output_.tolerance).max_abs);
  }

  bool zeros_pass(const Allowance& allowance) const { return size_ > 0 && allowance.at(size_) >= size_; }

  bool is_too_wide(const Allowance& stated) const {
    return std::max(stated.absolute, stated.relative * size_) > widest() ||
           (zeros_pass(stated) && !zeros_pass(own_));
  }

  void set_tolerance_aside() {
    const std::string message =
        fmt::format("the stated tolerance of {} is not applied: {} warrants {} for a result of size {}{}",
                    show_number(stated_->at(size_), 2), to_string(block_.precision), show_number(widest(), 2),
                    show_number(size_, 3),
                    zeros_pass(*stated_) ? ", and an output of zeros would meet the stated one" : "");
    const Value at =
        claim_.atol && stated_->absolute >= stated_->relative * size_ ? claim_.atol : claim_.rtol;
    ledger_.report(k_loose_tolerance, at, {message, scalar_of(at), widest(), {block_.at["precision"]}});
    stated_.reset();
  }

  /// It costs more runs, so it is done only where the plain tolerance is not enough.
  void widen_by_sensitivity() {
    if (noise_ || !reference_.is_iterative()) return;
    noise_ = k_spread_margin * spread_of(output_, reference_.nudged(claim_), claim_.reduction);
    own_.absolute += *noise_;
  }

  /// Where the whole output's tolerance passes the claim, tries that of each element. Further runs, which
  /// show how large the terms are, are made only if the neighbours alone do not pass it.
  void look_closer(FunctionRef<bool()> passes) {
    if (!can_be_local()) return;
    local_ = warranted_locally(output_, block_.precision, {}, 0);
    if (!passes())
      local_ =
          warranted_locally(output_, block_.precision, reference_.nudged(claim_), reference_.nudge_size());
  }

  /// Softens a miss that only the local tolerance finds in 16 bits, where it rests on an estimate.
  Judgement as_local_miss(double share_outside) const {
    const bool is_narrow = block_.precision != kernels::accumulator_of(block_.precision);
    if (local_.size() == 0 || !is_narrow || share_outside > k_most_cancelling)
      return {JudgementKind::differs};
    return {JudgementKind::doubtful, std::string(k_unknown_terms)};
  }

  void judge_number() {
    Match match{claim_.value.number(), printing_of(claim_.value), expected_number(), 0, reference_.doubt()};
    Judgement judgement;
    const auto passes = [&] {
      match.allowed = allowed_for_number();
      judgement = judge(match);
      return judgement.kind != JudgementKind::differs && judgement.kind != JudgementKind::doubtful;
    };
    if (!passes()) {
      widen_by_sensitivity();
    } else if (!claim_.reduction || claim_.reduction == kernels::Reduction::first) {
      look_closer(passes);
    }
    if (!passes() && judgement.kind == JudgementKind::differs) judgement = as_local_miss(0);
    const std::string what =
        claim_.index ? fmt::format("`{}{}`", clip(claim_.output, 40), kernels::show_shape(*claim_.index))
                     : describe_quantity(claim_.output, claim_.reduction);
    enter(k_value, claim_.value, judgement, match,
          [&] { return describe_miss(what, reference_.name(), match); });
  }

  StatedTensor stated_tensor() const {
    if (claim_.file) {
      StoredTensor stored = reference_.load(claim_);
      // A dump in a narrower format than the kernel's adds its own rounding.
      const ElementType& type = *stored.type;
      const bool narrower = type.roundoff > kernels::unit_roundoff(block_.precision) &&
                            block_.precision != kernels::Precision::exact;
      return {std::move(stored.tensor),
              narrower ? Allowance{type.smallest_step, type.roundoff} : Allowance{}};
    }
    const std::vector<Value> numbers = *flatten_numbers(claim_.values);
    if (numbers.size() == output_.size()) return listed_tensor(numbers);
    throw BlockMistake(claim_.values, fmt::format("`values` has {}, but `{}` has the shape {}",
                                                  counted(numbers.size(), "number"), clip(claim_.output, 40),
                                                  kernels::show_shape(output_.shape())));
  }

  void judge_tensor() {
    const StatedTensor stated = stated_tensor();
    TensorMatch match;
    const auto passes = [&] {
      match = compare_tensor(stated, output_, [&](std::size_t i) { return allowed_at(i); });
      return match.outside == 0;
    };
    passes() ? look_closer(passes) : widen_by_sensitivity();
    if (match.outside > 0 && (noise_ > 0 || local_.size() > 0)) passes();
    Judgement judgement;
    if (match.outside > 0) {
      judgement = match.max_abs_error <= reference_.doubt() * size_
                      ? Judgement{JudgementKind::doubtful, std::string(k_flipped_unit)}
                      : as_local_miss(static_cast<double>(match.outside) / output_.size());
    } else if (match.telling < k_least_telling && (size_ > 0 || match.worst.allowed > 0)) {
      judgement = {JudgementKind::inconclusive, std::string(k_below_floor)};
    } else if (match.needs_printing && match.max_printing > k_coarsest_printing * size_) {
      judgement = {JudgementKind::inconclusive, std::string(k_too_few_digits)};
    }
    enter(k_tensor, claim_.tensor(), judgement, match.worst, [&] {
      const std::string what =
          fmt::format("{} of {} {} outside the tolerance; the worst, `{}{}`,", match.outside,
                      counted(output_.size(), "element"), match.outside == 1 ? "is" : "are",
                      clip(claim_.output, 40), kernels::show_position(output_.shape(), match.worst_index));
      return describe_miss(what, reference_.name(), match.worst);
    });
    if (claim_.max_error) judge_measured_error(match);
  }

  /// An oracle with constants rounded to the kernel's precision would see a slightly different error.
  void judge_measured_error(const TensorMatch& tensor) {
    const double exact =
        warranted(output_, kernels::Precision::fp64, std::nullopt).at(size_) + tensor.max_printing;
    const Match match{claim_.max_error.number(), printing_of(claim_.max_error), tensor.max_abs_error, exact};
    const double gap = std::abs(match.stated - match.computed);
    Judgement judgement = judge(match);
    if (judgement.kind == JudgementKind::differs &&
        gap <= kernels::unit_roundoff(block_.precision) * size_ + noise_.value_or(0)) {
      judgement = {JudgementKind::inconclusive,
                   "the stated error is within one rounding of the measured one, as with another oracle"};
    } else if (judgement.reason == k_below_floor) {
      judgement = {};  // An error of about zero is what a float64 kernel should have.
    }
    enter(k_value, claim_.max_error, judgement, match, [&] {
      return describe_miss(fmt::format("the largest error of `{}`", clip(claim_.output, 40)),
                           "comparing it with " + reference_.name(), match);
    });
  }

  /// Without the tensor the error cannot be measured, but it can admit too much.
  void judge_bare_error() {
    const double least = claim_.max_error.number() - printing_of(claim_.max_error);
    if (std::isnan(least) || least > narrowed(widest(), size_)) widen_by_sensitivity();
    const Match match{claim_.max_error.number(), 0, narrowed(widest(), size_)};
    const Judgement judgement =
        least <= match.computed
            ? Judgement{JudgementKind::inconclusive,
                        "the error cannot be measured without the tensor, as `file` or `values`"}
            : Judgement{JudgementKind::differs};
    enter(k_value, claim_.max_error, judgement, match, [&] {
      return fmt::format("the stated error of {} is beyond the tolerance of {} for `{}` in {}",
                         show(claim_.max_error), show_number(match.computed, 2), clip(claim_.output, 40),
                         to_string(block_.precision));
    });
  }

  void enter(const Rule& rule, Value at, Judgement judgement, const Match& match,
             FunctionRef<std::string()> miss) {
    if (judgement.kind != JudgementKind::differs && noise_ > k_widest_band * size_) {
      judgement = {JudgementKind::inconclusive,
                   "plausibility only: this training run amplifies rounding too much to be confirmed"};
    }
    if (block_.precision == kernels::Precision::exact &&
        (output_.totals.max_abs >= 0x1p53 ||
         (judgement.kind == JudgementKind::differs && !kernels::is_whole(output_))))
      judgement = {JudgementKind::inconclusive, std::string(k_not_exact)};
    if (judgement.kind == JudgementKind::agrees) {
      ledger_.verified(rule, at);
    } else if (judgement.kind == JudgementKind::inconclusive) {
      ledger_.unverifiable(rule, at, judgement.reason);
      ledger_.report(k_unconfirmed, at,
                     {.message = judgement.reason, .severity = Severity::warning, .cause = judgement.reason});
    } else {
      Detail detail{miss(), match.stated, match.computed, evidence()};
      if (judgement.kind == JudgementKind::doubtful) {
        detail.message += "; " + judgement.reason;
        detail.severity = Severity::warning;
      }
      ledger_.refuted(rule, at, std::move(detail));
    }
  }

  std::vector<Value> evidence() const {
    std::vector<Value> related{block_.reference(), block_.at["precision"]};
    for (std::size_t i = 0; i < std::min(block_.parameters.size(), k_most_related_parameters); ++i)
      related.push_back(block_.parameters.at(i));
    if (block_.at["inputs"]) related.push_back(block_.at["inputs"]);
    return related;
  }

  Ledger& ledger_;
  const Block& block_;
  const BlockClaim& claim_;
  Reference& reference_;
  const kernels::Output& output_;
  Allowance own_;
  kernels::Tensor local_;  ///< Replaces `own_` once it is set.
  std::size_t position_;   ///< Of the element claimed.
  double size_;            ///< Of the number claimed, or of the tensor's largest element.
  std::optional<Allowance> stated_;
  std::optional<double> noise_;
};

}  // namespace

void judge_claim(Receipt& receipt, const Block& block, const BlockClaim& claim, Reference& reference) {
  ClaimJudge(receipt, block, claim, reference).run();
}

}  // namespace benchaudit::replay
