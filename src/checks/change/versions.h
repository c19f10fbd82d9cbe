// Two versions of a receipt, in which counterparts have one address.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "claims/receipt.h"
#include "model/route.h"
#include "relations/search.h"

namespace benchaudit::change {

using model::Cell;
using model::Hash;
using model::Place;

/// A value's address is its keys, and the labels of the rows that it lies in. So it does not depend on the
/// order of rows or keys, and the repetitions of a case share one.
class Version {
 public:
  explicit Version(Receipt& receipt)
      : receipt(receipt), search(*receipt.facts.relations), addresses_(receipt.document.node_count()) {}

  Receipt& receipt;
  relations::Search& search;

  /// 0 for a value of another file, and for one that the model leaves out.
  Hash address(Value value) const {
    return value.document() == &receipt.document ? addresses_[value.id()] : 0;
  }
  /// In source order.
  std::span<const Value> at(Hash address) const;

  struct Title {
    std::string case_name;  ///< The labels of its rows: "parse threads=4".
    std::string metric;     ///< The keys below them: "latency.median_ms".
  };
  Title title(const Place& place, Cell cell) const;

 private:
  friend void assign_addresses(Version* before, Version& after);
  void add_place(const Place& place);

  std::vector<Hash> addresses_;  ///< By node.
  std::unordered_map<Hash, std::vector<Value>> values_;
  std::unordered_map<Hash, std::vector<model::Axis>>
      axes_;  ///< What tells cases apart, by the id of their rows.
};

/// The two must agree on which labels name a case. `before` is null for a receipt that has no earlier
/// version.
void assign_addresses(Version* before, Version& after);

}  // namespace benchaudit::change
