// The numbers of repetitions and warm-ups that a receipt declares for a place in it.
#pragma once

#include <cstdint>
#include <vector>

#include "claims/node_index.h"
#include "claims/receipt.h"

namespace benchaudit::stats {

struct Declared {
  enum class Role : std::uint8_t { repetitions, maybe_repetitions, warmups };
  Value value;
  Role role = Role::repetitions;
  int level = 0;  ///< 0 in the object asked about, 1 in the one above it, and so on.
};

class Declarations {
 public:
  explicit Declarations(const Receipt& receipt);

  /// Those in `object`, in the objects above it and in their configuration blocks; nearest first.
  std::vector<Declared> around(Value object) const;

 private:
  NodeIndex scopes_;
  std::vector<std::vector<Declared>> by_scope_;
};

}  // namespace benchaudit::stats
