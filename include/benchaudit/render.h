// Writes a report in each format of `benchaudit check --format`, and reads the JSON one back.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "benchaudit/report.h"

namespace benchaudit {

enum class Format { text, json, sarif, github, junit, markdown, html };

/// In the order of `Format`.
inline constexpr std::array<std::string_view, 7> k_format_names{"text",  "json",     "sarif", "github",
                                                                "junit", "markdown", "html"};

std::optional<Format> parse_format(std::string_view word);

struct RenderOptions {
  Format format = Format::text;
  bool colour = false;                 ///< Applies to the text format.
  Severity fail_on = Severity::error;  ///< What counts as a failure in JUnit.
  bool full = false;                   ///< The text format lists every finding and every receipt.
};

/// Receives the output piece by piece.
using Sink = std::function<void(std::string_view)>;

/// Text from receipts is escaped as the format needs.
void render(const Report& report, const RenderOptions& options, const Sink& sink);
std::string render(const Report& report, const RenderOptions& options = {});

/// Reads what `Format::json` wrote. Throws `Error` for anything else.
Report parse_report(std::string json);

}  // namespace benchaudit
