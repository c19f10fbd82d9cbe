#include "claims/ledger.h"

#include <algorithm>

namespace benchaudit {

void Ledger::enter(const Rule& rule, Value claim, ClaimStatus status, std::string_view reason) {
  if (claim.id() >= statuses_.size()) return;
  statuses_[claim.id()] |= bit(status);
  std::size_t reason_index = 0;
  if (!reason.empty()) {
    // Reasons repeat in runs, so looking a few back shares nearly all of them.
    const auto recent =
        reasons_.end() - static_cast<std::ptrdiff_t>(std::min<std::size_t>(reasons_.size(), 8));
    reason_index = static_cast<std::size_t>(std::find(recent, reasons_.end(), reason) - reasons_.begin());
    if (reason_index == reasons_.size()) reasons_.emplace_back(reason);
  }
  claims_.push_back({&rule, claim.id(), status, static_cast<std::uint32_t>(reason_index)});
}

void Ledger::verified(const Rule& rule, Value claim, std::string_view how) {
  enter(rule, claim, ClaimStatus::verified, how);
}

void Ledger::unverifiable(const Rule& rule, Value claim, std::string_view reason) {
  enter(rule, claim, ClaimStatus::unverifiable, reason);
}

void Ledger::refuted(const Rule& rule, Value claim, Detail detail) {
  const Severity severity = detail.severity.value_or(rule.severity);
  refuted_too(rule, claim, severity, severity == Severity::error ? std::string_view() : detail.message);
  report(rule, claim, std::move(detail));
}

void Ledger::refuted_too(const Rule& rule, Value claim, Severity severity, std::string_view reason) {
  enter(rule, claim, severity == Severity::error ? ClaimStatus::refuted : ClaimStatus::unverifiable, reason);
}

void Ledger::report(const Rule& rule, Value at, Detail detail) {
  findings_.push_back({&rule, at, std::move(detail)});
}

Scalar scalar_of(Value value) {
  if (value.is_boolean()) return value.is_true();
  if (value.is_number()) return value.number();
  if (value.is_string()) return std::string(value.text());
  return value ? Scalar(show(value)) : Scalar();
}

}  // namespace benchaudit
