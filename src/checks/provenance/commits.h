// Whether the commits that a receipt records are in its repository's history.
#pragma once

#include "checks/provenance/inquiry.h"

namespace benchaudit::provenance {

/// Sets `found`, and drops the ids that turn out to be those of trees or files. Throws `UnreadableHistory`.
void look_up_commits(const Place& place, std::vector<RecordedCommit>& commits);
/// Call it once the digests are settled: they are what is left to go by when a commit is gone.
void judge_commits(const Inquiry& inquiry);
void leave_commits_unverified(Receipt& receipt, const std::vector<RecordedCommit>& commits,
                              std::string_view reason);

}  // namespace benchaudit::provenance
