#include "claims/settings.h"

#include <algorithm>

#include "claims/rule.h"

namespace benchaudit {
namespace {

constinit const Threshold* g_newest_threshold = nullptr;

/// 2 for the id itself, 1 for its family, 0 for no match.
int specificity(const std::vector<std::string>& selectors, std::string_view rule_id) {
  int best = 0;
  for (const std::string& selector : selectors) {
    if (selects(selector, rule_id)) best = std::max(best, selector == rule_id ? 2 : 1);
  }
  return best;
}

}  // namespace

Threshold::Threshold(std::string_view name, double fallback, std::string_view meaning) noexcept
    : name(name), fallback(fallback), meaning(meaning), next_(g_newest_threshold) {
  g_newest_threshold = this;
}

std::span<const Threshold* const> all_thresholds() {
  static const std::vector<const Threshold*> thresholds = [] {
    std::vector<const Threshold*> all;
    for (const Threshold* t = g_newest_threshold; t != nullptr; t = t->next_) all.push_back(t);
    std::sort(all.begin(), all.end(),
              [](const Threshold* a, const Threshold* b) { return a->name < b->name; });
    return all;
  }();
  return thresholds;
}

double Settings::operator[](const Threshold& threshold) const {
  for (const auto& [which, value] : thresholds) {
    if (which == &threshold) return value;
  }
  return threshold.fallback;
}

bool Settings::enabled(std::string_view rule_id) const {
  const int selected = specificity(select, rule_id);
  const int ignored = specificity(ignore, rule_id);
  return select.empty() ? ignored == 0 : selected > ignored;
}

}  // namespace benchaudit
