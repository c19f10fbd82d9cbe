#include "read/go_events.h"

namespace benchaudit::read {
namespace {

/// Copies the JSON string that opens at `quote`. An escape for white space becomes as much white space.
void copy_in_place(std::string_view file, std::size_t quote, std::string& text) {
  for (std::size_t at = quote + 1; at + 1 < file.size() && file[at] != '"'; ++at) {
    text[at] = file[at];
    if (file[at] != '\\') continue;
    const char escaped = file[++at];
    text[at] = escaped;
    if (escaped == 't') text.replace(at - 1, 2, " \t");
    if (escaped == 'n' || escaped == 'r') text.replace(at - 1, 2, "\n\n");
  }
}

}  // namespace

std::string text_of_go_events(const Document& events) {
  if (events.format() != "jsonl" || !events.root().at(0)["Action"].is_string()) return {};
  std::string text(events.text().size(), '\n');
  for (const Value event : events.root()) {
    if (const Value output = event["Output"]; output.is_string())
      copy_in_place(events.text(), output.offset(), text);
  }
  return text;
}

}  // namespace benchaudit::read
