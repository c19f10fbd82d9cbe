// The results of a receipt that no pack describes.
#include "checks/change/measures.h"

#include <algorithm>
#include <unordered_set>

#include "checks/change/words.h"
#include "claims/statistics.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

/// With fewer samples, a percentile such as p99 is one run, and says little.
constexpr double k_fewest_samples_of_a_tail = 100;
/// How many keys up a word may say what a value measures: `throughput.gpu.median`.
constexpr int k_keys_that_name_a_result = 3;

/// The statistics that may stand for a quantity, the best first. `none` is a plain value, or the samples
/// themselves.
constexpr std::array k_ranked_statistics{Statistic::median,     Statistic::mean,    Statistic::geometric_mean,
                                         Statistic::none,       Statistic::minimum, Statistic::sum,
                                         Statistic::percentile, Statistic::maximum};

bool is_result(const Place& place) {
  if (place.in_view || place.role != model::Role::result ||
      std::ranges::count(k_ranked_statistics, place.statistic) == 0)
    return false;
  const Name& title = place.title();
  if (title.has(k_incidental) || title.has(words::k_change) || title.has(words::k_not_samples) ||
      title.is(words::k_inner_loop))
    return false;
  for (const Place* above = place.parent; above != nullptr; above = above->parent) {
    const Name& key = *above->name;
    if (key.is(k_surroundings) || (key.has(k_incidental) && (!above->is_case || key.is(k_incidental))) ||
        key.is(words::k_change))
      return false;
  }
  // Beside a list of batch sizes, times are totals, which two runs do not share.
  const auto lists_batches = [](const Place& other) {
    return other.kind == Kind::array && other.name->is(words::k_inner_loop);
  };
  return !place.is_row || place.parent == nullptr || place.parent->sibling(lists_batches) == nullptr;
}

Better better_at(const Place& place) {
  if (place.unit.dimension == Dimension::rate) return Better::higher;
  if (place.is_time) return Better::lower;
  const Place* key = place.titled;
  for (int level = 0; level < k_keys_that_name_a_result && key->parent != nullptr;
       ++level, key = key->parent->titled) {
    if (const Better better = better_by(*key->name); better != Better::unknown) return better;
    // `accuracy.count` is no accuracy, but `accuracy.mean` and `accuracy.en` in a map of numbers are.
    if (!key->name->subject.empty() && (key->parent->rows() == nullptr || place.is_count)) break;
  }
  return Better::unknown;
}

/// The nearest number around `place` that declares how often it was measured.
const Place* count_near(const Place& place) {
  return relations::declared_near(
      place, [](const Place& other) { return other.is_whole && other.name->is(words::k_repetitions); });
}

class MeasureFinder {
 public:
  explicit MeasureFinder(const Version& version) : version_(version) {
    for (const relations::Decision& decision : version.search.decisions()) {
      const relations::Relation& relation = decision.trial->relation;
      const bool is_of_samples =
          relation.formula == "a" && relation.operands.front().take == relations::Take::statistic;
      if (is_of_samples && decision.status != ClaimStatus::unverifiable)
        bound_.emplace(decision.claim().id(), &decision);
    }
  }

  std::vector<Measure> find() && {
    for (const Place* place : version_.search.model().numbers.all()) {
      if (is_result(*place)) add_place(*place);
    }
    share_within_quantities();
    // A number of unknown meaning is listed only as a statistic, or if the receipt has nothing better.
    const bool has_known = std::ranges::any_of(
        measures_, [](const Measure& measure) { return measure.better != Better::unknown; });
    std::erase_if(measures_, [&](const Measure& measure) {
      return measure.better == Better::unknown &&
             (has_known ? !is_level(measure.place->statistic) : measure.place->is_count);
    });
    for (Measure& measure : measures_) measure.is_evidence = evidence_.contains(version_.address(measure.at));
    std::ranges::stable_sort(measures_, {}, [](const Measure& measure) { return measure.at.offset(); });
    return std::move(measures_);
  }

 private:
  /// Of what the key names without its statistic, so `median_ms`, `min_ms` and `samples_ms` have one.
  Hash quantity_of(const Place& place, Cell cell) const {
    const Value titled = place.titled->cells[place.above(cell, *place.titled)];
    Hash quantity = stable_hash(join(place.title().subject, " "), static_cast<Hash>(place.unit.dimension));
    if (place.unit.dimension == Dimension::rate)
      quantity = model::mixed(quantity, static_cast<Hash>(place.unit.scale));
    // Below its key, a value may still have labels: those of a parallel list, or its key in a large map.
    const bool has_labels = &place != place.titled && !version_.title(place, cell).case_name.empty() &&
                            version_.at(version_.address(place.cells[cell])).size() < titled.size();
    return model::mixed(quantity, version_.address(has_labels ? place.cells[cell] : titled.parent()));
  }

  void add_place(const Place& place) {
    const Better better = better_at(place);
    const Place* count = place.statistic != Statistic::none ? count_near(place) : nullptr;
    // As in `{"name": "parse", "value": 12, "unit": "ms"}`.
    const Place* unit = place.sibling(
        [](const Place& other) { return other.kind == Kind::string && other.name->is(words::k_unit); });
    if (!place.title().subject.empty() && !(place.is_time && place.unit.dimension == Dimension::none))
      unit = nullptr;
    for (Cell cell = 0; cell < place.cells.size(); ++cell) {
      const Value value = place.cells[cell];
      const std::span<const Value> repetitions = version_.at(version_.address(value));
      if (!value.is_number() || !seen_.insert(version_.address(value)).second) continue;
      Measure measure{.quantity = quantity_of(place, cell),
                      .rank = static_cast<int>(std::ranges::find(k_ranked_statistics, place.statistic) -
                                               k_ranked_statistics.begin()),
                      .at = value,
                      .place = &place,
                      .cell = cell,
                      .scale = place.unit.scale,
                      .better = better};
      double scale = measure.scale;
      if (const Value written = unit != nullptr ? beside(place, cell, *unit) : Value();
          written && place.title().unit.dimension == Dimension::none) {
        const Name& name = version_.receipt.name("value " + std::string(written.text()));
        const bool is_time = name.unit.dimension == Dimension::time;
        scale = name.unit.scale;
        measure.unit = is_time ? "s" : clip(written.text(), 16);
        measure.scale = is_time ? 1 : scale;
        measure.better = better_by(name) != Better::unknown ? better_by(name) : better;
      }
      measure.rounding = place.is_count ? 0 : scale * half_unit(value);
      if (repetitions.size() > 1 || (place.is_row && !place.is_keyed)) {
        take_samples(measure, repetitions, scale);
        measure.value = median(measure.samples);
      } else {
        measure.value = scale * value.number();
        if (count != nullptr) measure.count = beside(place, cell, *count).number();
        take_bound_samples(measure);
        take_spread(measure, scale);
      }
      measure.is_tail =
          place.statistic == Statistic::percentile && !(measure.count < k_fewest_samples_of_a_tail);
      if (measure.is_tail)
        measure.quantity = model::mixed(measure.quantity, place.title().statistic_term.stem);
      // Two keys may differ only in a word that names no subject.
      if (!taken_.insert(model::mixed(measure.quantity, static_cast<Hash>(measure.rank))).second)
        measure.quantity = model::mixed(measure.quantity, place.id);
      if (std::isfinite(measure.value)) measures_.push_back(std::move(measure));
    }
  }

  /// The samples that the statistic was checked against, which may be in another file.
  void take_bound_samples(Measure& measure) {
    const auto bound = bound_.find(measure.at.id());
    if (bound == bound_.end() || measure.place->statistic == Statistic::sum) return;
    const auto& [trial, cell, status] = *bound->second;
    const std::vector<Value> samples =
        version_.search.evaluator.values(*trial->claim, cell, trial->relation.operands.front());
    // The mean over several cases has no repetitions to test.
    const auto is_other_case = [&](Value sample) {
      return version_.address(sample) != version_.address(samples.front());
    };
    if (samples.empty() || std::ranges::any_of(samples, is_other_case)) return;
    take_samples(measure, samples, measure.place->unit.scale * trial->relation.factor.value);
    evidence_.insert(version_.address(samples.front()));
  }

  void take_spread(Measure& measure, double scale) const {
    const Place& place = *measure.place;
    if (!measure.samples.empty() || !is_level(place.statistic)) return;
    for (const Place* other : place.siblings()) {
      if (!other->is_number() || other->is_row || other->title().subject != place.title().subject) continue;
      if (other->unit != place.unit && other->unit.dimension != Dimension::none) continue;
      const double number = scale * beside(place, measure.cell, *other).number();
      if (other->statistic == Statistic::minimum) measure.minimum = number;
      if (other->statistic == Statistic::maximum) measure.maximum = number;
      if (other->statistic == Statistic::mean) measure.mean = number;
      if (other->statistic == Statistic::deviation) measure.deviation = number;
    }
  }

  /// A statistic that is not bound to the samples of its own name is still tested on them.
  void share_within_quantities() {
    std::unordered_map<Hash, const Measure*> lists;
    for (const Measure& measure : measures_) {
      if (measure.place->statistic == Statistic::none && !measure.samples.empty())
        lists.emplace(measure.quantity, &measure);
    }
    for (Measure& measure : measures_) {
      const auto list = measure.samples.empty() ? lists.find(measure.quantity) : lists.end();
      if (list != lists.end())
        take_samples(measure, version_.at(version_.address(list->second->at)),
                     list->second->place->unit.scale);
    }
  }

  const Version& version_;
  std::unordered_map<NodeId, const relations::Decision*> bound_;
  std::unordered_set<Hash> seen_, taken_, evidence_;
  std::vector<Measure> measures_;
};

}  // namespace

Better better_by(const Name& name) {
  if (name.unit.dimension == Dimension::rate) return Better::higher;
  if (name.unit.dimension == Dimension::time || name.has(k_lower_is_better)) return Better::lower;
  return name.has(k_higher_is_better) && !name.has(words::k_counting) ? Better::higher : Better::unknown;
}

void take_samples(Measure& measure, std::span<const Value> samples, double scale) {
  for (const Value sample : samples) {
    if (std::isfinite(sample.number())) measure.samples.push_back(scale * sample.number());
  }
  if (measure.samples.empty()) return;
  measure.count = static_cast<double>(measure.samples.size());
  measure.minimum = std::ranges::min(measure.samples);
  measure.maximum = std::ranges::max(measure.samples);
  measure.mean = mean(measure.samples);
  measure.deviation = deviation(measure.samples);
}

std::vector<Measure> conventional_measures(const Version& version) {
  return MeasureFinder(version).find();
}

}  // namespace benchaudit::change
