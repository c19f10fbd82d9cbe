// The judge: which of the relations proposed for a value binds it. Nothing but its other values decides that.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "relations/findings.h"
#include "util/text.h"

namespace benchaudit::relations {
namespace {

const BuiltinRule k_search_limit({
    .id = "pattern/search-limit",
    .severity = Severity::note,
    .summary = "A bound of the search for evidence was reached",
    .explanation =
        R"(The search reads at most 400 files of 12 shapes around a receipt, and 100,000 different fields of it, to a depth of 24.
Values whose evidence lies beyond that are unverifiable, though they might have been checked.)",
    .remedy = "Give each run a folder of its own, or name the raw file in the receipt.",
});

/// Like values that break a relation this often, and never keep it, show that its names mean something else.
constexpr int k_breaks_in_like_files = 2;
constexpr int k_namesakes_for_a_break = 6;
constexpr int k_kin_for_a_break = 4;
constexpr int k_holds_that_outweigh_a_fluke = 5;
constexpr int k_holds_beyond_guesses = 12;
constexpr int k_holds_that_need_no_like_files = 8;
constexpr double k_largest_slip_factor = 10;
constexpr float k_bits_of_kinship = 2;
constexpr float k_bits_that_confirm = 12;
constexpr float k_bits_of_a_shared_setting = 4;
/// Most readings of a value are variants of a few.
constexpr float k_share_of_chance = 0.5F;
constexpr std::size_t k_most_readings_set_aside = 3;

using State = Trial::Outcome::State;

bool settles_it(const Support& support) {
  return support.breaks == 0 && support.bits >= k_bits_that_settle_it;
}

/// Whether it is of single measurements in its own file, and not of their summaries.
bool is_of_its_own_samples(const Trial& trial) {
  const Operand& rows = trial.relation.operands.front();
  return rows.take == Take::statistic && is_plain_or_sum(rows.place->statistic) &&
         rows.place->model == trial.claim->model && trial.claim->statistic != Statistic::none;
}

/// A relation as it stands for one value, without that value.
struct Reading {
  Trial* trial = nullptr;
  const Standing* standing = nullptr;
  Support like;  ///< In like rows, and in like files where those were needed.
  Support kin;

  Fit fit() const { return trial->relation.fit; }
  auto merit() const {
    return std::tuple(!trial->relation.only_bounds(),
                      std::round(std::min(like.bits + std::min(kin.bits, 32.0F), k_bits_that_settle_it)) -
                          8 * static_cast<float>(like.breaks),
                      fit(), like.holds);
  }
};

class Judge {
 public:
  explicit Judge(Search& search, std::vector<Decision>& decisions)
      : search_(search),
        ledger_(search.receipt.ledger),
        decisions_(decisions),
        judged_(search.receipt.document.node_count()) {
    by_kin_.reserve(2 * search.trials().size());
    by_field_.reserve(3 * search.trials().size());
    for (const Trial& trial : search.trials()) {
      // A field that is computed in another way says nothing against its kin.
      const std::span<Trial* const> others = search.trials_of(*trial.claim);
      const auto explains_it = [&](const Trial* other) {
        return other->always_holds() && other->relation.fit >= Fit::hinted &&
               other->own.bits >= bits_to_explain(other->relation.fit);
      };
      const bool is_explained = trial.own.breaks > 0 && std::ranges::any_of(others, explains_it);
      for (const Hash kin : is_explained ? std::span<const Hash>() : trial.relation.kin) enter(kin, trial);
      if (trial.relation.fit == Fit::certain) continue;
      enter(namesakes_of(trial), trial);
      enter(model::mixed(namesakes_of(trial), form_of(trial)), trial);
    }
  }

  void judge(const Place& place) {
    const std::span<Trial* const> trials = search_.trials_of(place);
    if (trials.empty()) return;
    // A wrong value is still wrong when it has been copied.
    has_own_evidence_ = std::ranges::any_of(trials, [](const Trial* trial) {
      return trial->relation.fit >= Fit::likely && !trial->relation.is_copy() &&
             !trial->relation.only_bounds() && (trial->own.holds > 0 || trial->relation.fit >= Fit::exact);
    });
    std::vector<const Rule*> sure_rules;
    kin_.clear();
    for (const Trial* trial : trials) {
      kin_.push_back(kin_of(*trial));
      const Rule* rule = trial->relation.rule;
      if (trial->relation.fit == Fit::certain && !(has_own_evidence_ && trial->relation.is_copy()) &&
          std::ranges::find(sure_rules, rule) == sure_rules.end())
        sure_rules.push_back(rule);
    }
    // The search goes on for as long as nothing fits, so a wrong value has more readings than a right one.
    // Each pays only for those before it.
    std::array<int, static_cast<std::size_t>(Fit::likely)> readings{};
    for (Trial* trial : trials) {
      const auto fit = static_cast<std::size_t>(trial->relation.fit);
      for (std::size_t less = 0; less <= fit && less < readings.size(); ++less) ++readings[less];
      trial->bits_of_chance =
          fit < readings.size() ? k_share_of_chance * std::log2(static_cast<float>(readings[fit])) : 0;
    }
    for (Cell cell = 0; cell < place.cells.size(); ++cell) {
      const Value value = place.cells[cell];
      if (judged_[value.id()] || ledger_.is_settled(value)) continue;
      // Readings that are all certain are no rivals: a total is both its parts and the number of its rows.
      for (const Rule* rule : sure_rules) judge(trials, cell, rule);
      if (!judged_[value.id()]) judge(trials, cell, nullptr);
    }
  }

  void finish(Search::RivalFinder find_rivals) {
    std::erase_if(breaks_, [&](const Break& broken) {
      const Trial& trial = *broken.trial;
      // Names that compare two values leave out too much to rule out another pair.
      const bool is_a_lone_comparison = trial.relation.operands.size() > 1 && !trial.claim->is_count &&
                                        broken.support.holds < 2 && broken.excuse == nullptr &&
                                        !trial.relation.only_bounds();
      const bool is_a_guess = trial.relation.fit < Fit::likely || is_a_lone_comparison ||
                              (trial.relation.fit == Fit::likely && broken.severity != Severity::error);
      return is_a_guess && heeds_guesses(trial, broken.cell, broken.support) &&
             search_.has_a_rival(*trial.claim, broken.cell, find_rivals);
    });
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

  /// Of a field's variants, the one that fares best speaks for it.
  void enter(Hash kin, const Trial& trial) {
    Support& best = by_field_[model::mixed(kin, trial.claim->id)];
    if (best.holds + best.breaks > 0 &&
        std::pair(best.holds, best.bits) >= std::pair(trial.own.holds, trial.own.bits))
      return;
    Support& all = by_kin_[kin];
    all = all - best + trial.own;
    best = trial.own;
  }

  Support of_other_fields(Hash kin, const Trial& trial) const {
    const auto all = by_kin_.find(kin);
    if (all == by_kin_.end()) return {};
    const auto own = by_field_.find(model::mixed(kin, trial.claim->id));
    return own != by_field_.end() ? all->second - own->second : all->second;
  }

  /// The same keys in the same formula, wherever they stand: in the other cases of a map, or in another
  /// section.
  static Hash namesakes_of(const Trial& trial) {
    const Place& claim = *trial.claim;
    const Hash level = claim.in_view ? 2 : claim.is_repeated() || claim.in_case ? 1 : 0;
    Hash hash =
        model::mixed(model::mixed(claim.title().word_sum, level),
                     model::mixed(trial.relation.operands.size(), static_cast<Hash>(claim.statistic)));
    for (const Operand& operand : trial.relation.operands)
      hash += model::mixed(operand.place->title().word_sum, static_cast<Hash>(operand.take));
    return hash;
  }

  /// Equal for two relations that also differ alike in the words on the way to their evidence.
  Hash form_of(const Trial& trial) {
    const Relation& relation = trial.relation;
    Hash hash = model::mixed(stable_hash(relation.formula), std::bit_cast<Hash>(relation.factor.value) +
                                                                (relation.has_exact_operands ? 1 : 0));
    for (const Operand& operand : relation.operands)
      hash = model::mixed(hash, operand.form() + operand.place->title().word_sum);
    const Operand& first = relation.operands.front();
    if (relation.operands.size() == 1 && !search_.evaluator.route(*trial.claim, first).label_terms.empty())
      return hash;
    for (const Operand& operand : relation.operands) {
      // One size at the top serves every case.
      const bool is_shared = trial.claim->in_case && relation.operands.size() > 1 &&
                             trial.claim->own_case->parent->lies_within(operand.place->owner());
      hash =
          model::mixed(hash, is_shared ? operand.place->id : trial.claim->word_sum - operand.place->word_sum);
    }
    return hash;
  }

  /// Whether the values that are named or computed like this one mostly break the relation.
  bool is_contradicted(const Trial& trial, const Support& like, const Support& kin) {
    const Fit fit = trial.relation.fit;
    const Operand& evidence = trial.relation.operands.front();
    // Where the other columns of medians do not add up, this one nearly always does by luck.
    const bool has_like_values =
        fit == Fit::plausible && like.holds > 1 && like.breaks == 0 && like.bits >= k_bits_that_confirm;
    if (fit < Fit::likely && kin.breaks * (has_like_values ? 1 : k_kin_for_a_break) > kin.holds) return true;
    // Among files of several kinds, rows may be of anything, until some value shows that they are its own.
    if (fit < Fit::certain && like.holds + kin.holds == 0 && evidence.take != Take::value &&
        evidence.place->model != trial.claim->model && search_.scene.neighbours().size() > 1)
      return true;
    // Namesakes in another section may have other evidence. They do not outvote what holds to many digits
    // here.
    const bool is_direct =
        evidence.take == Take::value || (is_of_its_own_samples(trial) && (like.holds > 0 || kin.holds > 2));
    if (fit >= Fit::exact || like.holds > 1 ||
        (fit >= (is_direct ? Fit::plausible : Fit::likely) && like.breaks + kin.breaks == 0 &&
         like.bits + kin.bits >= (fit == Fit::likely ? 1 : 2) * k_bits_that_confirm))
      return false;
    Support namesakes = of_other_fields(namesakes_of(trial), trial);
    // Of two copies, each breaks when the other is wrong.
    const auto mirror = by_field_.find(model::mixed(namesakes_of(trial), evidence.place->id));
    if (mirror != by_field_.end() && trial.relation.is_copy() && evidence.place->model == trial.claim->model)
      namesakes = namesakes - mirror->second;
    if (namesakes.holds < (fit == Fit::likely ? 2 : k_namesakes_for_a_break) * namesakes.breaks) return true;
    const auto breaks_too = [&](Hash kind) {
      const Support others = of_other_fields(kind, trial);
      return others.breaks > others.holds;
    };
    const auto mostly_breaks = [&](Hash kind) { return of_other_fields(kind, trial).breaks > 2; };
    return namesakes.holds == 0 && like.holds == 0 && !trial.relation.kin.empty() &&
           (std::ranges::all_of(trial.relation.kin, breaks_too) ||
            (kin.holds == 0 && std::ranges::any_of(trial.relation.kin, mostly_breaks)));
  }

  Support kin_of(const Trial& trial) {
    Support best = of_other_fields(model::mixed(namesakes_of(trial), form_of(trial)), trial);
    for (const Hash kin : trial.relation.kin) {
      const Support others = of_other_fields(kin, trial);
      const auto merit = [&](const Support& support) {
        return std::pair(
            standing_of(std::min(trial.relation.fit, Fit::plausible), support, settings()) != nullptr,
            support.bits);
      };
      if (others.holds > 0 && merit(others) > merit(best)) best = others;
    }
    // That another field is of the same kind is a guess of its own.
    if (best.holds == 1) best.bits = std::max(0.0F, best.bits - k_bits_of_kinship);
    return best;
  }

  const Settings& settings() const { return search_.receipt.settings; }

  /// Whether it was picked by its value, or reads a file that only shares the folder.
  bool is_one_of_many(const Relation& relation) const {
    return relation.bits_of_search > 0 || !search_.scene.is_tied(relation.source());
  }

  /// Of a value that breaks it, if no excuse applies.
  Severity severity_of(const Reading& reading) const {
    const Relation& relation = reading.trial->relation;
    if (reading.standing == nullptr) return Severity::note;
    if (reading.fit() >= Fit::exact) return reading.standing->of_a_break;
    return std::min(reading.standing->of_a_break,
                    is_one_of_many(relation) ? Severity::warning : relation.rule->severity);
  }

  Reading read(Trial& trial, const Support& kin, Cell cell, bool with_like_files) {
    Reading reading{&trial, nullptr, trial.own - trial.outcomes[cell].support(), kin};
    const Fit fit = reading.fit();
    // Files that only share a folder often share their settings too.
    const bool is_of_any_file = !search_.scene.is_tied(trial.relation.source());
    const float chance =
        fit < Fit::likely ? trial.bits_of_chance + (is_of_any_file ? k_bits_of_a_shared_setting : 0) : 0;
    const auto discounted = [&](Support support) {
      support = support.less(trial.relation.freedom);
      const float of_search = support.bits < k_bits_that_settle_it ? trial.relation.bits_of_search : 0;
      support.bits = std::max(0.0F, support.bits - chance - of_search);
      support.of = trial.claim->kind == Kind::boolean                   ? Support::Of::flags
                   : !trial.claim->is_count                             ? Support::Of::measurements
                   : trial.relation.operands.front().take >= Take::rows ? Support::Of::rows
                                                                        : Support::Of::counts;
      return support;
    };
    const auto stand = [&]() -> const Standing* {
      // Zeros that agree do not outweigh values that do not.
      if (reading.like.breaks > 0 && reading.like.holds > 0 && reading.like.bits == 0 && fit < Fit::certain &&
          trial.claim->is_number())
        return nullptr;
      const Standing* alone = standing_of(fit, discounted(reading.like), settings());
      // One field of another name is too little to bear out a guess, and so are small counts that another
      // file has too.
      const bool is_far_fetched = trial.claim->is_count && &trial.relation.source() != trial.claim->model &&
                                  kin.bits < 2 * bits_to_explain(Fit::unnamed);
      if (fit < Fit::plausible && reading.like.holds == 0 && (discounted(kin).holds < 2 || is_far_fetched))
        return alone;
      // Other fields cannot vouch for what the field's own values contradict.
      if (reading.like.breaks > 0 && (alone != nullptr || fit < Fit::plausible ||
                                      k_namesakes_for_a_break * reading.like.breaks > reading.like.holds))
        return alone;
      Support all = discounted(reading.like + kin);
      // The other statistics of its samples are as good as like values, if all agree to many digits.
      all.has_kin = !is_of_its_own_samples(trial) || trial.relation.kin.empty() ||
                    !settles_it(of_other_fields(trial.relation.kin.front(), trial));
      // The rows of the table go from the surest to the least sure.
      const Standing* together = standing_of(fit, all, settings());
      return alone == nullptr || (together != nullptr && together < alone) ? together : alone;
    };
    reading.standing = stand();
    if (!with_like_files || severity_of(reading) == Severity::error ||
        (reading.like.holds <= reading.like.breaks && reading.like.breaks >= k_breaks_in_like_files &&
         fit < Fit::exact))
      return reading;
    // A fitted constant may be a setting of this run alone.
    if (trial.relation.freedom > 1 && reading.standing != nullptr && settles_it(reading.like)) return reading;
    const Support& in_files = search_.in_like_files(trial);
    if (in_files.breaks_often()) {
      reading.standing = nullptr;
    } else if (reading.like.holds < k_holds_that_need_no_like_files || reading.standing == nullptr) {
      // With many values of its own, a stray fault in another file must not silence it.
      reading.like = reading.like + in_files;
      reading.standing = stand();
    }
    return reading;
  }

  /// Among the relations of `sure_rule`, or else among all.
  const Reading* best_reading(std::span<Trial* const> trials, Cell cell, const Rule* sure_rule,
                              bool with_like_files) {
    readings_.clear();
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (trials[i]->outcomes[cell].state != State::no_evidence &&
          !(has_own_evidence_ && trials[i]->relation.is_copy()) &&
          (sure_rule == nullptr || trials[i]->relation.rule == sure_rule)) {
        Reading& reading = readings_.emplace_back(read(*trials[i], kin_[i], cell, with_like_files));
        if (reading.standing != nullptr &&
            (is_contradicted(*trials[i], reading.like, reading.kin) ||
             (!unbound_.empty() &&
              (reading.fit() == Fit::unnamed || std::ranges::count(unbound_, trials[i]) > 0))))
          reading.standing = nullptr;
      }
    }
    const Reading* best = nullptr;
    for (const Reading& reading : readings_) {
      if (reading.standing == nullptr || (sure_rule != nullptr && reading.fit() != Fit::certain)) continue;
      if (best == nullptr || reading.merit() > best->merit()) best = &reading;
    }
    return best;
  }

  /// Whether a value that breaks the relation may be cleared by a formula that fits nothing else. It may not
  /// where many like values keep the relation, or where it is just a multiple of what it should be.
  bool heeds_guesses(const Trial& trial, Cell cell, const Support& like) const {
    const Value value = trial.claim->cells[cell];
    const double computed = search_.evaluator.evaluate(*trial.claim, cell, trial.relation)->value;
    const double times = std::round(std::max(value.number() / computed, computed / value.number()));
    const bool is_a_multiple =
        times > 1 && (times <= k_largest_slip_factor || std::fmod(std::log10(times), 1) == 0) &&
        agrees(printed(value),
               Interval::exact(value.number() > computed ? computed * times : computed / times));
    const bool is_beyond_guesses =
        like.holds >= (like.bits >= 2 * k_bits_that_settle_it && trial.relation.operands.size() > 1
                           ? k_holds_that_need_no_like_files
                           : k_holds_beyond_guesses);
    return !is_a_multiple && (!is_beyond_guesses || like.breaks > 0);
  }

  /// A reading that explains the value, and whatever the best one explains of the others.
  const Reading* rival_of(const Reading& best, Cell cell) const {
    const Reading* found = nullptr;
    // A fluke must be as unlikely as that the other values agree by chance.
    const Support others = best.like + best.kin;
    const float bits_of_a_fluke =
        others.breaks == 0 ? std::min(others.bits, bits_to_explain(Fit::unnamed)) : 0;
    const bool is_proof_against_guesses = !heeds_guesses(*best.trial, cell, best.like);
    for (const Reading& rival : readings_) {
      // Nor does a guess that fits no other value clear one whose names fit.
      const bool is_weaker = rival.fit() < std::max(Fit::plausible, std::min(best.fit(), Fit::likely)) ||
                             (rival.fit() == Fit::plausible && best.fit() >= Fit::plausible &&
                              rival.like.holds == 0 && (rival.like.breaks > 1 || settles_it(best.like)));
      if (is_proof_against_guesses && rival.standing == nullptr && is_weaker) continue;
      if (rival.standing == nullptr && is_a_scaled_guess(*rival.trial->claim, rival.trial->relation))
        continue;
      const Trial::Outcome& outcome = rival.trial->outcomes[cell];
      if (!outcome.holds() || rival.trial->relation.only_bounds() ||
          (outcome.state == State::holds_loosely && rival.fit() < best.fit()))
        continue;
      // The median of the other arm does not clear a value whose own samples are plain to see.
      const Operand& theirs = rival.trial->relation.operands.front();
      const Operand& own = best.trial->relation.operands.front();
      const bool has_other_evidence =
          theirs.place != own.place || theirs.condition.theirs.place != own.condition.theirs.place;
      if (best.fit() >= Fit::exact && has_other_evidence && rival.fit() < Fit::likely &&
          rival.like.holds == 0)
        continue;
      const bool fares_as_well = rival.like.breaks <= best.like.breaks &&
                                 2 * rival.like.bits >= std::min(best.like.bits, 2 * k_bits_that_settle_it);
      // Among many readings, one that fits no other value fits a few digits of this one by chance.
      const bool fits_nothing_else = rival.like.holds == 0 && rival.like.breaks > k_breaks_in_like_files;
      if (!fares_as_well &&
          (best.fit() >= Fit::likely ||
           outcome.bits <
               bits_to_explain(fits_nothing_else ? Fit::unnamed : std::min(rival.fit(), Fit::hinted))))
        continue;
      // A rounded copy does not clear what many values, and all their digits, speak against.
      if (is_proof_against_guesses && rival.trial->relation.is_copy() &&
          outcome.bits < bits_to_explain(Fit::hinted) &&
          information(rival.trial->claim->cells[cell]) > bits_to_explain(Fit::unnamed))
        continue;
      if (fares_as_well && rival.standing != nullptr && outcome.state == State::holds) return &rival;
      // Some statistic of some column in the folder gives any small number.
      const Fit fit =
          is_one_of_many(rival.trial->relation) ? std::min(rival.fit(), Fit::hinted) : rival.fit();
      const bool is_lone = rival.like.holds + rival.kin.holds == 0 && fit < Fit::likely &&
                           (fit < best.fit() || others.holds >= k_holds_that_outweigh_a_fluke);
      // The other values cannot tell a sum from a mean where each has one row.
      const bool is_its_equal = fares_as_well && rival.like.holds >= std::max(best.like.holds, 2) &&
                                fit >= Fit::hinted && best.fit() < Fit::likely;
      if (found == nullptr && (rival.standing != nullptr || is_its_equal ||
                               outcome.bits >= std::max(bits_to_explain(fit), is_lone ? bits_of_a_fluke : 0)))
        found = &rival;
    }
    return found;
  }

  void judge(std::span<Trial* const> trials, Cell cell, const Rule* sure_rule) {
    const auto holds = [&](const Reading* reading) {
      return reading != nullptr && reading->trial->outcomes[cell].holds();
    };
    const Reading* best = best_reading(trials, cell, sure_rule, false);
    // Most values are settled by their own file.
    const auto is_settled = [&] {
      return best != nullptr &&
             (severity_of(*best) == Severity::error || (holds(best) && best->trial->relation.only_bounds()) ||
              (holds(best) && read(*best->trial, best->kin, cell, true).standing != nullptr));
    };
    if (sure_rule == nullptr && !is_settled()) best = best_reading(trials, cell, sure_rule, true);
    if (best == nullptr) return;
    if (const Reading* rival = holds(best) ? nullptr : rival_of(*best, cell)) best = rival;
    const Trial& trial = *best->trial;
    const Rule& rule = *trial.relation.rule;
    const Value value = trial.claim->cells[cell];
    if (!holds(best) && best->fit() < Fit::certain && !trial.claim->in_view &&
        search_.is_explained_in_a_view(value))
      return;
    const auto leave_undecided = [&](std::string_view reason) {
      if (best->fit() < Fit::likely) return;
      undecided_.push_back({value, &rule, reason});
      decisions_.push_back({&trial, cell, ClaimStatus::unverifiable});
    };
    if (best->standing == nullptr) return leave_undecided("several readings are possible");
    const Excuse* excuse = excuse_for({search_, trial, cell, best->like, best->kin}, holds(best));
    // Where a copy is only a habit, the sum that gives the value still counts.
    if (excuse != nullptr && excuse->effect == Excuse::Effect::unbinds && excuse->up_to <= Fit::likely &&
        best->fit() <= Fit::plausible && unbound_.size() < k_most_readings_set_aside) {
      unbound_.push_back(&trial);
      judge(trials, cell, sure_rule);
      return unbound_.pop_back();
    }
    if (excuse != nullptr && excuse->effect != Excuse::Effect::leaves_doubt)
      return leave_undecided(excuse->reason);
    if (trial.outcomes[cell].state == State::holds_loosely)
      return leave_undecided(trial.relation.only_bounds()
                                 ? "it lies within its bounds, which is all that can be checked"
                                 : "its evidence has too few digits to show a wrong value");
    // Zeros meet by chance, and a measurement of 0 may be a placeholder.
    if (value.number() == 0 && holds(best) &&
        (best->fit() < Fit::plausible ||
         (trial.relation.operands.size() > 1 && !trial.claim->is_count &&
          (trial.claim->is_time || (best->fit() < Fit::likely && best->like.bits == 0)))))
      return;
    judged_[value.id()] = true;
    decisions_.push_back({&trial, cell, holds(best) ? ClaimStatus::verified : ClaimStatus::refuted});
    if (holds(best)) {
      if (settings().keep_claims && std::exchange(spelt_, &trial) != &trial)
        formula_ = formula_text(search_, trial);
      ledger_.verified(
          rule, value,
          settings().keep_claims ? fmt::format("{}; {}", formula_, best->standing->name) : std::string());
      return;
    }
    const Severity severity = excuse != nullptr ? Severity::warning : severity_of(*best);
    breaks_.push_back(
        {&trial, cell, severity, best->like.holds > 0 ? best->like : best->like + best->kin, excuse});
  }

  Search& search_;
  Ledger& ledger_;
  std::vector<Decision>& decisions_;
  std::vector<bool> judged_;  ///< By node.
  std::unordered_map<Hash, Support> by_kin_, by_field_;
  std::vector<Support> kin_;  ///< For each trial of the present place.
  bool has_own_evidence_ = false;
  std::vector<Reading> readings_;
  std::vector<const Trial*> unbound_;  ///< By an excuse, for the present value.
  const Trial* spelt_ = nullptr;       ///< Whose formula was last written out.
  std::string formula_;
  std::vector<Break> breaks_;
  std::vector<Undecided> undecided_;
};

}  // namespace

void Search::conclude(RivalFinder find_rivals) {
  Judge judge(*this, decisions_);
  for (const bool views : {false, true}) {
    for (const Place& place : model().places()) {
      if (place.in_view == views) judge.judge(place);
    }
  }
  judge.finish(find_rivals);
  for (const auto& [claim, rule, reason] : expected_) {
    for (const Value value : claim->cells) {
      if (value.is_number() && !receipt.ledger.has_claim(value) && !receipt.covered(family_of(rule->id)))
        receipt.ledger.unverifiable(*rule, value, reason);
    }
  }
  if (model().is_cut)
    receipt.ledger.report(k_search_limit, receipt.root(),
                          {.message = "it has too many different fields, and the last were not checked"});
  if (model().is_too_deep)
    receipt.ledger.report(k_search_limit, receipt.root(),
                          {.message = "its most deeply nested fields were not checked"});
  if (scene.unread() > 0 && (!expected_.empty() || decisions_.empty()))
    receipt.ledger.report(
        k_search_limit, receipt.root(),
        {.message = fmt::format("{} files around it were not searched for its evidence", scene.unread())});
}

}  // namespace benchaudit::relations
