#include "learn/check.h"

namespace benchaudit::learn {
namespace {

// More than anyone would read or commit.
constexpr std::size_t k_most_proposals = 2000;
constexpr std::size_t k_most_narrower = 16;

}  // namespace

void Proposals::add(Check general, const std::string& specific_each) {
  if (entries.size() >= k_most_proposals && !entries.contains(general)) return;
  const bool differs = specific_each != general.each && !specific_each.empty();
  Entry& entry = entries[std::move(general)];
  ++entry.seen;
  if (differs && entry.narrower.size() < k_most_narrower) entry.narrower.insert(specific_each);
}

}  // namespace benchaudit::learn
