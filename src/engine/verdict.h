// Turns a receipt's ledger into its report.
#pragma once

#include <optional>
#include <string>

#include "benchaudit/report.h"
#include "claims/receipt.h"

namespace benchaudit::engine {

/// Applies the settings' selection and severities, groups findings by cause, and gives the verdict.
ReceiptReport conclude(Receipt& receipt);

/// The severity after the settings' overrides; nothing if the rule is switched off.
std::optional<Severity> configured_severity(const Settings& settings, std::string_view rule_id,
                                            Severity natural);

/// The verdict that one finding leads to.
Verdict verdict_of(const Rule& rule, Severity severity);

}  // namespace benchaudit::engine
