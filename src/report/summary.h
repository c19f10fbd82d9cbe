// Totals, orderings and phrases that several formats share. The phrases are not escaped.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "benchaudit/report.h"

namespace benchaudit::report {

/// Worst first.
inline constexpr std::array k_verdicts{Verdict::unreadable, Verdict::refuted,   Verdict::incomplete,
                                       Verdict::suspicious, Verdict::unchecked, Verdict::consistent};
inline constexpr std::array k_severities{Severity::error, Severity::warning, Severity::note};

/// A report of more receipts than this leads with its runs, and its text is short.
inline constexpr std::size_t k_few_receipts = 5;

struct Summary {
  std::size_t receipts = 0;
  std::size_t baselined = 0;
  std::size_t waived = 0;
  ClaimCounts claims;
  std::array<std::size_t, k_verdicts.size()> verdicts{};
  std::array<std::size_t, k_severities.size()> findings{};

  std::size_t of(Verdict verdict) const { return verdicts[static_cast<std::size_t>(verdict)]; }
  std::size_t of(Severity severity) const { return findings[static_cast<std::size_t>(severity)]; }
};

Summary summarise(const Report& report);
Summary summarise(const ReceiptReport& receipt);
void add_claims(ClaimCounts& total, const ClaimCounts& more);

/// "3 receipts (1 refuted, 2 consistent): 1 error, 2 notes"
std::string headline(const Summary& summary);
/// "1 error, 2 notes", or "no findings"; then what was set aside.
std::string findings_phrase(const Summary& summary);
/// "41 verified, 1 refuted, 2 unverifiable"
std::string claims_phrase(const ClaimCounts& claims);
/// "3 of 55 verified", or "no claims".
std::string share_phrase(const ClaimCounts& claims);
/// Whether a `consistent` verdict rests on fewer than half of the claims.
bool is_partial(Verdict verdict, const ClaimCounts& claims);
/// The verdict, or "partly verified" for one that `is_partial`.
std::string_view verdict_label(Verdict verdict, const ClaimCounts& claims);
/// "12 runs: 3 need a look; of the rest 5 consistent, 4 unchecked"
std::string runs_phrase(const std::vector<RunReport>& runs);
/// One sentence each on the files skipped, the replay hardware and the shard, where there is something to
/// say.
std::vector<std::string> footnotes(const Report& report);

/// "used", "unused" or "expired".
std::string_view waiver_status(const WaiverUse& waiver);
/// "unused waiver of stats/median in old/: the reason"
std::string waiver_phrase(const WaiverUse& waiver);

/// The message, with the size of its group.
std::string message_phrase(const Finding& finding);
/// "stated 1.9, computed 2.1", or "" if the finding has neither.
std::string values_phrase(const Finding& finding);
/// "at /a/median, with /a/samples; also on lines 9, 14", or "" for a finding about the whole receipt.
std::string evidence_phrase(const Finding& finding);
/// Message, values and evidence, for formats that have one text for a finding.
std::string full_message(const Finding& finding);

/// An empty entry for a rule that the report does not describe.
const RuleInfo& rule_of(const Report& report, const Finding& finding);

/// The path from the top of the checkout, by which CI services know a file.
const std::string& checkout_path(const ReceiptReport& receipt);

/// By verdict, then by path.
std::vector<const ReceiptReport*> worst_first(const Report& report);

/// A finding's source line in three parts, without its indentation.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};
Excerpt split_excerpt(const Finding& finding);

}  // namespace benchaudit::report
