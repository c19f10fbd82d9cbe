// Runs proposed checks on every trusted receipt, and keeps those that hold.
#pragma once

#include <vector>

#include "engine/auditor.h"
#include "learn/pack_text.h"

namespace benchaudit::learn {

struct Trusted {
  engine::Target target;
  const Settings* settings = nullptr;
  std::size_t shape = 0;
};

/// Fills the checks of each shape from its outline and its proposals. They are run by the same engine that
/// will run the pack, so the pack passes the receipts that it was learnt from.
void choose_checks(std::vector<Shape>& shapes, const std::vector<Trusted>& receipts);

}  // namespace benchaudit::learn
