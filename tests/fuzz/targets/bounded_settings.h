// Settings under which no honest input is slow, so that a fuzzer's timeout means a defect.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "claims/settings.h"
#include "targets.h"

namespace benchaudit::fuzz {

inline Settings bounded_settings() {
  Settings settings{.keep_claims = true};
  const auto known = all_thresholds();
  using Limit = std::pair<std::string_view, double>;
  for (const Limit& limit :
       {Limit{"max_receipt_mb", 1}, Limit{"max_pack_seconds", 0.5}, Limit{"max_pack_mb", 16},
        Limit{"replay_gigaflops", 0.005}, Limit{"replay_memory_mb", 16}}) {
    const auto found =
        std::find_if(known.begin(), known.end(), [&](const Threshold* t) { return t->name == limit.first; });
    require(found != known.end(), "the threshold exists");
    settings.thresholds.emplace_back(*found, limit.second);
  }
  return settings;
}

}  // namespace benchaudit::fuzz
