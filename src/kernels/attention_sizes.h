#pragma once

#include <cmath>
#include <cstddef>

#include "kernels/parameters.h"

namespace benchaudit::kernels {

struct AttentionSizes {
  explicit AttentionSizes(const Parameters& p)
      : heads(p.size("batch") * p.size("query_heads")),
        group(p.size("query_heads") / p.size("kv_heads")),
        queries(p.size("queries")),
        keys(p.size("keys")),
        channels(p.size("channels")),
        value_channels(p.size("value_channels")),
        scale(1 / std::sqrt(p.real("channels"))) {}

  /// The last query sees every key.
  std::size_t visible_to(std::size_t query) const { return query + keys - queries + 1; }

  std::size_t heads;  ///< Query heads in the whole batch.
  std::size_t group;  ///< Query heads that share a key head.
  std::size_t queries, keys, channels, value_channels;
  double scale;
};

}  // namespace benchaudit::kernels
