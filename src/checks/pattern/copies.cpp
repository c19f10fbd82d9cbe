// Values that repeat another: from a table of results, from a file that is summed up, or from a twin in
// another format.
#include <algorithm>
#include <bit>

#include "checks/pattern/parts.h"
#include "claims/table.h"
#include "model/words.h"

namespace benchaudit::pattern {
namespace {

using namespace relations;

const BuiltinRule k_repeated({
    .id = "pattern/repeated",
    .severity = Severity::warning,
    .summary = "A value differs from the one that it repeats",
    .explanation =
        R"(A summary often repeats values from a table of results, or from the files that it sums up. If `summary[].ms` equals
`results[].median_ms` of the row with the same `name` in 19 of 20 rows, the twentieth is reported. It is an error where
a twin of the receipt in another format has another value in the same row and column.)",
    .remedy = "Generate both from the same run.",
});

/// A number with fewer bits is found in many places by chance.
constexpr float k_bits_worth_looking_up = 9;
constexpr float k_bits_of_a_telling_copy = 20;
constexpr std::size_t k_most_matches = 4;
constexpr std::size_t k_most_files_told_apart = 16;
constexpr std::size_t k_most_indexed_values = 200000;

/// Two runs of the same cases share their settings and counts, and differ in their times.
bool are_like_objects(const Place& claim, const Place& other) {
  const Place* mine = &claim.owner();
  const Place* theirs = &other.owner();
  if (mine == theirs) return false;
  if (is_among_like_rows(claim, other)) return true;
  if (claim.model != other.model) return false;
  const bool is_arm = mine->in_case || theirs->in_case || mine->name->has(words::k_baseline) ||
                      theirs->name->has(words::k_baseline);
  return claim.key == other.key && are_alike(mine->cells.front(), theirs->cells.front()) &&
         are_alike(theirs->cells.front(), mine->cells.front()) &&
         (is_arm ? mine->depth == theirs->depth && theirs->is_row == mine->is_row
                 : mine->is_row == theirs->is_row);
}

/// Of a table by columns.
bool is_a_column(const Place& items) {
  return !items.is_keyed && items.parent != nullptr && items.parent->sibling([&](const Place& list) {
    return list.rows() != nullptr && list.rows()->kind == Kind::string && is_beside(items, *list.rows());
  }) != nullptr;
}

/// "run.json" and "run.csv", or "run.summary.csv".
bool are_twins(const model::Model& a, const model::Model& b) {
  const auto stem = [](const model::Model& model) {
    const std::string_view name = model::stem_of(model.files.front().path);
    return name.ends_with(".summary") ? name.substr(0, name.rfind('.')) : name;
  };
  return &a != &b && b.files.size() == 1 && stem(a) == stem(b);
}

bool propose_copy(Search& search, const Place& claim, Operand source, Fit fit, Hash leftover) {
  const Place& other = *source.place;
  // What is measured may differ between two records that agree in what is counted.
  const Hash kind = claim.is_time || claim.unit.dimension == Dimension::rate ? 1 : claim.is_count ? 2 : 3;
  const Hash owners = model::mixed(model::mixed(claim.owner().id, other.owner().id),
                                   other.model->serial + source.condition.label + leftover);
  Relation relation{.rule = &k_repeated,
                    .fit = fit,
                    .operands = {source},
                    .factor = Interval::exact(unit_factors(other, claim).front())};
  if (fit > Fit::unnamed) relation.kin = {model::mixed(owners, kind)};
  // Times that are copied show that the two are records of one run.
  if (fit > Fit::unnamed) relation.kin.push_back(model::mixed(owners, 1));
  if (kind == 1) relation.kin.resize(std::min<std::size_t>(relation.kin.size(), 1));
  return search.propose(claim, std::move(relation));
}

/// Where no label joins the claim to one of several files, each is tried.
void propose_copy_from_any_file(Search& search, const Place& claim, const Place& other, Fit fit,
                                Hash leftover) {
  const model::Model& model = *other.model;
  if (propose_copy(search, claim, {&other}, fit, leftover) || model.files.size() < 2 ||
      model.files.size() > k_most_files_told_apart)
    return;
  const model::Axis file{&model.root(), model::Axis::Reading::key};
  for (Cell i = 0; i < model.files.size(); ++i)
    propose_copy(search, claim,
                 {.place = &other, .condition = {.theirs = file, .label = file.at(model.root(), i)}},
                 std::min(fit, Fit::hinted), leftover);
}

const std::vector<std::pair<double, const Place*>>& by_value(const model::Model& model) {
  std::vector<std::pair<double, const Place*>>& index = model.memory.by_value;
  if (!index.empty()) return index;
  for (const Place* place : model.numbers.all()) {
    if (place->in_case || (place->is_row && (!place->is_keyed || place->in_view)) ||
        index.size() + place->cells.size() > k_most_indexed_values)
      continue;
    for (const Value value : place->cells) {
      if (std::isnormal(value.number())) index.emplace_back(value.number(), place);
    }
  }
  std::ranges::sort(index, [](const auto& a, const auto& b) {
    return std::pair(a.first, a.second->order) < std::pair(b.first, b.second->order);
  });
  return index;
}

}  // namespace

bool is_stated_elsewhere(Search& search, Value value) {
  const auto copies_in = [&](const model::Model& model) {
    const auto& index = by_value(model);
    const auto first =
        std::ranges::partition_point(index, [&](const auto& entry) { return entry.first < value.number(); });
    return std::partition_point(first, index.end(),
                                [&](const auto& entry) { return entry.first == value.number(); }) -
           first;
  };
  const auto has_it = [&](const model::Scene::Neighbour& neighbour) {
    return copies_in(*neighbour.model) > 0;
  };
  return information(value) >= k_bits_of_a_telling_copy &&
         (copies_in(search.model()) > 1 || std::ranges::any_of(search.scene.neighbours(), has_it));
}

void propose_copies_by_name(Search& search, const Place& claim) {
  // A bare `median` is named by the objects around it, which no other place of its own file repeats but its
  // like.
  if ((claim.is_row && !claim.is_keyed) ||
      (claim.in_case && claim.title().terms.empty() && search.scene.neighbours().empty()))
    return;
  const Name& name = claim.title();
  const Terms own = telling_without(name.terms, {});
  const auto has_its_name = [&](const Place& other) {
    const Name& theirs = other.title();
    if (theirs.statistic_term != name.statistic_term ||
        (other.is_row && (!other.is_keyed || other.in_view) && !is_a_column(other)) ||
        other.role == model::Role::index || !units_fit(claim, other))
      return false;
    const bool is_named = own.empty() ? theirs.terms == name.terms || name.statistic != Statistic::none
                                      : count_without(own, theirs.terms) < own.size();
    return is_named &&
           !(other.model == claim.model && other.parent == claim.parent && theirs.terms != name.terms) &&
           !are_like_objects(claim, other);
  };
  for (const Candidate& source :
       candidates_for(search, claim,
                      {.among = &model::Model::numbers, .statistic = model::StatisticIs::a_word, .most = 5},
                      has_its_name)) {
    const model::Likeness& names = source.likeness;
    // A table spells `write.op_count` as `write_op_count`.
    const bool is_same_key = (count_without(source.place->title().terms) == own.size() &&
                              count_without(own, source.place->title().terms) == 0) ||
                             (names.is_exact() && names.shared > 0);
    // Each case repeats the number of runs that the settings ask for.
    const bool is_a_setting = claim.is_count && is_same_key && claim.is_repeated() &&
                              !source.place->is_repeated() && !source.is_elsewhere &&
                              (name.has(words::k_repetitions) || name.has(words::k_warmup));
    if (is_a_setting && propose_copy(search, claim, {source.place}, Fit::plausible, 0)) return;
    if (names.is_other_case || source.route->is_conflicting ||
        (source.route->is_shared && !source.is_elsewhere) ||
        (!is_same_key && names.only_claim + names.only_evidence > 2))
      continue;
    const bool is_joined =
        !source.route->filters.empty() && !source.route->is_mixed && !source.route->is_shared;
    Fit fit =
        is_same_key && !names.is_qualified && (source.is_elsewhere ? source.is_tied || is_joined : is_joined)
            ? Fit::plausible
            : Fit::hinted;
    if (fit == Fit::plausible && source.is_elsewhere && source.is_tied && is_joined && source.is_unrivalled &&
        names.only_claim + names.only_evidence <= 1)
      fit = are_twins(*claim.model, *source.place->model) && claim.key == source.place->key &&
                    claim.parent->is_row && source.place->parent->is_row
                ? Fit::exact
                : Fit::plausible;
    // A summary that names a row repeats it.
    const auto is_by_name = [](const model::Filter& filter) {
      return filter.mine && filter.mine.place->kind == Kind::string &&
             filter.mine.place->name->ends_with(words::k_name);
    };
    const bool names_the_row = !claim.is_repeated() && claim.parent->name->is(words::k_aggregate) &&
                               std::ranges::any_of(source.route->filters, is_by_name);
    if (fit == Fit::plausible && names_the_row && source.is_tied && claim.key == source.place->titled->key)
      fit = Fit::likely;
    propose_copy_from_any_file(search, claim, *source.place, fit, names.leftover);
    if (!search.is_open(claim)) return;
  }
}

void propose_copies_by_value(Search& search, const Place& claim, const std::vector<Probe>& probes) {
  for (const Probe& probe : std::span(probes).first(std::min<std::size_t>(probes.size(), 2))) {
    const Value value = probe.value();
    if (information(value) < k_bits_worth_looking_up) continue;
    model::Scene& scene = probe.evaluator->scene();
    std::vector<const model::Model*> models{&scene.own()};
    // A like file's neighbours are read only if this file has some.
    for (const model::Scene::Neighbour& neighbour :
         search.scene.neighbours().empty() ? search.scene.neighbours() : scene.neighbours())
      models.push_back(neighbour.model.get());
    const double reach = claim.is_count ? 0 : half_unit(value);
    for (const model::Model* model : models) {
      const auto& index = by_value(*model);
      auto match = std::ranges::partition_point(
          index, [&](const auto& entry) { return entry.first < value.number() - reach; });
      for (std::size_t seen = 0;
           match != index.end() && match->first <= value.number() + reach && seen < k_most_matches;
           ++match, ++seen) {
        const Place* other = model == &scene.own()   ? search.model().with_id(match->second->id)
                             : probe.claim == &claim ? match->second
                                                     : search.scene.find(*match->second, true);
        // Copies within a row are among its formulas.
        if (other == nullptr || other == &claim || !other->is_number() || is_beside(claim, *other) ||
            !units_fit(claim, *other) || are_like_objects(claim, *other))
          continue;
        if (other->model == claim.model && other->row->lies_within(*claim.row) && claim.is_repeated())
          continue;
        const model::Likeness names = likeness(claim, *other, {}, model::StatisticIs::a_word);
        propose_copy_from_any_file(search, claim, *other, names.shared > 0 ? Fit::hinted : Fit::unnamed,
                                   names.leftover);
      }
    }
  }
}

}  // namespace benchaudit::pattern
