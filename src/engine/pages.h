// Markdown pages, which are audited against receipts and are none themselves.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/auditor.h"

namespace benchaudit::engine {

/// Nothing if the file is no page, or if there is nothing to say of its numbers.
std::optional<ReceiptReport> audit_page(const Target& target, const Settings& settings);
/// Whether the file is a page whose audit could read one of those paths, which are sorted.
bool page_may_read(const Target& target, const Settings& settings, std::span<const std::string> paths);

}  // namespace benchaudit::engine
