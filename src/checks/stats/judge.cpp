#include "checks/stats/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "checks/stats/certainty.h"
#include "checks/stats/methods.h"
#include "checks/stats/rules.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

const BuiltinRule k_no_samples({
    .id = "stats/no-samples",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A statistic stands in for a measurement that was never made",
    .explanation = "The list of samples is empty, and the statistic beside it is zero or not finite. "
                   "`{\"samples\": [], \"median\": 0}` reads as an instant run, when nothing ran.",
    .remedy = "Record the case as failed, and leave its statistics out or null.",
});

/// Beyond this many samples, `related` names their list and not each of them.
constexpr std::size_t k_most_related_samples = 64;

std::string where(const Option& option) {
  const Candidate& candidate = option.candidate;
  std::string place = candidate.container.pointer();
  if (candidate.index != nullptr) {
    const Table& table = candidate.index->table();
    place = place.empty() ? fmt::format("column `{}`", table.label(*candidate.column))
                          : fmt::format("column `{}` of {}", table.label(*candidate.column), place);
    for (std::size_t i = 0; i < std::min<std::size_t>(candidate.selection.columns.size(), 3); ++i) {
      const Column& column = table.columns[candidate.selection.columns[i]];
      place += fmt::format("{} {} = {}", i == 0 ? " with" : ",", table.label(column),
                           show(table.cell(column, candidate.selection.rows->front())));
    }
  }
  if (place.empty() && candidate.container.is_object()) return "the numbered fields";
  return candidate.file.empty() ? place
                                : fmt::format("{}{}{}", place, place.empty() ? "" : " in ", candidate.file);
}

Detail mismatch(const Block& block, const Option& option, const Stated& stated, double computed) {
  Detail detail{.message = fmt::format("`{}` is {}, but the {} of the {} in {} is {}",
                                       clip(stated.value.key(), 60), show(stated.value), describe(stated),
                                       counted(option.samples.values().size(), "sample"), where(option),
                                       show_number(computed)),
                .stated = stated.value.number(),
                .computed = computed,
                .related = {option.candidate.container},
                .samples = option.samples.numbers()};
  const std::vector<Value>& values = option.samples.values();
  if (values.size() <= k_most_related_samples)
    detail.related.insert(detail.related.end(), values.begin(), values.end());
  for (double& sample : detail.samples) sample *= option.scale(block, stated);
  return detail;
}

class Judge {
 public:
  Judge(Receipt& receipt, const std::vector<Block>& blocks, Bindings& bindings,
        const Declarations& declarations)
      : receipt_(receipt),
        ledger_(receipt.ledger),
        blocks_(blocks),
        bindings_(bindings),
        certainty_(receipt, declarations) {}

  void run() {
    for (const Stray& stray : settle_methods(receipt_, blocks_, bindings_)) report_stray(stray);
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      for (std::size_t c = 0; c < blocks_[b].claims.size(); ++c) judge_claim(b, c);
    }
  }

 private:
  void report_stray(const Stray& stray) {
    const Block& block = blocks_[stray.block];
    const Stated& stated = block.claims[stray.claim];
    Option& option = *bindings_.chosen(stray.block);
    if (!strays_.emplace(stray.block, stray.claim).second || stated.tentative) return;
    if (option.candidate.summarises != Statistic::none &&
        option.candidate.confidence == Confidence::doubtful) {
      leave_open(block, stated, "no list in the receipt is surely its samples");
      return;
    }
    Detail detail = mismatch(block, option, stated, stray.expected.computed);
    const Match& own = option.matches[stray.claim];
    detail.message +=
        own.method == stray.expected.method
            ? fmt::format("; {} like values follow from their samples exactly", stray.agreeing)
            : fmt::format(" by the method of {}; this one fits only `{}`",
                          counted(stray.agreeing, "like value"),
                          own.method == 0 ? "the usual" : method_name(stated.statistic, own.method));
    detail.severity = Severity::warning;
    ledger_.refuted(rule_of(stated.statistic), stated.value, std::move(detail));
  }

  void judge_claim(std::size_t b, std::size_t c) {
    const Block& block = blocks_[b];
    const Stated& stated = block.claims[c];
    const Option* option = bindings_.chosen(b);
    if (!strays_.empty() && strays_.contains({b, c})) return;
    if (option == nullptr) {
      leave_open(block, stated, "the receipt holds no samples for it");
    } else if (option->matches[c]) {
      // A limit that the samples happen to reach is still no claim.
      if (!stated.tentative || option->samples.can_show(stated.statistic))
        ledger_.verified(rule_of(stated.statistic), stated.value);
    } else if (option->samples.values().empty()) {
      report_empty(block, stated, *option);
    } else if (!std::isfinite(option->matches[c].computed) ||
               (!std::isfinite(stated.value.number()) && option->samples.values().size() == 1)) {
      leave_open(block, stated, "it is not defined for these samples");
    } else {
      judge_miss(b, c, *option);
    }
  }

  void leave_open(const Block& block, const Stated& stated, std::string_view reason) {
    if (!stated.tentative && !block.is_limit && !ledger_.has_claim(stated.value))
      ledger_.unverifiable(rule_of(stated.statistic), stated.value, reason);
  }

  void report_empty(const Block& block, const Stated& stated, const Option& option) {
    leave_open(block, stated, "its list of samples is empty");
    const bool stands_in = stated.value.number() == 0 || !std::isfinite(stated.value.number());
    if (!stands_in || stated.tentative || &stated != &block.first()) return;
    ledger_.report(k_no_samples, stated.value,
                   {.message = fmt::format("`{}` is {}, but {} holds no sample: nothing was measured",
                                           clip(stated.value.key(), 60), show(stated.value), where(option)),
                    .related = {option.candidate.container},
                    .cause = "empty"});
  }

  void judge_miss(std::size_t b, std::size_t c, const Option& option) {
    const Block& block = blocks_[b];
    const Stated& stated = block.claims[c];
    // A pack knows the receipt's own definitions.
    if (ledger_.is_settled(stated.value)) return;
    const Support support = bindings_.support(b, c);
    const auto severity =
        bindings_.is_taken(b) ? std::nullopt : certainty_.of_miss(block, option, c, support);
    if (!severity) {
      leave_open(block, stated, "no list in the receipt is surely its samples");
      return;
    }
    Detail detail = mismatch(block, option, stated, expected_value(block, option, c));
    detail.severity = severity;
    if (support.twins.misses > 0 && support.twins.misses >= support.twins.hits) {
      detail.cause = fmt::format("{} {}", option.recipe(), stated.value.key());
    }
    ledger_.refuted(rule_of(stated.statistic), stated.value, std::move(detail));
  }

  /// By the usual method, and as a percentage where the receipt gives one.
  static double expected_value(const Block& block, const Option& option, std::size_t c) {
    const Stated& stated = block.claims[c];
    const double usual = option.matches[c].computed;
    if (stated.statistic != Statistic::cv) return usual;
    const double percent = match_by(stated, option.samples, 1, 2).computed;
    return stated.unit.dimension == Dimension::percent || stated.value.number() > 10 * usual ? percent
                                                                                             : usual;
  }

  Receipt& receipt_;
  Ledger& ledger_;
  const std::vector<Block>& blocks_;
  Bindings& bindings_;
  Certainty certainty_;
  std::set<std::pair<std::size_t, std::size_t>> strays_;
};

}  // namespace

void judge(Receipt& receipt, const std::vector<Block>& blocks, Bindings& bindings,
           const Declarations& declarations) {
  Judge(receipt, blocks, bindings, declarations).run();
}

}  // namespace benchaudit::stats
