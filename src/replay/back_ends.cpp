#include "replay/back_ends.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "replay/allowance.h"
#include "replay/rules.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

constexpr std::size_t k_most_related_peers = 32;

double distance_allowed(const BoundClaim& bound) {
  const auto precision = kernels::parse_precision(bound.precision).value_or(kernels::Precision::fp64);
  const Allowance allowance = bound.absolute || bound.relative
                                  ? Allowance{bound.absolute.value_or(0), bound.relative.value_or(0)}
                                  : Allowance{0, kernels::warranted_error(precision)};
  return allowance.at(bound.claim.number()) + half_unit(bound.claim);
}

void compare_workload(Receipt& receipt, std::vector<const BoundClaim*>& peers,
                      FunctionRef<bool(const BoundClaim&)> settled) {
  std::sort(peers.begin(), peers.end(), [](const BoundClaim* a, const BoundClaim* b) {
    return std::pair(a->claim.number(), a->claim.id()) < std::pair(b->claim.number(), b->claim.id());
  });
  const BoundClaim& middle = *peers[(peers.size() - 1) / 2];
  for (const BoundClaim* peer : peers) {
    const double gap = std::abs(peer->claim.number() - middle.claim.number());
    if (settled(*peer) || gap <= distance_allowed(*peer) + distance_allowed(middle)) continue;
    Detail detail{
        fmt::format("this back end records {} for {}, but {} records {}", show(peer->claim),
                    clip(peer->workload, 80), clip(middle.claim.parent().pointer(), 80), show(middle.claim)),
        scalar_of(peer->claim),
        scalar_of(middle.claim),
        {middle.claim}};
    for (std::size_t i = 0; i < std::min(peers.size(), k_most_related_peers); ++i) {
      if (peers[i] != peer && peers[i] != &middle) detail.related.push_back(peers[i]->claim);
    }
    receipt.ledger.report(k_back_ends, peer->claim, std::move(detail));
  }
}

}  // namespace

void compare_back_ends(Receipt& receipt, const std::vector<BoundClaim>& claims,
                       FunctionRef<bool(const BoundClaim&)> settled) {
  std::map<std::string_view, std::vector<const BoundClaim*>> workloads;
  for (const BoundClaim& bound : claims) {
    if (!bound.workload.empty() && std::isfinite(bound.claim.number()))
      workloads[bound.workload].push_back(&bound);
  }
  for (auto& [name, peers] : workloads) compare_workload(receipt, peers, settled);
}

}  // namespace benchaudit::replay
