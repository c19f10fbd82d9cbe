#include "report/baseline_file.h"

#include "report/json_reader.h"
#include "report/json_writer.h"

namespace benchaudit::report {
namespace {

constexpr std::string_view k_baseline_marker = "benchaudit_baseline";
constexpr std::size_t k_baseline_version = 1;

}  // namespace

void write_baseline(const adoption::Baseline& baseline, const Sink& sink) {
  Output out(sink);
  JsonWriter json(out);
  json.object([&] {
    json.key(k_baseline_marker).integer(k_baseline_version);
    write_known_findings(json, baseline);
  });
  out << "\n";
  out.flush();
}

adoption::Baseline parse_baseline(std::string_view text, std::string_view name) {
  adoption::Baseline baseline;
  try {
    JsonObject::parse(std::string(text), "known", [&](const JsonObject& top) {
      if (const std::size_t found = top.count(k_baseline_marker); found != k_baseline_version) {
        throw Error(
            fmt::format("it has version {}, and this release reads version {}", found, k_baseline_version));
      }
      baseline = read_known_findings(top);
    });
  } catch (const Error& cause) {
    throw Error(
        fmt::format("{}: not a usable baseline: {}; write one with --write-baseline", name, cause.what()));
  }
  return baseline;
}

void write_known_findings(JsonWriter& json, const adoption::Baseline& baseline) {
  const auto write_one = [&](const std::string& path, const adoption::KnownFinding& known) {
    json.new_line().object([&] {
      json.path_member("receipt", path);
      json.key("rule").string(known.rule);
      json.key("severity").string(to_string(known.severity));
      json.key("pointer").string(known.pointer);
      json.key("id").string(known.fingerprint);
      if (known.count > 1) json.key("times").integer(known.count);
      if (!known.members.empty()) json.key("members").strings(known.members);
    });
  };
  json.key("known").array([&] {
    for (const auto& [path, findings] : baseline) {
      for (const adoption::KnownFinding& known : findings) write_one(path, known);
    }
  });
}

adoption::Baseline read_known_findings(const JsonObject& parent) {
  adoption::Baseline baseline;
  parent.objects("known", [&](const JsonObject& known) {
    baseline[known.path("receipt")].push_back(
        {.rule = known.string("rule"),
         .severity = known.word("severity", parse_severity),
         .pointer = known.string("pointer"),
         .fingerprint = known.string("id"),
         .count = known.has("times") ? known.count("times") : 1,
         .members = known.has("members") ? known.strings("members") : std::vector<std::string>()});
  });
  return baseline;
}

}  // namespace benchaudit::report
