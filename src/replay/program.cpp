#include "replay/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "read/read.h"
#include "replay/process.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

constexpr int k_protocol_version = 1;

void append_quoted(std::string& json, std::string_view text) {
  json += '"';
  for (const char c : text) {
    const bool plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
    json += plain ? std::string(1, c) : fmt::format("\\u{:04x}", static_cast<int>(c));
  }
  json += '"';
}

void append_value(std::string& json, Value value) {
  if (value.is_string()) {
    append_quoted(json, value.text());
  } else if (value.is_boolean()) {
    json += value.is_true() ? "true" : "false";
  } else if (!value.is_container()) {
    json += std::isfinite(value.number()) ? fmt::format("{}", value.number()) : "null";
  } else {
    json += value.is_array() ? '[' : '{';
    for (const Value child : value) {
      if (child.index() > 0) json += ", ";
      if (value.is_object()) {
        append_quoted(json, child.key());
        json += ": ";
      }
      append_value(json, child);
    }
    json += value.is_array() ? ']' : '}';
  }
}

std::string request_for(const Block& block, const kernels::Inputs& inputs) {
  std::string json = fmt::format(R"({{"version": {}, "precision": "{}", "parameters": )", k_protocol_version,
                                 to_string(block.precision));
  if (block.parameters) {
    append_value(json, block.parameters);
  } else {
    json += "{}";
  }
  json += R"(, "inputs": {)";
  for (const auto& [name, tensor] : inputs) {
    if (json.back() != '{') json += ", ";
    append_quoted(json, name);
    json += fmt::format(R"(: {{"shape": {}, "values": [)", kernels::show_shape(tensor.shape()));
    for (std::size_t i = 0; i < tensor.size(); ++i)
      fmt::format_to(std::back_inserter(json), "{}{}", i > 0 ? "," : "", tensor[i]);
    json += "]}";
  }
  return json + "}}\n";
}

Result<kernels::Output> read_output(Value value) {
  kernels::Shape shape;
  for (Value level = value; level.is_array(); level = level.at(0)) shape.push_back(level.size());
  const auto numbers = flatten_numbers(value);
  if (!numbers || numbers->empty() || static_cast<double>(numbers->size()) != kernels::element_count(shape)) {
    return fail(
        fmt::format("printed an output `{}` that is neither a number nor a rectangular list of numbers",
                    clip(value.key(), 40)));
  }
  kernels::Output output{kernels::Tensor(shape)};
  std::transform(numbers->begin(), numbers->end(), output.begin(),
                 [](Value number) { return number.number(); });
  output.totals = kernels::totals_of(output);
  return output;
}

}  // namespace

Result<kernels::Outputs> ask_program(const ReferenceProgram& program, const std::string& folder,
                                     const Block& block, const kernels::Inputs& inputs) {
  auto printed = run_process(program.command, folder, request_for(block, inputs), program.timeout_seconds);
  if (!printed) return tl::unexpected(printed.error());
  const read::Reading answer = read::read_document(std::move(*printed), "answer.json");
  const Value root = answer.document->root();
  if (!root["outputs"].is_object()) return fail("did not print a JSON object with `outputs`");
  if (root["version"] && root["version"].number() != k_protocol_version)
    return fail("answered in a version other than 1");
  kernels::Outputs outputs;
  for (const Value value : root["outputs"]) {
    auto output = read_output(value);
    if (!output) return tl::unexpected(output.error());
    outputs.insert_or_assign(std::string(value.key()), std::move(*output));
  }
  return outputs;
}

}  // namespace benchaudit::replay
