// What was proven at the base must stay proven.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "checks/change/parts.h"
#include "claims/cases.h"
#include "relations/findings.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

const BuiltinRule k_broken_relation({
    .id = "change/broken-relation",
    .summary = "A value no longer follows from what it followed from at the base",
    .explanation =
        R"(Under `--changed`: at the base, `score` was `work / elapsed` in every row. Now it is not. Names alone may leave open how a value is made, but the base shows it. Every other reading that held at the base is tried as well, and none holds. It is a warning if the receipt itself is as it was, and only its evidence has changed.)",
    .remedy = "Commit the benchmark's output whole, with its raw files. If the value is now defined "
              "otherwise, give it a new key.",
});

const BuiltinRule k_unverified({
    .id = "change/unverified",
    .severity = Severity::warning,
    .summary = "A claim that was verified at the base no longer is",
    .explanation =
        R"(Under `--changed`: `median_ms` is still there, but its `samples_ms` or its raw file is gone. A value without evidence cannot be refuted, so removing the evidence would otherwise let any value pass.)",
    .remedy = "Keep the evidence beside the claim.",
});

const BuiltinRule k_removed_file({
    .id = "change/removed-file",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A change removes a raw file that a receipt rested on",
    .explanation =
        R"(Under `--changed`: the base's receipt pinned `run-3.log`, or was checked against `raw.csv`, and the change deletes that file without adding another in its place.)",
    .remedy = "Keep the raw files for as long as their summary.",
});

using relations::Decision;
using relations::Trial;

class ProofChecker {
 public:
  ProofChecker(const Version& before, const Version& after)
      : before_(before), after_(after), ledger_(after.receipt.ledger) {
    for (const Decision& decision : after.search.decisions()) {
      if (decision.status == ClaimStatus::unverifiable) excused_.insert(decision.claim().id());
    }
    for (const Ledger::Entry& entry : ledger_.findings()) {
      if (entry.severity() != Severity::error) continue;
      for (const Value value : entry.detail.related) blamed_.insert(value.id());
    }
  }

  void bind_relations() {
    std::map<std::uint32_t, std::unordered_map<Hash, const Trial*>> verified;  // By place, then by address.
    for (const Decision& decision : before_.search.decisions()) {
      if (decision.status == ClaimStatus::verified && decision.trial->always_holds() &&
          decision.claim().is_number())
        verified[decision.trial->claim->order].emplace(before_.address(decision.claim()), decision.trial);
    }
    for (const auto& [order, trials] : verified) {
      const Place& old_place = *trials.begin()->second->claim;
      const Place* place = after_.search.model().with_id(old_place.id);
      for (Cell cell = 0; place != nullptr && cell < place->cells.size(); ++cell) {
        const Value value = place->cells[cell];
        const auto trial = trials.find(after_.address(value));
        if (trial != trials.end() && std::isfinite(value.number()) && !ledger_.is_settled(value))
          bind(*trial->second, *place, cell);
      }
    }
  }

  void report_unverified() {
    std::unordered_set<NodeId> flagged = blamed_;
    for (const Ledger::Entry& entry : ledger_.findings()) {
      if (entry.severity() == Severity::note) continue;
      flagged.insert(entry.at.id());
      for (const Value member : entry.detail.members) flagged.insert(member.id());
    }
    // A source that has moved on has its own rules, and a new commit may not be in this clone.
    std::unordered_set<Hash> done;
    for (const Pin& pin : before_.receipt.facts.pins) {
      if (!pin.is_artifact) done.insert(before_.address(pin.claim));
    }
    const auto was_verified = [&](Value value) {
      return before_.receipt.ledger.has_claim(value, ClaimStatus::verified);
    };
    for (const Ledger::Claim& claim : before_.receipt.ledger.claims()) {
      const Hash address = before_.address(before_.receipt.document.value(claim.node));
      if (claim.status != ClaimStatus::verified || family_of(claim.rule->id) == "provenance" ||
          !done.insert(address).second || !std::ranges::all_of(before_.at(address), was_verified))
        continue;
      for (const Value value : after_.at(address)) {
        if (value.is_null() || ledger_.is_settled(value) || flagged.contains(value.id()) ||
            fitting_.contains(value.id()))
          continue;
        // A flag is verified only among others that differ from it, which an honest run may lack.
        if (value.is_boolean() && !ledger_.has_claim(value)) continue;
        ledger_.report(k_unverified, value,
                       {.message = fmt::format("{} was verified at the base by {}, and no longer is",
                                               case_label(after_.receipt, value), claim.rule->id),
                        .cause = "unverified"});
      }
    }
  }

 private:
  /// Nothing if its evidence is not in the new version.
  std::optional<Interval> evaluate(const Trial& trial, const Place& place, Cell cell) {
    relations::Evaluator& evaluator = after_.search.evaluator;
    const auto [adopted, is_new] = adopted_.try_emplace(&trial);
    if (is_new) adopted->second = evaluator.adopt(trial.relation, before_.search.model());
    std::optional<relations::Relation>& relation = adopted->second;
    if (!relation) return std::nullopt;
    relation->has_exact_operands = false;
    return evaluator.evaluate(place, cell, *relation);
  }

  void bind(const Trial& trial, const Place& place, Cell cell) {
    const Value value = place.cells[cell];
    const auto fits = [&](const std::optional<Interval>& computed) {
      return computed && agreement(value, *computed, place.is_count).holds;
    };
    // With three samples, p95 is also their maximum, so the base may not show which reading is meant.
    const bool has_reading =
        std::ranges::any_of(before_.search.trials_of(*trial.claim), [&](const Trial* other) {
          return other->always_holds() && !other->relation.only_bounds() &&
                 fits(evaluate(*other, place, cell));
        });
    if (has_reading) fitting_.insert(value.id());
    const std::optional<Interval> computed = evaluate(trial, place, cell);
    if (has_reading || !computed || blamed_.contains(value.id()) || has_honest_reading(place, cell)) return;
    // The judge may have warned of it, for want of the proof that the base gives.
    std::erase_if(ledger_.findings(), [&](const Ledger::Entry& entry) {
      return entry.at == value && entry.rule == trial.relation.rule && entry.severity() == Severity::warning;
    });
    Detail detail{
        .message = fmt::format("{} is {}, but {} is {}, and at the base the two agreed",
                               case_label(after_.receipt, value), show(value),
                               relations::formula_text(before_.search, trial), show_number(computed->value)),
        .stated = scalar_of(value),
        .computed = computed->value,
        .cause = std::to_string(trial.id)};
    for (const relations::Operand& operand : trial.relation.operands) {
      const Place* evidence = operand.place->model == &before_.search.model()
                                  ? after_.search.model().with_id(operand.place->id)
                                  : nullptr;
      if (evidence != nullptr && is_beside(place, *evidence))
        detail.related.push_back(beside(place, cell, *evidence));
    }
    // An index over many runs is often made again only after the merge.
    if (is_untouched_) detail.severity = Severity::warning;
    ledger_.refuted(k_broken_relation, value, std::move(detail));
  }

  /// The new version may explain the value in a way that the base did not need, as by leaving out failed
  /// runs.
  bool has_honest_reading(const Place& place, Cell cell) const {
    if (excused_.contains(place.cells[cell].id())) return true;
    return std::ranges::any_of(after_.search.trials_of(place), [&](const Trial* trial) {
      return trial->outcomes[cell].holds() && !trial->relation.only_bounds() &&
             trial->relation.fit >= relations::Fit::likely;
    });
  }

  const Version& before_;
  const Version& after_;
  Ledger& ledger_;
  bool is_untouched_ = before_.receipt.document.text() == after_.receipt.document.text();
  std::unordered_map<const Trial*, std::optional<relations::Relation>> adopted_;
  std::unordered_set<NodeId> excused_;
  std::unordered_set<NodeId> blamed_;   ///< They take part in an error that has been reported.
  std::unordered_set<NodeId> fitting_;  ///< The base's relation still holds for them.
};

/// The other files that its verified claims rest on.
std::set<std::string> evidence_files(const Receipt& receipt) {
  std::set<std::string> paths;
  for (const Pin& pin : receipt.facts.pins) {
    if (pin.is_artifact && pin.state == Pin::State::matches) paths.insert(pin.path);
  }
  if (!receipt.facts.relations) return paths;
  std::set<const model::Model*> models{&receipt.facts.relations->model()};
  for (const Decision& decision : receipt.facts.relations->decisions()) {
    for (const relations::Operand& operand : decision.trial->relation.operands) {
      if (decision.status != ClaimStatus::verified || !models.insert(operand.place->model).second) continue;
      for (const model::File& file : operand.place->model->files) paths.insert(file.path);
    }
  }
  return paths;
}

}  // namespace

void check_proofs(const Version& before, const Version& after) {
  ProofChecker checker(before, after);
  checker.bind_relations();
  checker.report_unverified();
}

void report_removed_files(Receipt& receipt, const Receipt& before) {
  const std::set<std::string> old_files = evidence_files(before);
  // A new run may give its files new names.
  if (evidence_files(receipt).size() >= old_files.size()) return;
  for (const std::string& path : old_files) {
    const auto is_still_pinned = [&](const Pin& pin) { return pin.path == path; };
    if (receipt.source.stat(path) || std::ranges::any_of(receipt.facts.pins, is_still_pinned)) continue;
    receipt.ledger.report(
        k_removed_file, receipt.root(),
        {.message = fmt::format("this change removes {}, which the receipt rested on", clip(path, 160)),
         .cause = "removed"});
  }
}

}  // namespace benchaudit::change
