// The judge: which of the relations proposed for a value binds it. Nothing but its other values decides that.
#include <fmt/format.h>

#include <algorithm>

#include "relations/findings.h"

namespace benchaudit::relations {
namespace {

const BuiltinRule k_search_limit({
    .id = "pattern/search-limit",
    .severity = Severity::note,
    .summary = "A bound of the search for evidence was reached",
    .explanation = R"(The search reads at most 400 files of 12 shapes around a receipt, and 100,000 different fields of it.
Values whose evidence lies beyond that are unverifiable, though they might have been checked.)",
    .remedy = "Give each run a folder of its own, or name the raw file in the receipt.",
});

/// Like values that break a relation this often, and never keep it, show that its names mean something else.
constexpr int k_breaks_in_like_files = 2;

using State = Trial::Outcome::State;

/// A relation as it stands for one value, without that value.
struct Reading {
  Trial* trial = nullptr;
  const Standing* standing = nullptr;
  Support like;  ///< In like rows, and in like files where those were needed.
  Support kin;

  Fit fit() const { return trial->relation.fit; }
  auto merit() const { return std::tuple(!trial->relation.only_bounds(), std::round(like.bits + std::min(kin.bits, 32.0F)) - 8 * static_cast<float>(like.breaks), fit()); }
};

class Judge {
 public:
  explicit Judge(Search& search, std::vector<Decision>& decisions)
      : search_(search), ledger_(search.receipt.ledger), decisions_(decisions), judged_(search.receipt.document.node_count()) {
    for (const Trial& trial : search.trials()) {
      for (const Hash kin : trial.relation.kin) {
        // Of a field's variants, the one that fares best speaks for it.
        Support& best = by_field_[model::mixed(kin, trial.claim->id)];
        if (best.holds + best.breaks > 0 && std::pair(best.holds, best.bits) >= std::pair(trial.own.holds, trial.own.bits)) continue;
        by_kin_[kin] = by_kin_[kin] - best + trial.own;
        best = trial.own;
      }
    }
  }

  void judge(const Place& place) {
    const std::span<Trial* const> trials = search_.trials_of(place);
    if (trials.empty()) return;
    std::vector<const Rule*> sure_rules;
    kin_.clear();
    for (const Trial* trial : trials) {
      kin_.push_back(kin_of(*trial));
      const Rule* rule = trial->relation.rule;
      if (trial->relation.fit == Fit::certain && std::find(sure_rules.begin(), sure_rules.end(), rule) == sure_rules.end()) sure_rules.push_back(rule);
    }
    for (Cell cell = 0; cell < place.cells.size(); ++cell) {
      const Value value = place.cells[cell];
      if (judged_[value.id()] || ledger_.is_settled(value)) continue;
      // Readings that are all certain are no rivals: a total is both its parts and the number of its rows.
      for (const Rule* rule : sure_rules) judge(trials, cell, rule);
      if (!judged_[value.id()]) judge(trials, cell, nullptr);
    }
  }

  void finish() {
    report_breaks(search_, std::move(breaks_));
    for (const auto& [claim, rule, reason] : undecided_) {
      if (!ledger_.has_claim(claim)) ledger_.unverifiable(*rule, claim, reason);
    }
  }

 private:
  struct Undecided {
    Value claim;
    const Rule* rule;
    std::string_view reason;
  };

  Support kin_of(const Trial& trial) {
    Support best;
    for (const Hash kin : trial.relation.kin) {
      const Support others = by_kin_[kin] - by_field_[model::mixed(kin, trial.claim->id)];
      const auto merit = [&](const Support& support) { return std::pair(standing_of(std::min(trial.relation.fit, Fit::plausible), support, settings()) != nullptr, support.bits); };
      if (others.holds > 0 && merit(others) > merit(best)) best = others;
    }
    return best;
  }

  const Settings& settings() const { return search_.receipt.settings; }

  Reading read(Trial& trial, const Support& kin, Cell cell, bool with_like_files) {
    Reading reading{&trial, nullptr, trial.own - trial.outcomes[cell].support(), kin};
    const Fit fit = reading.fit();
    // Other fields cannot vouch for what the field's own values contradict.
    const auto stand = [&] {
      const Standing* alone = standing_of(fit, reading.like, settings());
      return alone != nullptr || 2 * reading.like.breaks > reading.like.holds ? alone : standing_of(fit, reading.like + kin, settings());
    };
    reading.standing = stand();
    // An error never rests on like files, so that no change to one file makes an error in another.
    if (!with_like_files || (reading.standing != nullptr && reading.standing->of_a_break == Severity::error)) return reading;
    if (reading.like.holds == 0 && reading.like.breaks >= k_breaks_in_like_files && fit < Fit::likely) return reading;
    reading.like = reading.like + search_.in_like_files(trial);
    reading.standing = stand();
    if (reading.standing != nullptr && reading.standing->of_a_break == Severity::error) reading.standing = standing_of(fit, {}, settings());
    if (reading.like.holds == 0 && search_.in_like_files(trial).breaks >= k_breaks_in_like_files) reading.standing = nullptr;
    return reading;
  }

  /// Among the relations of `sure_rule`, or else among all.
  const Reading* best_reading(std::span<Trial* const> trials, Cell cell, const Rule* sure_rule, bool with_like_files) {
    readings_.clear();
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (trials[i]->outcomes[cell].state != State::no_evidence && (sure_rule == nullptr || trials[i]->relation.rule == sure_rule))
        readings_.push_back(read(*trials[i], kin_[i], cell, with_like_files));
    }
    const Reading* best = nullptr;
    for (const Reading& reading : readings_) {
      if (reading.standing == nullptr || (sure_rule != nullptr && reading.fit() != Fit::certain)) continue;
      if (best == nullptr || reading.merit() > best->merit()) best = &reading;
    }
    return best;
  }

  /// A reading that explains the value, and whatever the best one explains of the others.
  const Reading* rival_of(const Reading& best, Cell cell) const {
    const Reading* found = nullptr;
    for (const Reading& rival : readings_) {
      const Trial::Outcome& outcome = rival.trial->outcomes[cell];
      if (!outcome.holds() || rival.like.breaks > best.like.breaks || 2 * rival.like.bits < best.like.bits) continue;
      if (rival.trial->relation.only_bounds()) continue;
      if (rival.standing != nullptr && outcome.state == State::holds) return &rival;
      if (found == nullptr && (rival.standing != nullptr || outcome.bits >= bits_to_explain(rival.fit()))) found = &rival;
    }
    return found;
  }

  void judge(std::span<Trial* const> trials, Cell cell, const Rule* sure_rule) {
    const auto holds = [&](const Reading* reading) { return reading != nullptr && reading->trial->outcomes[cell].holds(); };
    const Reading* best = best_reading(trials, cell, sure_rule, false);
    // Most values are settled by their own file.
    if (sure_rule == nullptr && !holds(best) && (best == nullptr || best->standing->of_a_break != Severity::error))
      best = best_reading(trials, cell, sure_rule, true);
    if (best == nullptr) return;
    if (const Reading* rival = holds(best) ? nullptr : rival_of(*best, cell)) best = rival;
    const Trial& trial = *best->trial;
    const Rule& rule = *trial.relation.rule;
    const Value value = trial.claim->cells[cell];
    if (!holds(best) && best->fit() < Fit::certain && !trial.claim->in_view && search_.is_explained_in_a_view(value)) return;
    const auto leave_undecided = [&](std::string_view reason) {
      if (best->fit() < Fit::likely) return;
      undecided_.push_back({value, &rule, reason});
      decisions_.push_back({&trial, cell, ClaimStatus::unverifiable});
    };
    if (best->standing == nullptr) return leave_undecided("several readings are possible");
    const Excuse* excuse = excuse_for({search_, trial, cell, best->kin}, holds(best));
    if (excuse != nullptr && excuse->effect != Excuse::Effect::leaves_doubt) return leave_undecided(excuse->reason);
    if (trial.outcomes[cell].state == State::holds_loosely)
      return leave_undecided(trial.relation.only_bounds() ? "it lies within its bounds, which is all that can be checked" : "its evidence has too few digits to show a wrong value");
    judged_[value.id()] = true;
    decisions_.push_back({&trial, cell, holds(best) ? ClaimStatus::verified : ClaimStatus::refuted});
    if (holds(best)) {
      ledger_.verified(rule, value, settings().keep_claims ? fmt::format("{}; {}", formula_text(trial), best->standing->name) : std::string());
      return;
    }
    Severity severity = excuse != nullptr ? Severity::warning : best->standing->of_a_break;
    if (best->fit() != Fit::certain) severity = std::min(severity, rule.severity);
    breaks_.push_back({&trial, cell, severity, best->like.holds > 0 ? best->like : best->like + best->kin, excuse});
  }

  Search& search_;
  Ledger& ledger_;
  std::vector<Decision>& decisions_;
  std::vector<bool> judged_;  ///< By node.
  std::unordered_map<Hash, Support> by_kin_, by_field_;
  std::vector<Support> kin_;  ///< For each trial of the present place.
  std::vector<Reading> readings_;
  std::vector<Break> breaks_;
  std::vector<Undecided> undecided_;
};

}  // namespace

void Search::conclude() {
  Judge judge(*this, decisions_);
  for (const bool views : {false, true}) {
    for (const Place& place : model().places()) {
      if (place.in_view == views) judge.judge(place);
    }
  }
  judge.finish();
  for (const auto& [claim, rule, reason] : expected_) {
    for (const Value value : claim->cells) {
      if (value.is_number() && !receipt.ledger.has_claim(value) && !receipt.covered(family_of(rule->id))) receipt.ledger.unverifiable(*rule, value, reason);
    }
  }
  if (model().is_cut) receipt.ledger.report(k_search_limit, receipt.root(), {.message = "it has too many different fields, and the last were not checked"});
  if (scene.unread() > 0 && !expected_.empty())
    receipt.ledger.report(k_search_limit, receipt.root(), {.message = fmt::format("{} files around it were not searched for its evidence", scene.unread())});
}

}  // namespace benchaudit::relations
