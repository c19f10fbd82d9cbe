// Audits one receipt at each commit that could have changed its verdict.
#pragma once

#include "engine/auditor.h"
#include "history/history.h"
#include "history/lineage.h"
#include "history/source_versions.h"

namespace benchaudit::history {

struct Setting {
  git::SessionPtr session;
  const git::History& history;
  const engine::Auditor& auditor;
  const SourceVersions& sources;
};

/// Throws `Error` if the repository cannot be read.
std::vector<Step> steps_of(const Setting& setting, const std::vector<Writing>& writings);

}  // namespace benchaudit::history
