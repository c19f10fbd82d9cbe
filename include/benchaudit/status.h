// The words every stage of an audit shares.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

namespace benchaudit {

/// Ordered from least to most severe.
enum class Severity { note, warning, error };

enum class ClaimStatus { verified, refuted, unverifiable };

/// Ordered from worst to best; a receipt gets the first that applies.
enum class Verdict { unreadable, refuted, incomplete, suspicious, unchecked, consistent };

/// A stated or recomputed value. The empty state means that the finding has none.
using Scalar = std::variant<std::monostate, bool, double, std::string>;

std::string_view to_string(Severity severity);
std::string_view to_string(ClaimStatus status);
std::string_view to_string(Verdict verdict);
std::optional<Severity> parse_severity(std::string_view word);
std::optional<ClaimStatus> parse_claim_status(std::string_view word);
std::optional<Verdict> parse_verdict(std::string_view word);

/// The audit could not be carried out: wrong usage, a bad setting or rule pack, or a failure of the tool.
/// A fault in a receipt is never an exception; it is a finding.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The library's version, as "major.minor.patch".
std::string_view version();

}  // namespace benchaudit
