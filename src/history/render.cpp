#include "history/render.h"

#include <algorithm>
#include <array>
#include <span>

#include "report/escape.h"
#include "report/json_writer.h"
#include "util/text.h"

namespace benchaudit::history {
namespace {

constexpr int k_history_schema = 1;
constexpr std::size_t k_most_printed_lines = 10;

std::string_view event_name(Event event) {
  constexpr std::array<std::string_view, 6> k_names{"added",   "first-seen", "changed",
                                                    "renamed", "deleted",    "evidence-changed"};
  return k_names.at(static_cast<std::size_t>(event));
}

std::string shown(const Scalar& value) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  const auto* text = std::get_if<std::string>(&value);
  return text != nullptr ? report::printable(clip(*text, 70)) : "(absent)";
}

void print_details(report::Output& out, const Step& step) {
  if (step.event == Event::first_seen)
    out << "      the clone is shallow; `git fetch --unshallow` brings the earlier history\n";
  if (step.event == Event::renamed) out.print("      now {}\n", report::printable(step.path));
  const std::size_t values = std::min(step.values.size(), k_most_printed_lines);
  for (const ChangedValue& value : std::span(step.values).first(values))
    out.print("      {}: {} -> {}\n", report::printable(value.pointer), shown(value.before),
              shown(value.after));
  if (step.value_count > values)
    out.print("      and {}\n", counted(step.value_count - values, "more value"));
  const std::size_t files = step.turned_from ? std::min(step.evidence.size(), k_most_printed_lines) : 0;
  for (const std::string& path : std::span(step.evidence).first(files))
    out.print("      changed {}\n", report::printable(path));
  if (step.turned_from)
    out.print("      verdict turned: {} -> {}\n", to_string(*step.turned_from), to_string(*step.verdict));
  if (step.worst && (step.turned_from || step.event == Event::added || step.event == Event::first_seen))
    out.print("      {} {}: {}\n", to_string(step.worst->severity), report::printable(step.worst->rule),
              report::printable(step.worst->message));
}

void write_step(report::JsonWriter& json, const Step& step) {
  json.key("commit").string(step.commit);
  json.key("date").string(step.date);
  json.key("author").string(step.author);
  json.key("subject").string(step.subject);
  json.key("event").string(event_name(step.event));
  json.key("path").string(step.path);
  if (step.verdict) json.key("verdict").string(to_string(*step.verdict));
  if (step.turned_from) json.key("turned_from").string(to_string(*step.turned_from));
  if (step.worst) {
    json.key("finding").object([&] {
      json.key("rule").string(step.worst->rule);
      json.key("severity").string(to_string(step.worst->severity));
      json.key("pointer").string(step.worst->pointer);
      json.key("message").string(step.worst->message);
    });
  }
  json.key("evidence").strings(step.evidence);
  json.key("value_count").integer(step.value_count);
  json.key("values").objects(step.values, [&](const ChangedValue& value) {
    json.key("pointer").string(value.pointer);
    if (value.before.index() != 0) json.key("before").scalar(value.before);
    if (value.after.index() != 0) json.key("after").scalar(value.after);
  });
}

}  // namespace

void render_text(const std::vector<ReceiptHistory>& histories, const Sink& sink) {
  report::Output out(sink);
  for (const ReceiptHistory& history : histories) {
    out.print("{}{}\n", &history == histories.data() ? "" : "\n",
              report::printable_at_line_start(history.path));
    for (const Step& step : history.steps) {
      out.print("  {} {} {:<16} {:<10} {}\n", step.commit.substr(0, 12), step.date.substr(0, 10),
                event_name(step.event), step.verdict ? to_string(*step.verdict) : "",
                report::printable(clip(step.subject, 72)));
      print_details(out, step);
    }
  }
  out.flush();
}

void render_json(const std::vector<ReceiptHistory>& histories, const Sink& sink) {
  report::Output out(sink);
  report::JsonWriter json(out);
  json.object([&] {
    json.key("schema").integer(k_history_schema);
    json.key("receipts").objects(histories, [&](const ReceiptHistory& history) {
      json.key("path").string(history.path);
      json.key("commits").objects(history.steps, [&](const Step& step) { write_step(json, step); });
    });
  });
  (out << "\n").flush();
}

}  // namespace benchaudit::history
