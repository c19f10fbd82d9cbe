#include "relations/search.h"
#include "model/words.h"
#include "relations/candidates.h"

#include <algorithm>

namespace benchaudit::relations {
namespace {

using State = Trial::Outcome::State;

/// A guess that holds for none of these many values is not tried on the rest.
constexpr std::size_t k_screened_values = 6;
constexpr std::size_t k_values_of_a_like_file = 12;
/// A value that repeats another shows little, since one choice made both.
constexpr float k_bits_of_a_repeat = 0.75F;
constexpr float k_most_bits_of_repeats = 4;
/// With this much agreement, a relation is worth trying on the values that are named like its own.
constexpr float k_bits_worth_spreading = 7;
/// Each operand is one of some dozens, in one of a few operations.
constexpr float k_bits_of_an_operand = 7;
constexpr float k_bits_of_a_rare_flag = 4;
constexpr double k_half_a_percent = 0.005;
constexpr std::size_t k_most_cousins = 64;
/// Operands that are this much coarser than a value can give it exactly only if they are exact themselves.
constexpr double k_coarse_operands = 8;

Trial::Outcome outcome_of(Evaluator& evaluator, const Place& claim, Cell cell, const Relation& relation) {
  const Value value = claim.cells[cell];
  if (value.kind() != claim.kind || (value.is_number() && !std::isfinite(value.number()))) return {};
  const std::optional<Interval> computed = evaluator.evaluate(claim, cell, relation);
  if (!computed) return {};
  if (value.is_boolean()) {
    if (computed->low != computed->high) return {};
    return {value.is_true() == (computed->value != 0) ? State::holds : State::breaks};
  }
  if (relation.only_bounds())
    return agrees(printed(value), *computed) ? Trial::Outcome{State::holds_loosely, 1}
                                             : Trial::Outcome{State::breaks};
  Agreement result = agreement(value, *computed, claim.is_count);
  // JavaScript prints a share of exactly 1.0 as 1.
  const bool is_a_bare_fraction = value.is_integer() && value.number() <= 1 &&
                                  claim.unit.dimension == Dimension::none &&
                                  claim.title().has(words::k_share);
  if (is_a_bare_fraction && !agrees(Interval::around(value.number(), k_half_a_percent), *computed))
    result = {};
  if (relation.fit < Fit::likely) result.bits = std::min(result.bits, information_as_a_fraction(value));
  if (relation.has_exact_operands) {
    Relation loose = relation;
    loose.has_exact_operands = false;
    const Interval range = evaluator.evaluate(claim, cell, loose).value_or(*computed);
    if (range.high - range.low < 2 * k_coarse_operands * half_unit(value)) return {};
  }
  return {!result.holds ? State::breaks : result.is_sharp ? State::holds : State::holds_loosely, result.bits};
}

struct Held {
  double value;
  Trial::Outcome* outcome;
};

/// Returns the bits of all the values together, and gives each the share that would be lost without it. A
/// value earns only the bits that set it apart from the next one, so a column that hardly varies shows
/// little.
float share_bits(std::vector<Held>& held, const Support& all, const Place& claim, const Relation& relation) {
  std::ranges::sort(held, {}, &Held::value);
  // A count, or what rows give, is not chosen for its row. One that has come before shows as much as it is
  // rare.
  const bool is_of_rows = relation.operands.front().take != Take::value;
  float of_repeats = 0;
  float of_others = 0;
  for (std::size_t i = 0; i < held.size(); ++i) {
    Trial::Outcome& outcome = *held[i].outcome;
    const double value = held[i].value;
    if (value == 0) continue;
    if (i > 0 && value == held[i - 1].value) {
      const auto times = static_cast<float>(std::ranges::equal_range(held, value, {}, &Held::value).size());
      const float rarity = std::log2(static_cast<float>(all.holds + all.breaks) / times);
      const float earned = is_of_rows || (claim.is_count && rarity > 1 && relation.freedom < 2) ? rarity : 0;
      outcome.share = held[i - 1].outcome->share = std::max(
          std::min(earned, outcome.bits), of_repeats < k_most_bits_of_repeats ? k_bits_of_a_repeat : 0);
      of_repeats += outcome.share;
      continue;
    }
    const double gap = i > 0 ? (value - held[i - 1].value) / std::abs(value) : 1;
    outcome.share = std::clamp(outcome.bits + 2 + static_cast<float>(std::log2(gap)),
                               std::min(outcome.bits, 1.0F), outcome.bits);
    of_others += outcome.share;
  }
  return of_repeats + of_others;
}

/// Nothing if no value has evidence.
std::optional<bool> holds_throughout(Evaluator& evaluator, const Place& claim,
                                     const std::optional<Relation>& relation) {
  std::optional<bool> holds;
  for (Cell cell = 0; relation && cell < claim.cells.size() && holds.value_or(true); ++cell) {
    const Trial::Outcome outcome = outcome_of(evaluator, claim, cell, *relation);
    if (outcome.state != State::no_evidence) holds = outcome.holds();
  }
  return holds;
}

/// An edited copy of a run is no second run.
bool are_copies(const Place& a, const Place& b) {
  const std::vector<Cell> cells = spread(std::min(a.cells.size(), b.cells.size()), k_screened_values);
  const auto is_shared = [&](Cell cell) {
    return a.cells[cell].number() == b.cells[cell].number() &&
           information(a.cells[cell]) >= k_bits_worth_spreading;
  };
  return 2 * std::ranges::count_if(cells, is_shared) > std::ssize(cells);
}

/// The other ways to read the same rows, for a relation that does not always hold.
std::vector<Relation> variants_of(Evaluator& evaluator, const Place& claim, const Relation& relation) {
  std::vector<Relation> variants;
  const Operand& rows = relation.operands.front();
  if (rows.take == Take::value) return variants;
  const auto add = [&]() -> Operand& { return variants.emplace_back(relation).operands.front(); };
  const model::Route& route = evaluator.route(claim, rows);
  if (rows.condition.may_narrow && route.is_narrowed) add().condition.may_narrow = false;
  // `pass` may be the sum of the column `pass`, and not only of the rows whose status is "pass".
  const Place& column = rows.condition.theirs ? *rows.condition.theirs.place : *rows.place;
  // So is `by_method.kiss` of each row's `methods.kiss`, and not only where the `winner` is "kiss".
  const model::Terms own = model::terms_below(column, column.row);
  const auto word = std::ranges::find_first_of(own, route.label_terms);
  if (word != own.end() && !column.is_row && rows.condition.unpicked_word == 0)
    add().condition.unpicked_word = word->stem;
  if (relation.formula == "a" && rows.take == Take::statistic &&
      rows.estimator.statistic == Statistic::mean && rows.omit == Omit::nothing &&
      (claim.statistic == Statistic::mean || claim.title().has(words::k_share)) && column.is_number() &&
      size_of_groups(column) != nullptr) {
    add().take = Take::weighted_mean;
    variants.back().kin = {table_kin(claim, column, static_cast<Hash>(Take::weighted_mean))};
    variants.back().freedom = 0;
  }
  return variants;
}

}  // namespace

std::vector<Cell> spread(std::size_t size, std::size_t most) {
  std::vector<Cell> cells(std::min(size, most));
  for (std::size_t i = 1; i < cells.size(); ++i)
    cells[i] = static_cast<Cell>(i * (size - 1) / (cells.size() - 1));
  return cells;
}

Search::Search(Receipt& receipt)
    : receipt(receipt),
      scene(receipt.source, receipt.settings, receipt.path, receipt.document),
      evaluator(scene),
      by_place_(model().places().size()),
      explained_(receipt.document.node_count()),
      explained_in_view_(explained_) {
  for (const Place* place : model().numbers.all()) {
    if (place->in_view) continue;
    claims_.push_back(place);
    by_key_[place->title().word_sum].push_back(place);
  }
}

bool Search::has_a_rival(const Place& claim, Cell cell, RivalFinder find_rivals) {
  doubt_ = {cell};
  const bool found = claim.cells[cell].is_number() && find_rivals(*this, claim, cell);
  doubt_.reset();
  return found;
}

bool Search::is_open(const Place& claim) const {
  if (doubt_) return !doubt_->has_rival;
  return std::ranges::any_of(claim.cells, [&](Value value) {
    return value.kind() == claim.kind && !explained_[value.id()] && !receipt.ledger.is_settled(value);
  });
}

void Search::each_around(const Place& claim, model::Directory model::Model::* directory,
                         FunctionRef<void(const Place&)> use) {
  std::vector<const Place*> scratch;
  for (const Place* place : (model().*directory).around(claim, scratch)) {
    if (place != &claim && !are_in_rival_cases(claim, *place)) use(*place);
  }
  for (const model::Scene::Neighbour& neighbour : scene.neighbours()) {
    for (const Place* place : (*neighbour.model.*directory).around(claim, scratch)) use(*place);
  }
}

Trial* Search::try_on(const Place& claim, Relation relation) {
  const Hash id = relation.id();
  std::vector<Trial*>& known = by_place_[claim.order];
  for (Trial* trial : known) {
    if (trial->id != id) continue;
    for (const Hash kin : relation.kin) {
      if (std::ranges::find(trial->relation.kin, kin) == trial->relation.kin.end())
        trial->relation.kin.push_back(kin);
    }
    if (relation.fit > trial->relation.fit)
      std::tie(trial->relation.fit, trial->relation.rule) = std::pair(relation.fit, relation.rule);
    return trial;
  }
  if (receipt.covered(family_of(relation.rule->id))) return nullptr;
  const std::size_t size = claim.cells.size();
  if (size > k_screened_values && relation.fit < Fit::exact) {
    Support seen;
    for (const Cell cell : spread(size, k_screened_values)) {
      seen = seen + outcome_of(evaluator, claim, cell, relation).support();
      if (seen.holds > 0) break;
    }
    if (seen.holds == 0 && seen.breaks > 1) return nullptr;
  }
  Trial trial{.claim = &claim,
              .relation = std::move(relation),
              .id = id,
              .outcomes = std::vector<Trial::Outcome>(size)};
  std::vector<Held> held;
  for (Cell cell = 0; cell < size; ++cell) {
    trial.outcomes[cell] = outcome_of(evaluator, claim, cell, trial.relation);
    if (trial.outcomes[cell].holds())
      held.push_back({claim.cells[cell].node().number, &trial.outcomes[cell]});
  }
  for (const Trial::Outcome& outcome : trial.outcomes) trial.own = trial.own + outcome.support();
  // A flag shows a bit at most, and less if it is nearly always the same.
  const auto set = std::ranges::count_if(held, [](const Held& one) { return one.value != 0; });
  trial.own.bits = claim.kind == Kind::boolean
                       ? k_bits_of_a_rare_flag * static_cast<float>(std::min(set, std::ssize(held) - set))
                       : share_bits(held, trial.own, claim, trial.relation);
  if (trial.own.holds + trial.own.breaks == 0) return nullptr;
  return known.emplace_back(&trials_.emplace_back(std::move(trial)));
}

bool Search::propose(const Place& claim, Relation relation) {
  if (doubt_) {
    if (is_a_scaled_guess(claim, relation)) return false;
    const float chance = k_bits_of_an_operand * static_cast<float>(relation.operands.size() + 1);
    return doubt_->has_rival =
               doubt_->has_rival || outcome_of(evaluator, claim, doubt_->cell, relation).bits >= chance;
  }
  // One agreement goes to showing that a file is about the same run at all.
  if (!scene.is_tied(relation.source())) relation.freedom = std::max(relation.freedom, 1);
  Trial* trial = try_on(claim, std::move(relation));
  if (trial == nullptr) return false;
  const bool holds_for_all = static_cast<std::size_t>(trial->own.holds) == claim.cells.size();
  for (Relation& variant :
       holds_for_all ? std::vector<Relation>() : variants_of(evaluator, claim, trial->relation)) {
    if (propose(claim, std::move(variant)) && !is_open(claim)) return true;
  }
  if (trial->own.holds == 0) return false;
  const Fit fit = trial->relation.fit;
  bool is_loose = false;
  for (Cell cell = 0; cell < claim.cells.size() && !trial->relation.only_bounds(); ++cell) {
    const Trial::Outcome& outcome = trial->outcomes[cell];
    is_loose = is_loose || outcome.state == State::holds_loosely;
    if (!outcome.holds() || standing_of(fit, (trial->own - outcome.support()).less(trial->relation.freedom),
                                        receipt.settings) == nullptr)
      continue;
    explained_[claim.cells[cell].id()] = true;
    if (claim.in_view && trial->always_holds()) explained_in_view_[claim.cells[cell].id()] = true;
  }
  if (is_loose && fit >= Fit::plausible && !trial->relation.has_exact_operands) {
    Relation exact = trial->relation;
    exact.has_exact_operands = true;
    exact.fit = Fit::hinted;
    for (Hash& kin : exact.kin) kin = model::mixed(kin, 1);
    try_on(claim, std::move(exact));
  }
  if (fit < Fit::certain && !trial->has_spread && trial->own.holds > trial->own.breaks &&
      trial->own.bits >= k_bits_worth_spreading)
    propose_for_cousins(*trial);
  return trial->always_holds();
}

/// If `gpu_rate = items / gpu_ms`, then perhaps `cpu_rate = items / cpu_ms`: the same words are swapped in
/// each operand that has them.
void Search::propose_for_cousins(Trial& trial) {
  const Place& claim = *trial.claim;
  trial.has_spread = true;
  const Hash family = model::mixed(trial.id, claim.id);
  trial.relation.kin.push_back(family);
  const auto try_cousin = [&](const Place& cousin) {
    const bool is_alike = cousin.is_number() && cousin.is_time == claim.is_time &&
                          cousin.unit.dimension == claim.unit.dimension && cousin.role == claim.role &&
                          cousin.in_view == claim.in_view &&
                          is_a_spread(cousin.statistic) == is_a_spread(claim.statistic);
    const Take take = trial.relation.operands.front().take;
    const bool is_of_samples = take == Take::statistic || take == Take::weighted_mean;
    if (&cousin == &claim || !is_alike ||
        (is_of_samples && (cousin.title().statistic_term != claim.title().statistic_term ||
                           cousin.is_whole != claim.is_whole)))
      return;
    const Place& shared = *common_ancestor(claim, cousin);
    const model::Terms left_behind =
        telling_without(model::terms_below(claim, &shared), model::terms_below(cousin, &shared));
    Relation relation = trial.relation;
    relation.fit = std::min(relation.fit, Fit::plausible);
    relation.kin = {family};
    // Two values that are equal once may be so by habit.
    if (relation.formula == "a" && relation.fit < Fit::plausible && &relation.source() == claim.model)
      relation.freedom = 1;
    bool differs = false;
    for (Operand& operand : relation.operands) {
      const Place* swapped = operand.place->model->with_words(
          operand.place->word_sum + cousin.word_sum - claim.word_sum, *operand.place);
      if (swapped == &cousin || operand.place == &cousin) return;
      const Place* tested = operand.condition.theirs.place;
      if (swapped == nullptr || swapped == operand.place ||
          (tested != nullptr && !swapped->lies_within(*tested->row))) {
        // What has the claim's own words cannot serve its cousin.
        if (count_without(left_behind, model::terms_below(*operand.place, nullptr)) < left_behind.size())
          return;
        continue;
      }
      operand.place = swapped;
      differs = true;
    }
    // `stock_capacity` and `policy_capacity` read one column, each in the rows that it names.
    const auto rows_of = [&](const Place& place) {
      return evaluator.route(place, relation.operands.front()).label_terms;
    };
    differs = differs || (cousin.row == claim.row && !rows_of(claim).empty() &&
                          telling_without(left_behind, rows_of(claim)).empty() && !rows_of(cousin).empty());
    if (Trial* other = differs ? try_on(cousin, std::move(relation)) : nullptr)
      other->has_spread = other->own.holds > 0;
  };
  for (const Place* sibling : claim.siblings()) try_cousin(*sibling);
  const std::vector<const Place*>& namesakes = by_key_[claim.title().word_sum];
  const auto own =
      std::ranges::partition_point(namesakes, [&](const Place* place) { return place->order < claim.order; });
  const auto reach = static_cast<std::ptrdiff_t>(k_most_cousins);
  std::for_each(own - std::min(reach, own - namesakes.begin()), own + std::min(reach, namesakes.end() - own),
                [&](const Place* place) { try_cousin(*place); });
}

Evaluator* Search::like_file(std::size_t index) {
  while (like_files_.size() <= index) {
    model::Scene* next = scene.like_file(like_files_.size());
    if (next == nullptr) return nullptr;
    like_files_.emplace_back(*next);
  }
  return &like_files_[index];
}

const Support& Search::by_like_file(const Trial& trial) {
  if (trial.by_like_file) return *trial.by_like_file;
  Support& files = trial.by_like_file.emplace();
  const bool needs_no_other_file = std::ranges::all_of(
      trial.relation.operands, [&](const Operand& operand) { return operand.place->model == &model(); });
  for (std::size_t i = 0; Evaluator* other = like_file(i); ++i) {
    const Place* claim = other->scene().own().with_id(trial.claim->id);
    if (claim == nullptr || claim->kind != trial.claim->kind || are_copies(*claim, *trial.claim)) continue;
    const auto ask = [&] { return holds_throughout(*other, *claim, other->adopt(trial.relation, model())); };
    // Each of its like files asks the same of it, unless the evidence depends on what lies around them.
    auto& known = claim->model->memory.relations;
    const Hash key = model::mixed(claim->id, trial.id);
    if (needs_no_other_file && !known.contains(key)) known.emplace(key, ask());
    if (const std::optional<bool> holds = needs_no_other_file ? known.at(key) : ask())
      ++(*holds ? files.holds : files.breaks);
  }
  return files;
}

const Support& Search::in_like_files(Trial& trial) {
  constexpr int k_breaks_that_settle_it = 2;
  constexpr std::size_t k_holds_that_settle_it = 6;
  if (trial.in_like_files) return *trial.in_like_files;
  std::deque<Trial::Outcome> outcomes;
  std::vector<Held> held;
  Support& support = trial.in_like_files.emplace();
  float bits = 0;
  for (std::size_t i = 0; Evaluator* other_evaluator = like_file(i); ++i) {
    const Place* claim = other_evaluator->scene().own().with_id(trial.claim->id);
    if (claim == nullptr || claim->kind != trial.claim->kind) continue;
    const std::optional<Relation> relation = other_evaluator->adopt(trial.relation, model());
    for (const Cell cell :
         relation ? spread(claim->cells.size(), k_values_of_a_like_file) : std::vector<Cell>()) {
      Trial::Outcome& outcome = outcomes.emplace_back(outcome_of(*other_evaluator, *claim, cell, *relation));
      if (outcome.holds()) {
        held.push_back({claim->cells[cell].node().number, &outcome});
        trial.held_in_like_files.push_back(claim->cells[cell]);
        bits += outcome.bits;
      }
      support.breaks += outcome.state == State::breaks ? 1 : 0;
    }
    // More files are needed only to outweigh one that is wrong.
    if ((held.empty() && support.breaks >= k_breaks_that_settle_it) ||
        (support.breaks == 0 && held.size() >= k_holds_that_settle_it && bits >= k_bits_that_settle_it))
      break;
  }
  support.holds = static_cast<int>(held.size());
  support.bits = share_bits(held, support, *trial.claim, trial.relation);
  return support;
}

}  // namespace benchaudit::relations
