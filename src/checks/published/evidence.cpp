#include "checks/published/evidence.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "relations/relation.h"
#include "util/text.h"

namespace benchaudit::published {
namespace {

/// A label that fits more rows names none of them, though it may name their statistics.
constexpr std::size_t k_most_fitting_rows = 64;
/// Nor does it name a value among more than these, in all files.
constexpr std::size_t k_most_candidates = 200;
/// The labels of an axis with more of them are no groups that a table would be about.
constexpr std::size_t k_most_groups = 12;
/// What a described row, and a value that is kept, take beside one that is only read.
constexpr std::size_t k_cost_of_a_match = 8, k_cost_of_evidence = 2;
constexpr std::size_t k_labels_for_a_value = 64;

std::vector<Estimator> estimators_for(const Layout& layout) {
  constexpr std::size_t k_most_definitions = 4;
  std::vector<Estimator> all;
  const auto add = [&](Statistic statistic, double fraction) {
    if (statistic == Statistic::none || std::any_of(all.begin(), all.end(), [&](const Estimator& known) {
          return known.statistic == statistic && known.fraction == fraction;
        }))
      return;
    const std::vector<Estimator> definitions = estimators_of(statistic, fraction);
    all.insert(
        all.end(), definitions.begin(),
        definitions.begin() + static_cast<std::ptrdiff_t>(std::min(definitions.size(), k_most_definitions)));
  };
  add(Statistic::mean, 0);
  add(Statistic::median, 0.5);
  add(Statistic::sum, 0);
  for (const Line& line : layout.lines) add(line.estimator.statistic, line.estimator.fraction);
  return all;
}

/// Of the runs with 1 thread, one also has `rep` 1 and so spells the subject "1" twice. It is still one of
/// them.
std::vector<Cell> spelling_at_least(const std::vector<TagId>& least,
                                    const std::map<std::vector<TagId>, std::vector<Cell>>& by_spelling) {
  std::vector<Cell> all;
  for (const auto& [spelling, group] : by_spelling) {
    const auto is_in = [&tags = spelling](TagId tag) { return std::ranges::count(tags, tag) > 0; };
    if (std::ranges::all_of(least, is_in)) all.insert(all.end(), group.begin(), group.end());
  }
  std::ranges::sort(all);
  return all;
}

class Gatherer {
 public:
  Gatherer(const Layout& layout, Way way, const Sources& sources, Budget& budget)
      : layout_(layout), way_(way), sources_(sources), budget_(budget), selection_(sources) {
    if (way == Way::statistic) estimators_ = estimators_for(layout);
  }

  std::vector<Field> gather() && {
    for (subject_ = 0; subject_ < layout_.subjects.size(); ++subject_) {
      for (const CataloguePtr& file : sources_.files) {
        budget_.spend(file->size() / k_labels_for_a_value);
        const Matcher matcher(layout_.subjects[subject_], file);
        for (std::size_t rows = 0; matcher.finds_anything() && rows < file->rows.size(); ++rows) {
          if (budget_.is_spent()) return {};
          if (!file->rows[rows].numbers.empty()) add_rows(*file, matcher, rows);
        }
      }
    }
    if (budget_.is_spent()) return {};
    for (Field& field : fields_) {
      for (std::vector<Evidence>& found : field.by_subject)
        found.resize(found.size() > k_most_candidates ? 0 : found.size());
    }
    const auto is_rare = [&](const Field& field) {
      const auto subjects = std::count_if(field.by_subject.begin(), field.by_subject.end(),
                                          [](const auto& found) { return !found.empty(); });
      return subjects <
             (sources_.keeps_rare_fields ? 1 : std::min<std::ptrdiff_t>(2, std::ssize(layout_.subjects)));
    };
    std::erase_if(fields_, is_rare);
    return std::move(fields_);
  }

 private:
  void add_rows(const Catalogue& file, const Matcher& matcher, std::size_t rows) {
    const Catalogue::Rows& all = file.rows[rows];
    if (way_ == Way::key) {
      for (const Place* place : all.numbers) {
        if (!place->in_view) add_keyed(file, matcher, rows, *place);
      }
      return;
    }
    // The cases of a small map are there again as the rows of a view.
    if (all.place->in_case) return;
    const Matcher::Best best = matcher.best(rows);
    if (way_ == Way::statistic) {
      if (best.rows.size() > 1 && matcher.has_most_words(rows, best.rows.front()))
        add_groups(file, matcher, rows, best.rows);
      return;
    }
    for (std::size_t i = 0; i < best.rows.size() && best.rows.size() <= k_most_fitting_rows; ++i) {
      budget_.spend(k_cost_of_a_match);
      const MatchPtr match = matcher.describe(matcher.tags_of(rows, best.rows[i]));
      for (const Place* place : all.numbers) {
        if (const Value value = place->in_case ? Value() : value_in(*place, best.rows[i]))
          offer(place->id, {}, {match, place, value, file.interval(*place, value)});
      }
    }
  }

  void add_keyed(const Catalogue& file, const Matcher& matcher, std::size_t rows, const Place& place) {
    const Matcher::Best best = matcher.best(rows, &place);
    if (best.rows.empty() || best.rows.size() > k_most_fitting_rows || is_outdone(0, best.score)) return;
    for (const Cell row : best.rows) {
      const Value value = value_in(place, row);
      // A key names the two ends of an interval, but none of its samples.
      if (!value || (value.parent().is_array() && value.parent().size() > 2)) continue;
      budget_.spend(k_cost_of_a_match);
      std::vector<TagId> tags = matcher.tags_of(rows, row);
      tags.insert(tags.end(), file.keys_of(place).begin(), file.keys_of(place).end());
      offer(0, {}, {matcher.describe(std::move(tags)), &place, value, file.interval(place, value)});
    }
  }

  /// The rows that spell the subject in one way are a group, and so are those among them that share a text.
  void add_groups(const Catalogue& file, const Matcher& matcher, std::size_t rows,
                  const std::vector<Cell>& cells) {
    budget_.spend(k_cost_of_a_match * cells.size());
    std::map<std::vector<TagId>, std::vector<Cell>> by_spelling;
    for (const Cell cell : cells)
      by_spelling[matcher.spelling_among(matcher.tags_of(rows, cell))].push_back(cell);
    for (const auto& [spelling, group] : by_spelling) {
      std::map<Hash, std::map<TagId, std::vector<Cell>>> by_axis;
      for (const Cell cell : group) {
        for (const TagId tag : matcher.tags_of(rows, cell)) {
          if (file.tags[tag].is_text) by_axis[file.tags[tag].axis][tag].push_back(cell);
        }
      }
      std::set<std::vector<Cell>> parts{group};
      if (by_spelling.size() <= k_most_groups) parts.insert(spelling_at_least(spelling, by_spelling));
      for (const auto& [axis, by_tag] : by_axis) {
        for (auto part = by_tag.begin(); part != by_tag.end() && by_tag.size() <= k_most_groups; ++part)
          parts.insert(part->second);
      }
      for (const std::vector<Cell>& part : parts) {
        if (part.size() > 1 && !budget_.is_spent()) add_statistics(file, matcher, rows, part);
      }
    }
  }

  void add_statistics(const Catalogue& file, const Matcher& matcher, std::size_t rows,
                      const std::vector<Cell>& group) {
    std::vector<TagId> common = matcher.tags_of(rows, group.front());
    last_seen_.resize(std::max(last_seen_.size(), file.tags.size()));
    for (const Cell cell : group) {
      ++rows_seen_;
      for (const TagId tag : matcher.tags_of(rows, cell)) last_seen_[tag] = rows_seen_;
      std::erase_if(common, [&](TagId tag) { return last_seen_[tag] != rows_seen_; });
    }
    const MatchPtr match = matcher.describe(std::move(common));
    for (const Place* place : file.rows[rows].numbers) {
      if (place->in_case) continue;
      std::vector<Value> values;
      for (const Cell cell : group) {
        if (const Value value = value_in(*place, cell)) values.push_back(value);
      }
      add_estimates(match, *place, values);
      // A harness writes 0 for a run that failed, and its report leaves that out.
      const std::size_t zeros = std::erase_if(values, [](Value value) { return value.number() == 0; });
      if (zeros > 0 && zeros < values.size() && !place->is_count) add_estimates(match, *place, values);
    }
  }

  void add_estimates(const MatchPtr& match, const Place& place, std::span<const Value> values) {
    if (values.size() < 2) return;
    sample_.clear();
    for (const Value value : values) sample_.add(match->file->interval(place, value));
    for (std::size_t i = 0; i < estimators_.size(); ++i) {
      // By its other definitions, the median of two values is either of them.
      if (values.size() == 2 && i > 0 && estimators_[i].statistic == Statistic::median &&
          estimators_[i - 1].statistic == Statistic::median)
        continue;
      const Interval amount = sample_.estimate(estimators_[i]);
      if (std::isfinite(amount.value))
        offer(model::mixed(place.id, i), estimators_[i],
              {match, &place, values.front(), amount, values.size()});
    }
  }

  /// Missing unless it is a number that may be used.
  Value value_in(const Place& place, Cell row) {
    budget_.spend(1);
    const Value value = model::beside(*place.row, row, place);
    return std::isfinite(value.number()) && selection_.has(value) ? value : Value();
  }

  bool is_outdone(Hash id, int score) const {
    const auto known = positions_.find(id);
    if (known == positions_.end()) return false;
    const std::vector<Evidence>& found = fields_[known->second].by_subject[subject_];
    return !found.empty() && found.front().match->score > score;
  }

  /// The rows of all files that have a field compete for a subject.
  void offer(Hash id, const Estimator& estimator, Evidence evidence) {
    budget_.spend(k_cost_of_evidence);
    if (evidence.match->is_another || is_outdone(id, evidence.match->score)) return;
    const auto [known, is_new] = positions_.try_emplace(id, fields_.size());
    if (is_new)
      fields_.push_back({id, estimator, std::vector<std::vector<Evidence>>(layout_.subjects.size())});
    std::vector<Evidence>& found = fields_[known->second].by_subject[subject_];
    if (!found.empty() && found.front().match->score < evidence.match->score) found.clear();
    if (found.size() > k_most_candidates) return;
    evidence.phase = phase_of(evidence.amount.value);
    found.push_back(std::move(evidence));
  }

  const Layout& layout_;
  Way way_;
  const Sources& sources_;
  Budget& budget_;
  Selection selection_;
  std::vector<Estimator> estimators_;
  std::size_t subject_ = 0;
  Sample sample_;
  std::size_t rows_seen_ = 0;
  std::vector<std::size_t> last_seen_;  ///< By tag, the last of those rows that has it.
  std::vector<Field> fields_;
  std::unordered_map<Hash, std::size_t> positions_;
};

}  // namespace

Selection::Selection(const Sources& sources) {
  if (!sources.selector) return;
  selected_.emplace();
  for (const CataloguePtr& file : sources.files) {
    for (const Value value : packs::select(*sources.selector, file->document().root()))
      selected_->insert(&value.node());
  }
}

bool Selection::has(Value value) const {
  while (selected_ && value && !selected_->contains(&value.node())) value = value.parent();
  return static_cast<bool>(value);
}

std::vector<Field> fields_for(const Layout& layout, Way way, const Sources& sources, Budget& budget) {
  return Gatherer(layout, way, sources, budget).gather();
}

std::size_t candidates_of(std::size_t subject, std::span<const Field> fields) {
  std::size_t count = 0;
  for (const Field& field : fields) count += field.by_subject[subject].size();
  return count;
}

std::string describe(const Evidence& evidence, const Estimator& estimator, const Source& source) {
  const std::string file = source.display(evidence.match->file->path());
  if (estimator.statistic == Statistic::none)
    return fmt::format("{} in {}", clip(evidence.value.pointer(), 120), file);
  return fmt::format("the {} of {} values of `{}` in {}", relations::spell(estimator), evidence.count,
                     evidence.place->path(), file);
}

}  // namespace benchaudit::published
