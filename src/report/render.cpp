#include "benchaudit/render.h"

#include "report/formats.h"

namespace benchaudit {

std::optional<Format> parse_format(std::string_view word) {
  if (word == "text") return Format::text;
  if (word == "json") return Format::json;
  return std::nullopt;
}

void render(const Report& report, const RenderOptions& options, const Sink& sink) {
  report::Output out(sink);
  if (options.format == Format::json) {
    report::write_json(report, out);
  } else {
    report::write_text(report, options.colour, out);
  }
  out.flush();
}

std::string render(const Report& report, const RenderOptions& options) {
  std::string whole;
  render(report, options, [&](std::string_view piece) { whole += piece; });
  return whole;
}

}  // namespace benchaudit
