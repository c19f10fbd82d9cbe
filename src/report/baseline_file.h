// A baseline as JSON: in its own file, and inside the report of a shard.
#pragma once

#include "adoption/baseline.h"
#include "benchaudit/render.h"

namespace benchaudit::report {

class JsonObject;
class JsonWriter;

void write_baseline(const adoption::Baseline& baseline, const Sink& sink);
/// Throws `Error`, which names the file by `name`.
adoption::Baseline parse_baseline(std::string_view text, std::string_view name);

/// The member "known" of the current object.
void write_known_findings(JsonWriter& json, const adoption::Baseline& baseline);
adoption::Baseline read_known_findings(const JsonObject& parent);

}  // namespace benchaudit::report
