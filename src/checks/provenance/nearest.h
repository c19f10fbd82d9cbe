// Ties a value to the commits, flags or dates that are closest to it in the document.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "document/document.h"

namespace benchaudit::provenance {

/// `T` has a member `Value claim`. The items must outlive this.
template <typename T>
class Nearest {
 public:
  /// No group is longer. One of this size stands for a crowd, from which nothing can be concluded.
  static constexpr std::size_t k_crowd = 16;

  explicit Nearest(const std::vector<T>& items) {
    for (const T& item : items) {
      for (Value above = item.claim.parent(); above; above = above.parent()) {
        std::vector<const T*>& group = below_[above.id()];
        if (group.size() == k_crowd) break;
        group.push_back(&item);
      }
    }
  }

  /// The items inside the smallest container of `value` that holds any.
  std::span<const T* const> to(Value value) const {
    for (; value; value = value.parent()) {
      if (const auto found = below_.find(value.id()); found != below_.end()) return found->second;
    }
    return {};
  }

 private:
  std::unordered_map<NodeId, std::vector<const T*>> below_;
};

}  // namespace benchaudit::provenance
