// The results of a harness, as its pack declares them.
#include <algorithm>
#include <map>
#include <set>

#include "checks/change/measures.h"
#include "claims/statistics.h"
#include "util/text.h"

namespace benchaudit::change {
namespace {

struct Declared {
  Value owner;
  const std::string* label;
  const Summary* summary;
  const Series* series;
};

std::vector<Declared> declarations_of(const Receipt& receipt) {
  const Facts& facts = receipt.facts;
  std::vector<Declared> found;
  std::set<const Series*> summed_up;
  const auto add = [&](Value owner, const Summary* summary, const Series* series) {
    const auto label = facts.labels.find(owner.id());
    if (label == facts.labels.end() || owner.document() != &receipt.document) return;
    if (series == nullptr || summed_up.insert(series).second)
      found.push_back({owner, &label->second, summary, series});
  };
  for (const Summary& summary : facts.summaries)
    add(summary.owner, &summary, summary.series ? &facts.series[*summary.series] : nullptr);
  for (const Series& series : facts.series) add(series.container, nullptr, &series);
  return found;
}

/// The labels of the model's rows around a value.
std::string rows_around(const Version& version, Value value) {
  const Place* place = &version.search.model().root();
  std::vector<Value> way;
  for (; value.parent(); value = value.parent()) way.push_back(value);
  Cell cell = 0;
  for (auto step = way.rbegin(); step != way.rend(); ++step) {
    const Place* next = step->parent().is_object() ? place->child(step->key()) : nullptr;
    if (next == nullptr) next = place->rows();
    if (next == nullptr) break;
    const auto [first, last] = next->within(*place, cell, cell + 1);
    const auto found = std::find(next->cells.begin() + first, next->cells.begin() + last, *step);
    if (found == next->cells.begin() + last) break;
    place = next;
    cell = static_cast<Cell>(found - next->cells.begin());
  }
  return version.title(*place, cell).case_name;
}

Measure measure_of(const Declared& declared) {
  const Summary summary =
      declared.summary != nullptr ? *declared.summary : Summary{.unit = declared.series->unit};
  const double scale = summary.unit.scale;
  const Dimension dimension = summary.unit.dimension;
  const Value stated = summary.median ? summary.median : summary.mean ? summary.mean : summary.minimum;
  Measure measure{.at = stated ? stated : declared.owner,
                  .label = *declared.label,
                  .unit = dimension == Dimension::time   ? "s"
                          : dimension == Dimension::size ? "B"
                          : dimension == Dimension::rate ? "/s"
                                                         : "",
                  .better = dimension == Dimension::rate                                   ? Better::higher
                            : dimension == Dimension::time || dimension == Dimension::size ? Better::lower
                                                                                           : Better::unknown,
                  .value = scale * stated.number(),
                  .rounding = stated ? scale * half_unit(stated) : 0,
                  .count = summary.count.number(),
                  .minimum = scale * summary.minimum.number(),
                  .maximum = scale * summary.maximum.number(),
                  .mean = scale * summary.mean.number(),
                  .deviation = scale * summary.deviation.number(),
                  .low = scale * summary.low.number(),
                  .high = scale * summary.high.number()};
  if (declared.series != nullptr) take_samples(measure, declared.series->values, scale);
  if (!stated) measure.value = median(measure.samples);
  return measure;
}

}  // namespace

std::vector<Measure> declared_measures(const Version& version, const Version* other) {
  const std::vector<Declared> declarations = declarations_of(version.receipt);
  std::set<std::string_view> repeated;
  for (const std::vector<Declared>& list :
       {declarations, other != nullptr ? declarations_of(other->receipt) : std::vector<Declared>()}) {
    std::set<std::string_view> seen;
    for (const Declared& declared : list) {
      if (!seen.insert(*declared.label).second) repeated.insert(*declared.label);
    }
  }
  std::vector<Measure> measures;
  std::map<Hash, int> namesakes;
  for (const Declared& declared : declarations) {
    Measure measure = measure_of(declared);
    if (repeated.contains(measure.label)) {
      const std::string rows = rows_around(version, declared.owner);
      for (const std::string_view word : split(rows, ' ')) {
        if (!word.ends_with("...") && !contains(*declared.label, word))
          measure.label.append(" ").append(word);
      }
    }
    // Such as asv's combinations of parameters, which only their order tells apart.
    if (const int number = ++namesakes[stable_hash(measure.label)]; number > 1)
      measure.label += " #" + std::to_string(number);
    measure.quantity = stable_hash(measure.label, stable_hash(measure.unit));
    if (std::isfinite(measure.value)) measures.push_back(std::move(measure));
  }
  return measures;
}

}  // namespace benchaudit::change
