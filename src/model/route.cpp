#include "model/route.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "model/likeness.h"
#include "model/words.h"
#include "util/text.h"

namespace benchaudit::model {
namespace {

/// Of a claim's labels, the share that the rows must have for the two to be joined.
constexpr double k_shared_texts = 0.5;
constexpr double k_shared_numbers = 0.75;
/// Two columns of numbers under different keys are one axis only if this many values are in both.
constexpr std::size_t k_least_unnamed_numbers = 3;
constexpr std::size_t k_most_labels_compared = 16;

bool is_text(const Axis& axis) {
  return axis.reading != Axis::Reading::label || axis.place->kind == Kind::string;
}

bool have_one_name(const Axis& a, const Axis& b) {
  return a.reading == b.reading && a.reading == Axis::Reading::label &&
         a.place->title().word_sum == b.place->title().word_sum;
}

/// The words on the way from an anchor to a claim.
struct PathWording {
  std::vector<std::string_view> words;
  std::vector<Phrase> phrases;
  std::vector<Phrase> numbers;          ///< Keys that are a number and nothing else.
  Labels labels{std::vector<Label>()};  ///< Of the phrases.
  bool has_a_number = false;
};

/// Valid until the next call. A claim is routed to many rows in turn, so the last answer is kept.
const PathWording& wording_of(const Place& claim, const Place* anchor) {
  thread_local PathWording last;
  thread_local Hash last_key = 0;
  const Hash key = mixed(mixed(claim.model->serial, claim.id), anchor != nullptr ? anchor->depth : 0);
  if (std::exchange(last_key, key) == key) return last;
  last = {};
  std::vector<const Place*> keys;
  for (const Place* at = &claim; at != anchor && at->parent != nullptr; at = at->parent) keys.push_back(at);
  for (auto place = keys.rbegin(); place != keys.rend(); ++place) {
    const std::vector<std::string>& own = (*place)->name->words;
    if (!own.empty() && is_digit((*place)->key.back()) && parse_number((*place)->key))
      last.numbers.push_back({label_of((*place)->key), static_cast<std::uint16_t>(last.words.size()),
                              static_cast<std::uint16_t>(own.size())});
    last.words.insert(last.words.end(), own.begin(), own.end());
  }
  last.phrases = phrases_in(last.words);
  std::vector<Label> labels(last.phrases.size());
  std::ranges::transform(last.phrases, labels.begin(), &Phrase::label);
  last.labels = Labels(std::move(labels));
  last.has_a_number =
      std::ranges::any_of(last.words, [](std::string_view word) { return is_digit(word.front()); });
  return last;
}

bool share_a_word(const Name& a, const Name& b) {
  return std::ranges::any_of(a.terms, [&](const Term& term) {
    return term.weight != Term::Weight::light && std::ranges::find(b.terms, term) != b.terms.end();
  });
}

}  // namespace

class RoutePlanner {
 public:
  explicit RoutePlanner(Route& route) : route_(route), claim_(route.claim) {
    // The fields of the objects above the rows tell no rows apart.
    for (const Axis& axis : axes_of(route.row)) {
      if (route.anchor == nullptr || axis.place->row->depth > route.anchor->depth) theirs_.push_back(axis);
    }
  }

  void filter_by_words_of_the_path(Hash unpicked_word) {
    if (theirs_.empty()) return;
    const PathWording& wording = wording_of(claim_, route_.anchor);
    const std::vector<std::string_view>& words = wording.words;
    const std::vector<Phrase>& phrases = wording.phrases;
    const std::size_t words_of_key = claim_.name->words.size();
    std::vector<bool> used(words.size());
    std::vector<bool> is_spent(words.size());
    // `groups.rate_1.0` is of `runs.rate_1.0`, and not of its seed 0.
    std::size_t end = words.size();
    for (const Place* mine = &claim_; mine != route_.anchor && mine->parent != nullptr; mine = mine->parent) {
      const std::size_t begin = end - mine->name->words.size();
      for (const Place* theirs = route_.row.own_case; theirs != nullptr; theirs = theirs->parent->own_case) {
        if (theirs->key == mine->key)
          std::fill(is_spent.begin() + static_cast<std::ptrdiff_t>(begin),
                    is_spent.begin() + static_cast<std::ptrdiff_t>(end), true);
      }
      end = begin;
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
      // The "s" of `tok_s` is a unit, whatever rows are labelled "S".
      const bool is_a_unit = i + words_of_key > words.size() &&
                             claim_.name->unit.dimension != Dimension::none && words[i] == "s";
      is_spent[i] = is_spent[i] || is_a_unit ||
                    (unpicked_word != 0 && has(claim_.model->names.of(words[i]).terms, Term{unpicked_word}));
    }
    for (const auto& entry : axes_with_its_words(wording)) {
      const Axis& axis = entry.second;
      if (is_filtered(axis)) continue;
      const Labels& labels = axis.labels();
      // A lone "8" picks rows; in `threads_8` it picks them only by the column `threads`.
      const bool any_phrase = is_text(axis) || share_a_word(axis.place->title(), claim_.title()) ||
                              share_a_word(axis.place->title(), claim_.owner().title());
      for (const Phrase& phrase : any_phrase ? phrases : wording.numbers) {
        if (!labels.contains(phrase.label) || is_spent[phrase.first] ||
            (used[phrase.first] && (!is_text(axis) || is_filtered_in(*axis.place->row))))
          continue;
        // `min_of_c1_c4` names two rows, and may mean any between them.
        const auto is_another = [&](const Phrase& other) {
          return other.first >= phrase.first + phrase.length && other.first + words_of_key >= words.size() &&
                 phrase.first + words_of_key >= words.size() && axis.labels().contains(other.label);
        };
        route_.is_conflicting =
            route_.is_conflicting || (is_text(axis) && std::ranges::any_of(phrases, is_another));
        route_.filters.push_back({.theirs = axis, .label = phrase.label});
        // `by_outcome` says how the rows are picked.
        for (const Term& term :
             axis.reading == Axis::Reading::label ? terms_below(*axis.place, axis.place->row) : Terms())
          route_.label_terms.push_back(term);
        for (std::size_t i = phrase.first; i < phrase.first + phrase.length; ++i) {
          used[i] = true;
          const Name& word = claim_.model->names.of(words[i]);
          route_.label_terms.push_back(word.terms.empty() ? word.statistic_term : word.terms.front());
        }
        break;
      }
    }
  }

  /// Joins on as few axes as tell the claims apart, the surest first.
  void filter_by_labels_of_the_claim(bool may_narrow) {
    std::vector<Join> joins;
    const bool is_alone = claims_are_told_apart();
    for (const Join& join : joins_of_its_object(is_alone)) {
      if (join.filter.mine.place == &claim_) continue;
      if (join.merit > 0) joins.push_back(join);
      // The runs within a case are its own, whatever their names.
      route_.is_conflicting = route_.is_conflicting ||
                              (join.merit < 0 && !route_.row.lies_within(*join.filter.mine.place->parent));
    }
    if (claim_.is_keyed) {
      for (const Axis& theirs : theirs_) {
        const Axis mine{&claim_, Axis::Reading::key};
        if (const double merit = merit_of(mine, theirs, is_alone); merit > 0)
          joins.push_back({{theirs, mine}, merit});
      }
    }
    std::ranges::stable_sort(joins, [](const Join& a, const Join& b) { return a.merit > b.merit; });
    std::size_t groups = groups_of_claims();
    std::size_t matched = 0;
    for (const auto& [filter, merit] : joins) {
      if (is_filtered(filter.theirs)) continue;
      route_.filters.push_back(filter);
      const std::size_t finer = groups_of_claims();
      // A label that all claims share still picks their rows among those of other claims.
      // Those of `best_row` beside the claim are about that row alone.
      const Place* owner = filter.mine.place->parent;
      const bool is_its_own = owner == nullptr || filter.mine.place->is_row || claim_.lies_within(*owner) ||
                              owner->role == Role::setting || owner->name->is(words::k_run) ||
                              owner->parent != claim_.parent;
      const bool narrows = is_its_own && filter.mine.labels().size() < filter.theirs.labels().size() &&
                           (is_text(filter.mine) || filter.mine.labels().size() == 1 || is_alone);
      if (finer == groups && !(narrows && may_narrow)) {
        route_.filters.pop_back();
        continue;
      }
      // A further label that parts claims from the rows that the first gave them only looks like theirs.
      const std::size_t still_matched = claims_with_rows();
      if (matched > 0 && (still_matched == 0 || (finer == groups && 2 * still_matched <= matched))) {
        route_.filters.pop_back();
        continue;
      }
      route_.is_narrowed = route_.is_narrowed || finer == groups;
      groups = finer;
      matched = still_matched;
    }
    route_.is_shared = groups < claim_.cells.size();
    // The only item of a list would share those rows with any second one.
    if (route_.anchor != nullptr && claim_.row->depth > route_.anchor->depth && !claim_.row->is_keyed &&
        claim_.row->key.empty() && std::ranges::none_of(route_.filters, [](const Filter& filter) {
          return static_cast<bool>(filter.mine);
        }))
      route_.is_conflicting = route_.is_conflicting || claim_.cells.size() == 1;
    if (const Place* rows = route_.is_shared && route_.filters.empty() ? rows_at_its_positions() : nullptr) {
      route_.filters.push_back({{rows, Axis::Reading::position}, {claim_.row, Axis::Reading::position}});
      route_.is_shared = false;
      route_.is_mixed = route_.is_by_position = true;
    }
  }

  /// The rows that the condition picks may be several, one for each size; the claim's own labels then say
  /// which.
  void filter_among_own_list(const Filter& condition) {
    const Place& row = *condition.theirs.place->row;
    std::vector<Cell> picked;
    for (Cell cell = 0; cell < row.cells.size(); ++cell) {
      if (condition.theirs.at(row, cell) == condition.label) picked.push_back(cell);
    }
    if (picked.size() <= row.parent->cells.size()) return;
    for (const Axis& axis : theirs_) {
      if (axis.place == &claim_ || is_filtered(axis) || axis.place->row != &row || axis.labels().size() < 2)
        continue;
      std::unordered_set<Label> seen;
      for (const Cell cell : picked) seen.insert(axis.at(row, cell));
      // A few scenarios may have no baseline.
      if (seen.size() == axis.labels().size() || (is_text(axis) && 2 * seen.size() > axis.labels().size()))
        route_.filters.push_back({axis, axis});
    }
  }

  void note_mixed_rows() {
    std::size_t levels = 0;
    for (const Place* row = &route_.row;
         row != nullptr && (route_.anchor == nullptr || row->depth > route_.anchor->depth);
         row = row->parent != nullptr ? row->parent->row : nullptr) {
      const auto tests_it = [&](const Filter& filter) { return filter.theirs.place->row == row; };
      const std::size_t containers = row->parent != nullptr ? row->parent->cells.size() : 1;
      if (row->cells.size() > containers && std::ranges::none_of(route_.filters, tests_it)) ++levels;
    }
    const auto groups_rows = [&](const Axis& axis) {
      return axis.reading == Axis::Reading::label && axis.place->kind == Kind::string &&
             axis.labels().size() > 1 && 2 * axis.labels().size() <= axis.place->cells.size() &&
             !is_filtered(axis) && axis.place->title().ends_with(words::k_name);
    };
    route_.has_groups = std::ranges::any_of(
        theirs_, [&](const Axis& axis) { return axis.place->row == &route_.row && groups_rows(axis); });
    route_.is_mixed = route_.is_mixed || levels > 1 || std::ranges::any_of(theirs_, groups_rows);
  }

 private:
  /// Those that have most of its words as a label go first, and then those that its path names: in
  /// `by_category.1`, the 1 is a `category` and no `index`, and `summary.new.timeout` is of `new.verdict`.
  std::multimap<int, Axis, std::greater<>> axes_with_its_words(const PathWording& wording) const {
    std::multimap<int, Axis, std::greater<>> ranked;
    for (const Axis& axis : theirs_) {
      if (axis.place->kind == Kind::boolean ||
          (!is_text(axis) && (!wording.has_a_number || axis.place->key == claim_.key)))
        continue;
      const Labels& labels = axis.labels();
      // A long path has hundreds of phrases, and most axes have a few labels.
      const bool has_none =
          labels.size() < wording.phrases.size() &&
          std::ranges::none_of(labels.all(), [&](Label label) { return wording.labels.contains(label); });
      const auto phrase =
          has_none ? wording.phrases.end() : std::ranges::find_if(wording.phrases, [&](const Phrase& one) {
            return labels.contains(one.label);
          });
      const bool has_a_phrase = phrase != wording.phrases.end();
      if (!has_a_phrase && wording.numbers.empty()) continue;
      bool is_named = false;
      for (const Place* key = claim_.parent; key != nullptr && key != route_.anchor; key = key->parent)
        is_named = is_named || share_a_word(axis.place->title(), *key->name) ||
                   (!key->is_row && key->key == axis.place->owner().key);
      ranked.emplace((has_a_phrase ? 2 * phrase->length : 0) + (is_named ? 1 : 0), axis);
    }
    return ranked;
  }

  /// A list that is as long as the claim's. The mean of each step is of a column of the matrix of all seeds.
  const Place* rows_at_its_positions() const {
    const Place& row = route_.row;
    if (!claim_.is_repeated() || row.parent == nullptr) return nullptr;
    if (claim_.row->cells.size() == row.cells.size()) return &row;
    if (!claim_.is_row || claim_.is_keyed || !row.parent->is_row || row.parent->is_keyed ||
        row.parent->parent == nullptr)
      return nullptr;
    const auto is_as_long = [&](const Place& items) {
      return items.parent->cells.front().size() == claim_.parent->cells.front().size();
    };
    return is_as_long(row) ? &row : is_as_long(*row.parent) ? row.parent : nullptr;
  }

  bool is_filtered(const Axis& axis) const {
    return std::ranges::any_of(route_.filters,
                               [&](const Filter& filter) { return filter.theirs.place == axis.place; });
  }

  bool is_filtered_in(const Place& row) const {
    return std::ranges::any_of(route_.filters,
                               [&](const Filter& filter) { return filter.theirs.place->row == &row; });
  }

  bool claims_are_told_apart() const {
    return claim_.cells.size() <= (route_.anchor != nullptr ? route_.anchor->cells.size() : 1) ||
           groups_of_claims() == claim_.cells.size();
  }

  std::size_t groups_of_claims() const {
    if (claim_.cells.size() == 1) return 1;
    // A long column is routed to many tables, by the same few labels.
    Hash key = route_.anchor != nullptr ? route_.anchor->id : 1;
    for (const Filter& filter : route_.filters) key += filter.mine ? filter.mine.id() : 0;
    std::size_t& known = labels_of(claim_).groups[key];
    if (known > 0) return known;
    std::vector<Hash> groups(claim_.cells.size());
    for (Cell cell = 0; cell < groups.size(); ++cell) groups[cell] = route_.group_of(cell);
    std::ranges::sort(groups);
    return known = static_cast<std::size_t>(std::unique(groups.begin(), groups.end()) - groups.begin());
  }

  std::size_t claims_with_rows() {
    route_.group_rows();
    const std::size_t step = 1 + claim_.cells.size() / k_most_labels_compared;
    std::size_t matched = 0;
    for (std::size_t cell = 0; cell < claim_.cells.size(); cell += step)
      matched += route_.groups_->count(route_.group_of(static_cast<Cell>(cell)));
    return matched;
  }

  /// The same for all the claims of one object.
  const std::vector<Join>& joins_of_its_object(bool is_alone) {
    const Hash key = mixed(mixed(route_.row.model->serial, route_.row.id), is_alone ? 1 : 0);
    const auto [entry, added] = labels_of(*claim_.parent).joins.try_emplace(key);
    for (const Axis& mine :
         added && !theirs_.empty() ? std::span(axes_of(*claim_.parent)) : std::span<const Axis>()) {
      for (const Axis& theirs : theirs_) {
        if (const double merit = merit_of(mine, theirs, is_alone); merit != 0)
          entry->second.push_back({{theirs, mine}, merit});
      }
    }
    return entry->second;
  }

  /// 0 if the two are not one axis.
  double merit_of(const Axis& mine, const Axis& theirs, bool is_alone) const {
    const bool named = have_one_name(mine, theirs);
    const bool texts = is_text(mine) && is_text(theirs);
    const bool has_keys = mine.reading != Axis::Reading::label || theirs.reading != Axis::Reading::label;
    if (!named && !has_keys && mine.place->kind != theirs.place->kind) return 0;
    if (mine.place->kind == Kind::boolean && (!named || is_alone)) return 0;
    // Small counts meet by chance, and claims that each have their own rows need no such join.
    if (is_alone && !texts && !has_keys &&
        (!named || (mine.place->role == Role::result && mine.place->unit.scale != 1)))
      return 0;
    const Labels& own = mine.labels();
    const bool names_its_row =
        mine.reading != Axis::Reading::label || mine.place->title().ends_with(words::k_name);
    if (!named && own.size() < (texts || has_keys ? 2 : k_least_unnamed_numbers) && !(texts && names_its_row))
      return 0;
    const Labels& others = theirs.labels();
    if (!named && !own.may_meet(others)) return 0;
    const std::size_t compared = std::min({own.size(), k_most_labels_compared});
    const auto found =
        std::count_if(own.all().begin(), own.all().begin() + static_cast<std::ptrdiff_t>(compared),
                      [&](Label label) { return others.contains(label); });
    const double share =
        static_cast<double>(found) /
        static_cast<double>(std::max<std::size_t>(1, std::min(compared, texts ? others.size() : compared)));
    if (named && texts && found == 0 && names_its_row) return -1;
    if (share < (texts   ? k_shared_texts
                 : named ? k_shared_numbers
                         : 1) ||
        (others.size() < 2 && own.size() < 2))
      return 0;
    // Counts of a few things meet by chance: a summary's `errors` is no label of rows that have `errors` too.
    const bool is_chosen = mine.place->role != Role::result || mine.place->title().has(words::k_workers) ||
                           mine.place->kind != Kind::number;
    if (!texts && own.size() == 1 && !is_chosen && mine.place->is_whole && !claim_.is_repeated()) return 0;
    return (texts ? 4 : 0) + (named ? 2 : 0) + share + (mine.place->parent == claim_.parent ? 0.5 : 0);
  }

  Route& route_;
  const Place& claim_;
  std::vector<Axis> theirs_;
};

Route::Route(const Place& claim, const Place& row, const Filter& condition)
    : claim(claim), row(row), anchor(common_ancestor(claim, row)) {
  const bool other_row = condition.theirs && claim.lies_within(*condition.theirs.place->row) &&
                         condition.theirs.place->is_repeated();
  if (other_row) anchor = condition.theirs.place->row->parent;
  if (anchor == &row) return;
  if (condition.theirs) filters.push_back(condition);
  if (!condition.theirs && is_beside(claim, row)) {
    filters.push_back({{&row, Axis::Reading::position}, {claim.row, Axis::Reading::position}});
  } else if (RoutePlanner planner(*this); other_row) {
    planner.filter_among_own_list(condition);
  } else {
    planner.filter_by_words_of_the_path(condition.unpicked_word);
    planner.filter_by_labels_of_the_claim(condition.may_narrow);
    planner.note_mixed_rows();
  }
  group_rows();
}

void Route::group_rows() {
  id_ = anchor != nullptr ? anchor->id : 1;
  level_ = nullptr;
  groups_ = nullptr;
  for (const Filter& filter : filters) {
    const Place* tested = row.lies_within(*filter.theirs.place->row) ? filter.theirs.place->row : &row;
    if (level_ == nullptr || tested->depth > level_->depth) level_ = tested;
    id_ = mixed(id_, filter.theirs.id());
  }
  if (level_ == nullptr) return;
  // The rows are grouped once, however many claims and files ask for them.
  const auto [groups, added] = row.model->memory.groups.try_emplace(mixed(id_, level_->id));
  groups_ = &groups->second;
  for (Cell cell = 0; added && cell < level_->cells.size(); ++cell) {
    Hash group = anchor != nullptr ? level_->above(cell, *anchor) : 0;
    for (const Filter& filter : filters) group = mixed(group, filter.theirs.at(*level_, cell));
    groups->second[group].push_back(cell);
  }
}

Hash Route::group_of(Cell cell) const {
  Hash group = anchor != nullptr ? claim.above(cell, *anchor) : 0;
  for (const Filter& filter : filters)
    group = mixed(group, filter.mine ? filter.mine.at(claim, cell) : filter.label);
  return group;
}

bool Route::has_rows_but_for_its_own_labels(Cell cell) const {
  const auto [first, last] =
      anchor != nullptr ? row.within(*anchor, claim.above(cell, *anchor), claim.above(cell, *anchor) + 1)
                        : std::pair<Cell, Cell>(0, 1);
  return first < last &&
         std::ranges::any_of(
             filters, [](const Filter& filter) { return !filter.mine; }) &&
         std::ranges::all_of(
             filters,
             [&](const Filter& filter) {
               return !filter.mine || filter.theirs.labels().contains(filter.mine.at(claim, cell));
             });
}

Hash Route::selection_id(Cell cell) const {
  return mixed(mixed(id_, anchor != nullptr ? anchor->id : 1), group_of(cell));
}

bool Route::select(Cell cell, const Place& column, std::vector<Cell>& cells) const {
  cells.clear();
  const auto add = [&](const Place& ancestor, Cell first, Cell last) {
    const auto [from, to] = column.within(ancestor, first, last);
    cells.resize(cells.size() + (to - from));
    std::iota(cells.end() - (to - from), cells.end(), from);
  };
  if (groups_ != nullptr) {
    const auto group = groups_->find(group_of(cell));
    if (group == groups_->end()) return false;
    for (const Cell selected : group->second) add(*level_, selected, selected + 1);
  } else if (anchor != nullptr) {
    const Cell own = claim.above(cell, *anchor);
    add(*anchor, own, own + 1);
  } else {
    add(column.model->root(), 0, static_cast<Cell>(column.model->files.size()));
  }
  return true;
}

}  // namespace benchaudit::model
