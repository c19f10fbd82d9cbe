// Prints a learnt pack.
#pragma once

#include <string>
#include <vector>

#include "learn/check.h"
#include "learn/outline.h"

namespace benchaudit::learn {

/// Trusted receipts that resemble one another.
struct Shape {
  Outline outline;
  std::vector<std::size_t> members;  ///< Into the list of all trusted receipts.
  std::vector<std::string> paths;
  Proposals proposals;
  std::vector<Check> checks;
};

std::string pack_text(const std::vector<Shape>& shapes, const std::string& name);

/// A check on trial, and the shape that it is for.
struct Attempt {
  std::size_t shape = 0;
  Check check;
};

/// A pack for every receipt in which the id of each check ends in "-" and its position in `attempts`.
std::string trial_pack_text(const std::vector<Shape>& shapes, const std::vector<Attempt>& attempts);
inline constexpr std::string_view k_trial_name = "/trial-";

}  // namespace benchaudit::learn
