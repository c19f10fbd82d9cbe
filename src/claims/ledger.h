// Where checks enter their claims and findings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "claims/rule.h"
#include "document/document.h"

namespace benchaudit {

struct Detail {
  std::string message;  ///< One sentence, in lower case and without a full stop.
  Scalar stated;
  Scalar computed;
  std::vector<Value> related;        ///< Every other value that took part. Those of other files are dropped.
  std::optional<Severity> severity;  ///< In place of the rule's.
  /// Findings of one rule and severity with the same cause are reported as the first of them, with a count.
  std::string cause;
  std::size_t count = 1;                ///< For a finding that already stands for many.
  std::vector<Value> members;           ///< The places of the others that it stands for, if they have any.
  std::vector<double> samples;          ///< For a plot.
  std::optional<std::uint32_t> offset;  ///< A place in the text, for a finding about no value.
};

class Ledger {
 public:
  struct Claim {
    const Rule* rule;
    NodeId node;
    ClaimStatus status;
    std::uint32_t reason;  ///< For `Ledger::reason`.
  };
  struct Entry {
    const Rule* rule;
    Value at;
    Detail detail;
    Severity severity() const { return detail.severity.value_or(rule->severity); }
  };

  explicit Ledger(const Document& document) : statuses_(document.node_count()) {}

  // A value has one claim per rule: refuted wins over verified, and verified over unverifiable.
  /// `how` says what it was checked against.
  void verified(const Rule& rule, Value claim, std::string_view how = {});
  void unverifiable(const Rule& rule, Value claim, std::string_view reason);
  /// Enters the claim and its finding. If the finding is below an error, it rests on a guess, and so the
  /// claim is entered as unverifiable.
  void refuted(const Rule& rule, Value claim, Detail detail);
  /// Enters a claim for which the finding about another stands.
  void refuted_too(const Rule& rule, Value claim, Severity severity, std::string_view reason);
  /// A finding that is about no claim.
  void report(const Rule& rule, Value at, Detail detail);

  bool has_claim(Value value) const { return flags(value) != 0; }
  bool has_claim(Value value, ClaimStatus status) const { return (flags(value) & bit(status)) != 0; }
  /// Whether a check has verified or refuted the value.
  bool is_settled(Value value) const {
    return has_claim(value, ClaimStatus::verified) || has_claim(value, ClaimStatus::refuted);
  }

  const std::vector<Claim>& claims() const { return claims_; }
  std::string_view reason(const Claim& claim) const { return reasons_[claim.reason]; }
  /// Later checks may soften earlier findings.
  std::vector<Entry>& findings() { return findings_; }
  const std::vector<Entry>& findings() const { return findings_; }

 private:
  static unsigned bit(ClaimStatus status) { return 1U << static_cast<unsigned>(status); }
  unsigned flags(Value value) const { return value.id() < statuses_.size() ? statuses_[value.id()] : 0; }
  void enter(const Rule& rule, Value claim, ClaimStatus status, std::string_view reason);

  std::vector<std::uint8_t> statuses_;
  std::vector<Claim> claims_;
  std::vector<std::string> reasons_{""};
  std::vector<Entry> findings_;
};

/// The value as a finding's `stated`.
Scalar scalar_of(Value value);

}  // namespace benchaudit
