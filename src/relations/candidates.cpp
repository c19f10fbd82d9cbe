#include "relations/candidates.h"

#include <algorithm>
#include <bit>

#include "claims/table.h"
#include "model/words.h"

namespace benchaudit::relations {
namespace {

/// Of the candidates whose names fit best, this many are joined to the claim.
constexpr std::size_t k_most_routed = 10;
/// About two words. What fits that much worse than the best is left to the search by value.
constexpr double k_widest_cost_gap = 7;
constexpr int k_near_keys = 4;
constexpr int k_deepest_nearby = 3;
constexpr std::size_t k_most_picked_rows = 8;

/// The place that lies in `theirs` as `place` does in `mine`; null if there is none.
const Place* counterpart(const Place& place, const Place& mine, const Place& theirs) {
  if (&place == &mine) return theirs.kind == mine.kind ? &theirs : nullptr;
  const Place* parent = counterpart(*place.parent, mine, theirs);
  if (parent == nullptr) return nullptr;
  const Place* found = place.is_row ? parent->rows() : parent->child(place.key);
  if (found == nullptr && place.is_case) found = parent->rows();
  return found != nullptr && found->kind == place.kind ? found : nullptr;
}

/// Two runs share their settings, and often some results, though one of their files has a section more.
bool are_of_like_runs(const Place& claim, const Place& evidence) {
  const model::Model& mine = *claim.model;
  const model::Model& theirs = *evidence.model;
  const Place* namesake = theirs.with_id(claim.id);
  if (namesake == nullptr || is_called_a_summary(mine) || is_called_a_summary(theirs) ||
      mine.files.front().document->format() != theirs.files.front().document->format())
    return false;
  return claim.is_repeated() ? namesake->cells.size() == claim.cells.size() * theirs.files.size()
                             : are_alike(mine.root().cells.front(), theirs.root().cells.front());
}

/// The column `error` of a table is each row's own `error`, and not the one in a report within the row.
bool is_of_an_outer_namesake(const Place& claim, const Place& column) {
  const Place* outer =
      claim.is_repeated() && claim.parent != claim.row ? claim.row->child(claim.key) : nullptr;
  return outer != nullptr && outer->is_number() && column.key == claim.key && column.parent == column.row;
}

double cost_of(const Candidate& candidate) {
  const model::Route* route = candidate.route;
  return candidate.likeness.cost() + 0.3 * candidate.distance + (candidate.is_tied ? 0 : 1) +
         (candidate.place->in_view ? 0.1 : 0) +
         (route == nullptr ? 0 : (route->is_mixed ? 0.5 : 0) + (route->is_conflicting ? 4 : 0));
}

using Reached = std::vector<std::pair<int, const Place*>>;

void gather_numbers(const Place& place, int distance, int depth, Reached& found) {
  constexpr std::size_t k_most_members = 64;
  if (place.is_number() && place.role != model::Role::index) found.emplace_back(distance, &place);
  if (depth == 0) return;
  for (const Place* child :
       std::span(place.children).first(std::min(place.children.size(), k_most_members))) {
    if (!child->is_row && (!child->in_view || place.in_view))
      gather_numbers(*child, distance + 1, depth - 1, found);
  }
}

/// Each with its distance, the nearest first.
Reached reach_numbers(const Place& claim, std::size_t most) {
  Reached found;
  int distance = 0;
  for (const Place* at = &claim; at->parent != nullptr && found.size() < 2 * most; at = at->parent) {
    for (const Place* other : at->siblings()) {
      if (other == at || (other->is_row && other->key.empty()) || (other->in_view && !claim.in_view) ||
          (at->is_row && other->is_case))
        continue;
      // Items go with the items, or the rows, at their position in a list that is as long.
      if (const Place* items = other->rows();
          items != nullptr && (items->is_number() || claim.is_row) && is_beside(claim, *items))
        gather_numbers(*items, distance, 1, found);
      if (!other->is_row) gather_numbers(*other, distance + 1, k_deepest_nearby, found);
    }
    distance += at->is_row ? 0 : 1;
  }
  if (found.size() > most) {
    const auto rank = [&](const auto& entry) {
      return std::tuple(entry.first,
                        std::abs(static_cast<long>(entry.second->order) - static_cast<long>(claim.order)),
                        entry.second->order);
    };
    std::nth_element(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(most), found.end(),
                     [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    found.resize(most);
  }
  std::ranges::sort(found, [](const auto& a, const auto& b) {
    return std::pair(a.first, a.second->order) < std::pair(b.first, b.second->order);
  });
  return found;
}

void note_arm(Nearby& nearby, const Name& name) {
  nearby.is_baseline = nearby.is_baseline || name.has(words::k_baseline);
  nearby.is_candidate = nearby.is_candidate || name.has(words::k_candidate);
}

/// The conditions that each pick one row, or one row for each size: by a name, or by being the first.
std::vector<std::pair<model::Filter, const Name*>> row_picks(const Place& claim, const Place& row) {
  std::vector<std::pair<model::Filter, const Name*>> picks;
  const Name* no_name = &row.model->names.of({});
  int axes = 0;
  for (const Place* field : row.children) {
    const bool is_text = field->kind == Kind::string;
    if (!is_text && !(field->is_count && field->name->has(words::k_workers))) continue;
    const model::Axis axis{field};
    if (axis.labels().size() < 2) continue;
    const bool is_leading = ++axes <= 2;
    std::vector<model::Label> seen;
    for (const Value cell : std::span(field->cells).first(std::min<std::size_t>(field->cells.size(), 64))) {
      const model::Label label = model::label_of(cell);
      if (label == 0 || std::ranges::find(seen, label) != seen.end()) continue;
      const Name* name = &row.model->names.of(cell.text());
      // `speedup_vs_native` names its row, in whichever column.
      const bool is_named =
          is_text && count_without(name->terms, claim.title().terms) < count_without(name->terms);
      const bool is_wanted =
          is_named || name->has(words::k_baseline) ||
          (is_leading && (seen.empty() || (is_text && axis.labels().size() <= k_most_picked_rows)));
      seen.push_back(label);
      if (is_wanted) picks.emplace_back(model::Filter{.theirs = axis, .label = label}, name);
    }
  }
  if (claim.lies_within(row))
    picks.emplace_back(
        model::Filter{.theirs = {&row, model::Axis::Reading::position}, .label = model::label_of_position(0)},
        no_name);
  return picks;
}

}  // namespace

bool is_called_a_summary(const model::Model& model) {
  return model.files.size() == 1 &&
         model.names.of(model::stem_of(model.files.front().path)).ends_with(words::k_aggregate);
}

bool is_among_like_rows(const Place& claim, const Place& evidence) {
  const Place* anchor = common_ancestor(claim, evidence);
  if (anchor == nullptr) return are_of_like_runs(claim, evidence) || is_of_an_outer_namesake(claim, evidence);
  if (anchor == claim.parent && evidence.lies_within(*claim.parent->children.front()) &&
      claim.parent->children.front()->is_keyed && evidence.is_row && claim.statistic_at != &claim)
    return true;
  if (anchor == &claim || anchor == &evidence) return true;
  const auto below_anchor = [&](const Place* place) {
    while (place->parent != anchor) place = place->parent;
    return place;
  };
  const Place* mine = below_anchor(&claim);
  const Place* theirs = below_anchor(&evidence);
  if (mine->is_case && theirs->is_row) return true;
  // `run_b` is no evidence for a value of `run_a` if it has such a value itself, unless it has several for
  // each.
  if (mine->kind == Kind::array && evidence.cells.size() >= 2 * claim.cells.size() && claim.cells.size() > 2)
    return false;
  return mine != &claim && !mine->is_row && !theirs->is_row && !mine->name->is(words::k_aggregate) &&
         counterpart(claim, *mine, *theirs) != nullptr;
}

bool Candidate::is_near() const {
  const bool is_joined = !route->filters.empty() && !route->is_mixed;
  // `summary.new.median_ms` and `raw.new.ms`.
  const bool mirrors_it = likeness.is_exact() && likeness.shared > 0 && likeness.only_on_the_way <= 1 &&
                          (place->in_case || likeness.shared > 2);
  return !route->is_conflicting &&
         (is_elsewhere ? is_tied : distance <= k_near_keys || is_joined || mirrors_it);
}

bool Candidate::is_in_another_summary() const {
  return is_elsewhere && is_called_a_summary(*place->model);
}

std::vector<Candidate> candidates_for(Search& search, const Place& claim, const Wanted& wanted,
                                      FunctionRef<bool(const Place&)> test) {
  std::vector<Candidate> found;
  search.each_around(claim, wanted.among, [&](const Place& place) {
    if (!test(place) || is_among_like_rows(claim, place)) return;
    Candidate candidate{.place = &place,
                        .likeness = likeness(claim, place, wanted.explained, wanted.statistic),
                        .distance = distance(claim, place),
                        .is_elsewhere = place.model != claim.model,
                        .is_tied = search.scene.is_tied(*place.model)};
    // `corpus.case_count` is about "test-corpus.json".
    const Name& owner = *claim.owner().name;
    if (!candidate.is_tied && place.model->files.size() == 1 && owner.terms.size() == 1 &&
        count_without(owner.terms) == 1)
      candidate.is_tied =
          count_without(owner.terms,
                        claim.model->names.of(model::stem_of(place.model->files.front().path)).terms) == 0;
    // Being in the same folder is no reason to try a column.
    if (!candidate.is_tied && candidate.likeness.shared == 0 && candidate.likeness.light >= 0 &&
        candidate.likeness.only_evidence > 0)
      return;
    candidate.cost = cost_of(candidate) - 3.0 * candidate.likeness.only_claim;
    found.push_back(candidate);
  });
  const auto keep_best = [&](std::size_t most) {
    const auto kept = found.begin() + static_cast<std::ptrdiff_t>(std::min(found.size(), most));
    const auto rank = [](const Candidate& candidate) {
      return std::tuple(candidate.cost, candidate.is_elsewhere,
                        std::string_view(candidate.place->model->files.front().path), candidate.place->order);
    };
    std::partial_sort(found.begin(), kept, found.end(), [&](const Candidate& a, const Candidate& b) {
      return a.cost != b.cost ? a.cost < b.cost : rank(a) < rank(b);
    });
    found.erase(kept, found.end());
  };
  keep_best(std::max(k_most_routed, wanted.most));
  std::erase_if(found, [best = found.empty() ? 0 : found.front().cost](const Candidate& candidate) {
    return candidate.cost > best + k_widest_cost_gap;
  });
  for (Candidate& candidate : found) {
    candidate.route = &search.evaluator.route(claim, {candidate.place});
    if (!candidate.route->label_terms.empty()) {
      Terms explained = wanted.explained;
      explained.insert(explained.end(), candidate.route->label_terms.begin(),
                       candidate.route->label_terms.end());
      candidate.likeness = likeness(claim, *candidate.place, explained, wanted.statistic);
    }
    candidate.cost = cost_of(candidate);
  }
  // A view of a map, narrowed to the one case that the claim names, is that case again.
  std::erase_if(found, [&](const Candidate& candidate) {
    return candidate.place->in_view && !candidate.route->label_terms.empty() &&
           std::ranges::any_of(found, [&](const Candidate& other) {
             return !other.place->in_view && other.place->in_case &&
                    other.likeness.cost() <= candidate.likeness.cost() + 1 &&
                    (other.place->titled->key == candidate.place->titled->key ||
                     other.place->titled->is_case);
           });
  });
  keep_best(wanted.most);
  for (Candidate& candidate : found) {
    candidate.is_unrivalled = std::ranges::none_of(found, [&](const Candidate& other) {
      return &other != &candidate && (candidate.is_elsewhere || !other.is_elsewhere) &&
             other.cost < candidate.cost + 0.55;
    });
  }
  return found;
}

std::vector<const Place*> places_near(const Place& claim, std::size_t most) {
  const Reached reached = reach_numbers(claim, most);
  std::vector<const Place*> places(reached.size());
  std::ranges::transform(reached, places.begin(), [](const auto& entry) { return entry.second; });
  return places;
}

std::vector<Nearby> numbers_near(const Place& claim, std::size_t most, FunctionRef<bool(const Place&)> test) {
  std::vector<Nearby> found;
  for (const auto& [distance, place] : reach_numbers(claim, most)) {
    if (!test(*place)) continue;
    const Place* anchor = common_ancestor(claim, *place);
    Nearby& nearby = found.emplace_back(Nearby{{place}, model::terms_below(*place, anchor), distance});
    for (const Place* key = place; key != anchor; key = key->parent) note_arm(nearby, *key->name);
  }
  return found;
}

void add_numbers_of_rows(Search& search, const Place& claim, FunctionRef<bool(const Place&)> test,
                         std::vector<Nearby>& found) {
  std::vector<const Place*> scratch;
  for (const Place* row : search.model().row_places.around(claim, scratch)) {
    const bool is_own_list = claim.lies_within(*row);
    if (row->kind != Kind::object || row->in_view || !row->key.empty() ||
        (is_own_list ? row != claim.row : distance(claim, *row) > k_near_keys))
      continue;
    Reached numbers;
    gather_numbers(*row, 0, 2, numbers);
    std::vector<Nearby> fields;
    for (const auto& [distance, place] : numbers) {
      if (test(*place)) fields.push_back({{place}, model::terms_below(*place, row), distance});
    }
    for (const auto& [condition, label] :
         fields.empty() ? decltype(row_picks(claim, *row))() : row_picks(claim, *row)) {
      for (Nearby field : fields) {
        field.operand.condition = condition;
        field.distance += 2;
        field.terms.insert(field.terms.end(), label->terms.begin(), label->terms.end());
        // `speedup_vs_1_job` names the row in which `jobs` is 1.
        const Terms& column = condition.theirs.place->name->terms;
        if (condition.theirs.place->is_number())
          field.terms.insert(field.terms.end(), column.begin(), column.end());
        note_arm(field, *label);
        found.push_back(std::move(field));
      }
    }
  }
}

void add_statistics_of_rows(Search& search, const Place& claim, Statistic statistic,
                            FunctionRef<bool(const Place&)> test, std::vector<Nearby>& found) {
  const Wanted wanted{.among = &model::Model::columns, .statistic = model::StatisticIs::a_word, .most = 6};
  const auto is_wanted = [&](const Place& column) {
    return column.is_number() && column.role == model::Role::result && !is_beside(claim, column) &&
           !column.is_keyed && test(column);
  };
  for (const Candidate& column : candidates_for(search, claim, wanted, is_wanted)) {
    if (column.route->is_shared || !column.is_near()) continue;
    Nearby nearby{statistic_of(*column.place, statistic),
                  model::terms_below(*column.place, column.route->anchor), column.distance};
    nearby.terms.insert(nearby.terms.end(), column.route->label_terms.begin(),
                        column.route->label_terms.end());
    for (const Place* key = column.place; key != column.route->anchor; key = key->parent)
      note_arm(nearby, *key->name);
    found.push_back(std::move(nearby));
  }
}

Terms terms_of(std::initializer_list<const WordList*> lists) {
  Terms terms;
  for (const WordList* list : lists) {
    for (const std::string& entry : list->entries()) {
      const Name name = parse_name(entry);
      terms.insert(terms.end(), name.terms.begin(), name.terms.end());
      if (name.statistic != Statistic::none) terms.push_back(name.statistic_term);
    }
  }
  return terms;
}

Terms telling_without(const Terms& terms, const Terms& others) {
  Terms left;
  for (const Term& term : terms) {
    if (term.weight != Term::Weight::light && !model::has(others, term) && !model::has(left, term))
      left.push_back(term);
  }
  return left;
}

bool counts_what_it_numbers(const Place& claim, const Place& column) {
  const Name& name = claim.title();
  const bool is_of_things =
      name.words.back().ends_with('s') || (name.has(words::k_counting) && claim.statistic == Statistic::none);
  return is_of_things && !column.title().has(words::k_counting) && !column.titled->key.ends_with('s');
}

Hash table_kin(const Place& claim, const Place& evidence, Hash kind) {
  // `stats.load_ms.median` and `stats.run_ms.max` are both of `stats`.
  const Place* owner = &claim.owner();
  if (claim.title().subject.empty() && owner->parent != nullptr && !owner->is_row &&
      owner->name->unit.dimension != Dimension::none)
    owner = owner->parent;
  return model::mixed(model::mixed(owner->id, evidence.row->id), model::mixed(kind, evidence.model->serial));
}

}  // namespace benchaudit::relations
