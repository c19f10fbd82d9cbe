// Collects the relations that the checks propose for a receipt, and tries each on all its like values.
#pragma once

#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "claims/receipt.h"
#include "relations/evaluator.h"
#include "relations/support.h"

namespace benchaudit::relations {

/// One relation, tried on the values of one place.
struct Trial {
  struct Outcome {
    enum class State : std::uint8_t { no_evidence, breaks, holds_loosely, holds };
    State state = State::no_evidence;
    float bits = 0;   ///< Of this value alone.
    float share = 0;  ///< What it adds to the bits of the others: little, if one of them is the same.
    bool holds() const { return state >= State::holds_loosely; }
    Support support() const { return {holds() ? 1 : 0, state == State::breaks ? 1 : 0, share}; }
  };

  const Place* claim;
  Relation relation;
  Hash id = 0;
  std::vector<Outcome> outcomes;  ///< By cell.
  Support own;                    ///< Of all cells.
  std::optional<Support> in_like_files;
  mutable std::optional<Support> by_like_file;
  mutable std::optional<bool> are_lists_cut;  ///< All at one length.
  std::vector<Value> held_in_like_files;
  float bits_of_chance = 0;  ///< Among many readings, one fits a few small numbers by chance.
  bool has_spread = false;   ///< It has been proposed for its cousins.

  bool always_holds() const { return own.holds > 0 && own.breaks == 0; }
};

/// What the judge made of one value.
struct Decision {
  const Trial* trial;
  Cell cell;
  ClaimStatus status;
  Value claim() const { return trial->claim->cells[cell]; }
};

class Search {
 public:
  /// Proposes whatever might give one value, and returns whether something does.
  using RivalFinder = bool (*)(Search&, const Place&, Cell);

  explicit Search(Receipt& receipt);

  Receipt& receipt;
  model::Scene scene;
  Evaluator evaluator;

  const model::Model& model() const { return scene.own(); }
  /// The places of numbers that may be claims: each value is at one of them.
  std::span<const Place* const> claims() const { return claims_; }
  /// Whether some value there has no convincing relation yet, and no verdict from a pack.
  bool is_open(const Place& claim) const;
  /// Whether a relation holds for the value and for every case of its map, which outdoes any for its own
  /// case.
  bool is_explained_in_a_view(Value value) const { return explained_in_view_[value.id()]; }
  /// Calls `use` with the places of that directory that are around the claim, here and in the neighbours.
  void each_around(const Place& claim, model::Directory model::Model::* directory,
                   FunctionRef<void(const Place&)> use);

  /// Tries the relation. Returns whether it holds for every value, so that its variants need not be tried.
  bool propose(const Place& claim, Relation relation);
  /// Says that the values are claims, to be listed as unverifiable if nothing binds them.
  void expect(const Place& claim, const Rule& rule, std::string_view reason) {
    expected_.push_back({&claim, &rule, reason});
  }

  /// Judges every value, and enters the verdicts in the ledger.
  void conclude(RivalFinder find_rivals);
  /// Whether one of the relations that the finder proposes gives the value, to more digits than chance
  /// allows.
  bool has_a_rival(const Place& claim, Cell cell, RivalFinder find_rivals);
  bool is_seeking_rivals() const { return doubt_.has_value(); }
  /// In the order of their places.
  const std::vector<Decision>& decisions() const { return decisions_; }
  std::span<Trial* const> trials_of(const Place& claim) const { return by_place_[claim.order]; }
  const std::deque<Trial>& trials() const { return trials_; }
  /// Evaluates it there on first use.
  const Support& in_like_files(Trial& trial);
  /// The like files in which it holds throughout, and those in which some value breaks it.
  const Support& by_like_file(const Trial& trial);
  /// The evaluator of a like file, the nearest first; null beyond the last.
  Evaluator* like_file(std::size_t index);

 private:
  struct Expectation {
    const Place* claim;
    const Rule* rule;
    std::string_view reason;
  };

  Trial* try_on(const Place& claim, Relation relation);
  void propose_for_cousins(Trial& trial);

  std::vector<const Place*> claims_;
  std::deque<Trial> trials_;
  std::vector<std::vector<Trial*>> by_place_;
  std::vector<bool> explained_, explained_in_view_;  ///< By node.
  std::unordered_map<Hash, std::vector<const Place*>> by_key_;
  struct Doubt {
    Cell cell;
    bool has_rival = false;
  };
  std::optional<Doubt> doubt_;  ///< While rivals are sought, relations are tried on that value alone.
  std::vector<Expectation> expected_;
  std::vector<Decision> decisions_;
  std::deque<Evaluator> like_files_;
};

/// Up to `most` positions below `size`, spread evenly and with both ends.
std::vector<Cell> spread(std::size_t size, std::size_t most);

}  // namespace benchaudit::relations
