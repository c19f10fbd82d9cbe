// Works out a relation for one value, as an interval.
#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "model/scene.h"
#include "relations/relation.h"

namespace benchaudit::relations {

/// For the claims of one file.
class Evaluator {
 public:
  explicit Evaluator(model::Scene& scene) : scene_(scene) {}

  model::Scene& scene() const { return scene_; }
  const model::Route& route(const Place& claim, const Operand& operand);
  /// Nothing if the evidence is not there. If several lists must all have a length, it is one that is not
  /// `stated`.
  std::optional<Interval> evaluate(const Place& claim, Cell cell, const Relation& relation);
  std::optional<Interval> evaluate(const Place& claim, Cell cell, const Operand& operand);
  /// The values that an operand reads.
  std::vector<Value> values(const Place& claim, Cell cell, const Operand& operand);
  /// Valid until the next call; null if there are no rows.
  const Sample* sample(const Place& claim, Cell cell, const Operand& operand);

  /// A relation of a like file, with the places of this one; nothing if it lacks one.
  std::optional<Relation> adopt(const Relation& relation, const model::Model& theirs);

 private:
  bool select(const Place& claim, Cell cell, const Operand& operand);
  std::optional<Interval> length_of_each(const Place& claim, Cell cell, const Operand& operand);

  model::Scene& scene_;
  std::unordered_map<Hash, std::unique_ptr<model::Route>> routes_;
  std::vector<Cell> selected_;
  Sample small_sample_;
  std::shared_ptr<const Sample> large_sample_;
};

/// Removes from `cells` those that `operand.omit` leaves out. Returns false if that kind of omission does not
/// apply.
bool omit(const Place& claim, Cell cell, const Operand& operand, std::vector<Cell>& cells);
/// The nearest number around the claim whose place passes `test`: beside it, above it, or in settings there.
const Place* declared_near(const Place& claim, FunctionRef<bool(const Place&)> test);
/// The field of these rows that says how each ended; none if there is none.
model::Axis ending_axis(const Place& row);

}  // namespace benchaudit::relations
