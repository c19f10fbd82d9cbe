#include "benchaudit/status.h"

#include <array>

namespace benchaudit {
namespace {

constexpr std::array<std::string_view, 3> k_severities{"note", "warning", "error"};
constexpr std::array<std::string_view, 3> k_statuses{"verified", "refuted", "unverifiable"};
constexpr std::array<std::string_view, 6> k_verdicts{"unreadable", "refuted",   "incomplete",
                                                     "suspicious", "unchecked", "consistent"};

template <typename Enum, std::size_t N>
std::optional<Enum> parse_word(const std::array<std::string_view, N>& words, std::string_view word) {
  for (std::size_t i = 0; i < N; ++i) {
    if (words[i] == word) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace

std::string_view to_string(Severity severity) {
  return k_severities[static_cast<std::size_t>(severity)];
}
std::string_view to_string(ClaimStatus status) {
  return k_statuses[static_cast<std::size_t>(status)];
}
std::string_view to_string(Verdict verdict) {
  return k_verdicts[static_cast<std::size_t>(verdict)];
}

std::optional<Severity> parse_severity(std::string_view word) {
  return parse_word<Severity>(k_severities, word);
}
std::optional<ClaimStatus> parse_claim_status(std::string_view word) {
  return parse_word<ClaimStatus>(k_statuses, word);
}
std::optional<Verdict> parse_verdict(std::string_view word) {
  return parse_word<Verdict>(k_verdicts, word);
}

std::string_view version() {
  return BENCHAUDIT_VERSION;
}

}  // namespace benchaudit
