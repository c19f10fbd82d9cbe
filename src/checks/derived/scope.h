// The numbers around a claim that could be its operands, and how their keys relate to its key.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

#include "checks/derived/role.h"

namespace benchaudit::derived {

/// The way from a claim's owner to an operand, which serves for every like claim.
struct Route {
  static constexpr std::size_t k_deepest = 3;
  std::uint8_t up = 0;
  std::uint8_t depth = 0;
  std::array<KeyId, k_deepest> keys{};

  Value from(Value owner) const;
  /// The keys, joined with dots.
  std::string label(const Document& document) const;
};

/// A set of the words of one scope.
using Words = std::bitset<128>;

/// A number, or a list of numbers.
struct Leaf {
  Value value;
  Route route;
  Words words;  ///< Of every key on the route, without statistics and units.
  Statistic statistic = Statistic::none;
  double fraction = 0;
  Unit unit;  ///< A time or a rate may lack a stated scale.
  bool has_scale = false;
  Role role = Role::none;
};

class Scope {
 public:
  Scope(const Receipt& receipt, const Claim& claim);

  const Receipt& receipt;
  const Claim claim;
  std::vector<Leaf> leaves;  ///< The nearest first.

  Unit unit;  ///< The claim's.
  Statistic statistic = Statistic::none;
  double fraction = 0;
  /// The claim may summarise ratios taken one by one, which no ratio of summaries need equal.
  bool is_summary = false;

  /// Its key is also used for other things: "diff" for a numerical error, "ratio" for a setting.
  bool is_vague = false;
  bool counts_frames = false;    ///< Its key is just "fps" or the like.
  bool counts_requests = false;  ///< Its key has "rps" or the like, which is said of any unit of work.

  Words named;  ///< Those that the claim's key has too.
  Words baseline, candidate, whole, elapsed, idle;

  /// How many words of the claim's key neither these leaves' words nor their dimension account for.
  /// With `rival_known`, the words after "vs" are accounted for.
  int unexplained(const Words& words, Dimension dimension, bool rival_known = false) const;

 private:
  struct Topic {
    Words matches;
    bool names_rival = false;
    Dimension dimension = Dimension::none;  ///< What "latency", "throughput" or "memory" implies.
  };

  void collect(Value object, Value skipped, const Leaf& above, std::size_t deepest);
  void add_words(Leaf& leaf, const Name& name);
  std::size_t intern(std::string_view word);
  void read_topics(const Name& name);

  std::vector<std::pair<std::string_view, const Name*>> words_;
  std::vector<Topic> topics_;
};

/// Whether two objects are rows of one table.
bool are_peers(Value a, Value b);

}  // namespace benchaudit::derived
