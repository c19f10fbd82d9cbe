// What an audit returns. Text taken from a receipt is stored as it was written: escape it for display.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "benchaudit/change.h"
#include "benchaudit/status.h"

namespace benchaudit {

/// The place of a finding that is reported as part of another with the same cause.
struct GroupMember {
  std::string pointer;
  int line = 1;
  std::string fingerprint;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::error;
  std::string message;
  std::string pointer;  ///< RFC 6901; empty for the whole receipt.
  int line = 1;
  int column = 1;      ///< From 1, in code points.
  int end_column = 2;  ///< One past the last.
  Scalar stated;
  Scalar computed;
  std::vector<std::string> related;  ///< Every other value that took part.
  std::size_t count = 1;             ///< How many findings with one cause this stands for.
  std::string excerpt;               ///< The source line, clipped around the value.
  int excerpt_column = 1;            ///< The column at which the excerpt starts.
  std::vector<double> samples;       ///< The samples behind the finding, thinned for plotting.
  std::string fingerprint;           ///< Identifies the finding within its receipt, whatever the formatting.
  std::vector<GroupMember> others;   ///< Those of the `count` findings that have a place of their own.
};

struct Check {
  std::string rule;
  std::string pointer;
  ClaimStatus status = ClaimStatus::unverifiable;
  std::string reason;  ///< Why the claim is unverifiable, or what it was checked against.
};

struct ClaimCounts {
  std::size_t verified = 0;
  std::size_t refuted = 0;
  std::size_t unverifiable = 0;
};

/// A hash of one series of full-precision timings, by which a copy in another receipt is found.
struct SeriesSignature {
  std::uint64_t values = 0;
  std::uint64_t identity = 0;  ///< A hash of what the series claims to measure.
  std::string pointer;
  int line = 1;
  int column = 1;
};

struct ReceiptReport {
  std::string path;       ///< As the user would type it from the working directory.
  std::string root_path;  ///< Relative to the audit root: the same from any working directory.
  std::string format;
  Verdict verdict = Verdict::unchecked;
  ClaimCounts claims;
  std::vector<Finding> findings;  ///< Worst first, then in source order.
  std::vector<Check> checks;      ///< Filled only under `Options::keep_claims`.
  std::vector<std::string> packs;
  std::vector<std::string> limitations;
  std::vector<std::string> failures;
  std::vector<SeriesSignature> signatures;
  std::size_t baselined = 0;  ///< Findings that a baseline set aside.
  std::size_t waived = 0;     ///< Findings that a waiver set aside.
  /// The run that it belongs to, written as `path` is: a folder, or the name that its files share.
  std::string run;
  // As the receipt or its run states them; empty if neither does.
  std::string date;
  std::string commit;
  std::string machine;
  std::optional<ReceiptChange> change;  ///< Under `--changed`, unless its results are as they were.
};

/// The receipts that belong together, such as those of a result folder. It points into a `Report`.
struct RunReport {
  std::string path;  ///< That of its receipt, if it has only one and is no folder.
  /// The worst of its receipts'. Raw files, which state no claim, do not make a verified run `unchecked`.
  Verdict verdict = Verdict::unchecked;
  ClaimCounts claims;
  std::string date;
  std::string commit;
  std::string machine;
  const Finding* reason = nullptr;             ///< Why it needs a look; null if it needs none.
  std::vector<const ReceiptReport*> receipts;  ///< Worst first, so the first has the reason.
};

struct RuleInfo {
  std::string id;
  Severity severity = Severity::error;
  std::string summary;
  std::string explanation;
  std::string remedy;
};

struct WaiverUse {
  std::string rule;
  std::string path;
  std::string pointer;
  std::string reason;
  std::string expires;
  bool expired = false;
  std::size_t findings = 0;  ///< How many findings it set aside.
};

struct Shard {
  int index = 1;  ///< From 1.
  int count = 1;
};

/// What `merge` needs from a shard, beside its receipts.
struct Handover;

struct Report {
  std::vector<ReceiptReport> receipts;  ///< Sorted by path.
  std::vector<RuleInfo> rules;          ///< The rules that have findings, sorted by id.
  std::vector<WaiverUse> waivers;
  std::size_t skipped = 0;  ///< Data files in the folders walked that are not receipts.
  bool has_checks = false;
  std::string replay_hardware;  ///< The CPU and instruction set, if a kernel ran.
  std::optional<Shard> shard;
  std::shared_ptr<const Handover> handover;  ///< Set for a shard.
};

/// The runs of a report, those that most need a look first. They are valid while the report is unchanged.
std::vector<RunReport> runs_of(const Report& report);

}  // namespace benchaudit
