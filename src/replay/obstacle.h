#pragma once

#include "claims/rule.h"
#include "document/document.h"

namespace benchaudit::replay {

/// Why claims that are well formed cannot be judged.
struct Obstacle : Error {
  Obstacle(const Rule& rule, Value at, const std::string& message, Severity severity = Severity::warning)
      : Error(message), rule(&rule), at(at), severity(severity) {}
  const Rule* rule;
  Value at;
  Severity severity;
};

}  // namespace benchaudit::replay
