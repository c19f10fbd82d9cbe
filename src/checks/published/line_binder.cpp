#include "checks/published/line_binder.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "checks/published/excuses.h"

namespace benchaudit::published {
namespace {

using relations::Fit;

/// Of a long line, this many numbers nominate the readings that are then tried on all.
constexpr std::size_t k_nominating_numbers = 12;
constexpr std::size_t k_most_readings = 6;
/// The judge's bits allow for so many readings. Each doubling beyond costs one.
constexpr float k_readings_of_a_name = 2, k_readings_of_a_hint = 64;
constexpr int k_holds_for_a_second_slip = 2;
constexpr std::size_t k_scales_that_units_leave = 4;

const Evidence& example_of(const Field& field) {
  return std::ranges::find_if(field.by_subject, [](const auto& found) { return !found.empty(); })->front();
}

/// The words of the innermost key; null if there is none.
const Wording* key_of(const Evidence& evidence) {
  const Catalogue& file = *evidence.match->file;
  const std::vector<TagId>& keys = file.keys_of(*evidence.place);
  return keys.empty() ? nullptr : &file.tags[keys.front()].wording;
}

/// The mean and the median may both fit all other numbers. Then either will do for this one.
auto merit_of(const Proposal& proposal) {
  return std::tuple(!proposal.needs_row, proposal.support.holds, proposal.holds(), proposal.support.bits);
}

}  // namespace

LineBinder::LineBinder(const Attempt& attempt, const Line& line)
    : attempt_(attempt),
      line_(line),
      count_(std::ranges::count_if(line.numbers, [](const auto& index) { return index.has_value(); })),
      captions_{WordCounter(line.name), WordCounter(attempt.table.context)} {
  for (const Field& field : attempt.fields)
    shared_words_.push_back(attempt.way == Way::key ? 0 : words_of_key(field));
  nominate();
}

void LineBinder::nominate() {
  Nominators nominators;
  const std::size_t stride = line_.numbers.size() / k_nominating_numbers + 1;
  for (std::size_t subject = 0, seen = 0; subject < line_.numbers.size(); ++subject) {
    if (line_.numbers[subject] && candidates_of(subject, attempt_.fields) > 0 && seen++ % stride == 0)
      nominators.emplace_back(subject, number(subject));
  }
  const bool subjects_name_keys = attempt_.way == Way::key;
  std::vector<std::tuple<float, const Field*, const Scale*>> ranked;
  for (std::size_t i = 0; i < attempt_.fields.size(); ++i) {
    const Field& field = attempt_.fields[i];
    if (!may_be(field)) continue;
    const auto [scale, bits] = best_scale(field, nominators);
    if (relations::standing_of(fit_of(subjects_name_keys ? 1 : shared_words_[i]), {1, 0, bits},
                               attempt_.settings) != nullptr)
      ranked.emplace_back(-bits - static_cast<float>(shared_words_[i]), &field, scale);
    if (subjects_name_keys ? attempt_.anchor <= Anchor::cited : is_its_key(example_of(field)))
      readings_.emplace_back(attempt_.table, line_, captions_, field, all_scales().front());
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), k_most_readings));
  for (const auto& [merit, field, scale] : ranked)
    readings_.emplace_back(attempt_.table, line_, captions_, *field, *scale);
}

bool LineBinder::may_be(const Field& field) const {
  const Estimator& named = line_.estimator;
  const Statistic own = field.estimator.statistic;
  if (own == named.statistic) return field.estimator.fraction == named.fraction;
  // "Max RSS" may be the median of a field of that name.
  const bool is_usual = own == Statistic::mean || own == Statistic::median || own == Statistic::sum;
  return own == Statistic::none || (is_usual && !is_level(named.statistic));
}

std::pair<const Scale*, float> LineBinder::best_scale(const Field& field,
                                                      const Nominators& nominators) const {
  // Fields of all kinds have no scale in common.
  const std::span scales = all_scales().first(attempt_.way == Way::key ? 1 : all_scales().size());
  std::vector<float> sums;
  std::vector<float> best;
  for (const auto& [subject, digits] : nominators) {
    best.clear();
    for (const Evidence& evidence : field.by_subject[subject]) {
      if (!digits.fit(evidence.phase)) continue;
      best.resize(scales.size());
      sums.resize(scales.size());
      for (std::size_t i = 0; i < scales.size(); ++i)
        best[i] = std::max(best[i], bits_of_agreement(number(subject), evidence, scales[i]));
    }
    for (std::size_t i = 0; i < best.size(); ++i) sums[i] += best[i];
  }
  if (sums.empty()) return {scales.data(), 0};
  // The plain scale allows several factors, so one that the numbers settle is preferred.
  const auto settled = std::max_element(sums.begin() + 1, sums.end());
  if (settled == sums.end() || *settled < sums.front()) return {scales.data(), sums.front()};
  return {&scales[static_cast<std::size_t>(settled - sums.begin())], *settled};
}

std::optional<Proposal> LineBinder::bind(std::size_t subject) {
  std::optional<Proposal> best;
  int holds_of_a_rival = -1;
  for (Reading& reading : readings_) {
    const Reading::Outcome outcome = reading.outcome(subject);
    if (outcome.evidence == nullptr) continue;
    if (outcome.comparison.agreement.holds)
      holds_of_a_rival = std::max(holds_of_a_rival, outcome.support.holds);
    std::optional<Proposal> found = propose(reading, outcome, subject);
    if (found && (!best || merit_of(*found) > merit_of(*best))) best = std::move(found);
  }
  if (!best || best->holds()) return best;
  if (attempt_.anchor != Anchor::linked) {
    // A reading with too few digits to bind still clears the number, if it fits the others as well.
    if (holds_of_a_rival >= best->support.holds) return std::nullopt;
    // Loose words are likelier to have led to the wrong value than the page is to be wrong.
    const bool is_firm = attempt_.way != Way::key && best->is_exact &&
                         (best->support.breaks == 0 || is_its_key(best->evidence));
    if (!is_firm && is_in_file(number(subject), best->evidence, best->scale)) return std::nullopt;
  }
  best->is_elsewhere = is_in_other_row(number(subject), best->evidence, attempt_.fields, subject);
  return best;
}

std::optional<Proposal> LineBinder::propose(const Reading& reading, Reading::Outcome outcome,
                                            std::size_t subject) const {
  const Evidence& evidence = *outcome.evidence;
  const Agreement& own = outcome.comparison.agreement;
  bool is_standing = stands(reading, outcome, subject);
  const bool supports_itself =
      !is_standing && attempt_.sources.are_earlier && own.holds && outcome.support.holds > 0;
  if (supports_itself) {
    outcome.support = outcome.support + relations::Support{1, 0, own.bits};
    is_standing = stands(reading, outcome, subject);
  }
  const bool nothing_speaks_against = outcome.choices == 1 && outcome.support.holds > 0 &&
                                      outcome.support.breaks == 0 && reading.scale.step == 1;
  if (!is_standing && !(nothing_speaks_against && is_its_key(evidence))) return std::nullopt;
  return Proposal{{.evidence = evidence,
                   .comparison = outcome.comparison,
                   .support = outcome.support,
                   .anchor = attempt_.anchor,
                   .is_exact = evidence.match->is_exact(),
                   .has_choices = outcome.choices > 1,
                   .supports_itself = supports_itself,
                   .subject = subject,
                   .way = attempt_.way,
                   .field = reading.field.id,
                   .estimator = reading.field.estimator,
                   .scale = reading.scale},
                  !is_standing,
                  spells_key(evidence, subject),
                  reading.least_missing_without(subject)};
}

bool LineBinder::stands(const Reading& reading, const Reading::Outcome& outcome, std::size_t subject) const {
  const auto binds = [&](Fit fit, std::size_t readings, float allowed) {
    relations::Support support = outcome.support;
    // People copy these numbers, so a second slip in a column is no sign of a wrong reading. Among unlike
    // fields it is: two runs agree in their settings and differ in their results.
    if (attempt_.way != Way::key && support.holds >= k_holds_for_a_second_slip && support.breaks > 0)
      --support.breaks;
    const float cost = std::log2(static_cast<float>(readings) * attempt_.sources.chosen_from / allowed);
    support.bits = std::max(0.0F, support.bits - std::max(0.0F, cost));
    return relations::standing_of(fit, support, attempt_.settings) != nullptr;
  };
  if (is_named(reading, outcome, subject)) return binds(Fit::exact, 1, 1);
  const int of_key = shared_words_[static_cast<std::size_t>(&reading.field - attempt_.fields.data())];
  const int shared = attempt_.way == Way::key ? captions_.name.in(*outcome.evidence->match) : of_key;
  const auto rivals = static_cast<std::size_t>(
      std::ranges::count_if(shared_words_, [&](int other) { return other >= of_key; }));
  const std::size_t scales = reading.scale.step == 1 ? k_scales_that_units_leave : all_scales().size();
  // A reading that may leave most of the line out finds some row that fits.
  const bool covers_line = attempt_.anchor == Anchor::linked || outcome.support.holds >= count_ / 2;
  return (fit_of(shared) == Fit::plausible && covers_line &&
          binds(Fit::plausible, reading.field.by_subject[subject].size() * rivals * scales,
                k_readings_of_a_name)) ||
         binds(Fit::hinted, candidates_of(subject, attempt_.fields), k_readings_of_a_hint);
}

bool LineBinder::is_named(const Reading& reading, const Reading::Outcome& outcome,
                          std::size_t subject) const {
  if (attempt_.anchor > Anchor::cited) return false;
  const bool is_linked = attempt_.anchor == Anchor::linked;
  const Evidence& evidence = *outcome.evidence;
  const bool others_hold =
      outcome.support.holds > outcome.support.breaks && outcome.support.bits >= k_bits_beyond_chance;
  const bool names_field =
      attempt_.way == Way::key ? is_linked || others_hold : is_its_key(evidence) && reading.scale.is_plain;
  // A row "5" may be any setting or count that happens to be 5.
  const Wording& label = attempt_.layout.subjects[subject].wording;
  const bool names_row = reading.field.by_subject[subject].size() == 1 && evidence.match->is_exact() &&
                         (others_hold || (label.telling & ~label.numbers) != 0);
  return names_field && (is_linked ? outcome.choices == 1 : names_row);
}

Fit LineBinder::fit_of(int shared_words) const {
  return attempt_.anchor == Anchor::linked || (attempt_.anchor <= Anchor::nearby && shared_words > 0)
             ? Fit::plausible
             : Fit::hinted;
}

bool LineBinder::is_its_key(const Evidence& evidence) const {
  const Wording* key = key_of(evidence);
  if (attempt_.way != Way::row || key == nullptr) return false;
  const Catalogue& file = *evidence.match->file;
  const model::Overlap shared = model::overlap(line_.name, *key);
  return shared.mine != 0 && ((key->telling | key->light) & ~shared.theirs) == 0 &&
         captions_.name.in(file, file.keys_of(*evidence.place)) == std::popcount(line_.name.telling);
}

bool LineBinder::spells_key(const Evidence& evidence, std::size_t subject) const {
  const Wording* key = key_of(evidence);
  if (attempt_.way != Way::key || key == nullptr || evidence.match->missing > 0) return false;
  const WordMask spelled = model::overlap(line_.name, *key).theirs |
                           model::overlap(attempt_.layout.subjects[subject].wording, *key).theirs;
  return (key->telling & ~spelled) == 0;
}

int LineBinder::words_of_key(const Field& field) const {
  const Evidence& example = example_of(field);
  const Catalogue& file = *example.match->file;
  const bool names_statistic =
      attempt_.way == Way::statistic && line_.estimator.statistic == field.estimator.statistic;
  return captions_.name.in(file, file.keys_of(*example.place)) + (names_statistic ? 1 : 0);
}

}  // namespace benchaudit::published
