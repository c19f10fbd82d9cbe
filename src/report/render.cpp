#include "benchaudit/render.h"

#include <algorithm>

#include "report/formats.h"

namespace benchaudit {

std::optional<Format> parse_format(std::string_view word) {
  const auto* found = std::find(k_format_names.begin(), k_format_names.end(), word);
  if (found == k_format_names.end()) return std::nullopt;
  return static_cast<Format>(found - k_format_names.begin());
}

void render(const Report& report, const RenderOptions& options, const Sink& sink) {
  report::Output out(sink);
  switch (options.format) {
    case Format::text:
      report::write_text(report, options, out);
      break;
    case Format::json:
      report::write_json(report, out);
      break;
    case Format::sarif:
      report::write_sarif(report, out);
      break;
    case Format::github:
      report::write_github(report, out);
      break;
    case Format::junit:
      report::write_junit(report, options.fail_on, out);
      break;
    case Format::markdown:
      report::write_markdown(report, out);
      break;
    case Format::html:
      report::write_html(report, out);
      break;
  }
  out.flush();
}

std::string render(const Report& report, const RenderOptions& options) {
  std::string whole;
  render(report, options, [&](std::string_view piece) { whole += piece; });
  return whole;
}

}  // namespace benchaudit
