#include "cli/formula_request.h"

#include <fmt/core.h>

#include "replay/formula_run.h"
#include "source/digest.h"
#include "tensor/choice.h"
#include "util/file.h"
#include "util/text.h"

namespace benchaudit::cli {
namespace {

std::string content_of(const std::string& path) {
  auto bytes = read_file(path);
  if (!bytes) throw Error(fmt::format("cannot read {}: {}", path, bytes.error().message));
  return std::move(*bytes);
}

/// From FILE or FILE:MEMBER.
void add_input(FormulaRequest& request, const std::string& name, const std::string& word) {
  const std::size_t colon = word.find(':');
  SavedFile file{word.substr(0, colon), {}, colon == std::string::npos ? "" : word.substr(colon + 1)};
  std::string bytes = content_of(file.path);
  file.sha256 = digest_of(bytes, Algorithm::sha256);
  try {
    const replay::TensorFile stored(file.path, std::move(bytes));
    if (file.member.empty() && stored.members().size() > 1) file.member = name;
    const replay::ElementType* type = replay::element_type_named(to_string(request.formula.precision));
    replay::StoredTensor input = stored.read({file.member, type}, [](double) {});
    request.formula.inputs[name] = replay::describe_input(input, request.formula.precision);
    request.inputs[name] = std::make_shared<kernels::Tensor>(std::move(input.tensor));
  } catch (const Error& cause) {
    throw Error(fmt::format("cannot use {}: {}", file.path, cause.what()));
  }
  request.files[name] = std::move(file);
}

}  // namespace

FormulaRequest read_formula_request(const Arguments& arguments) {
  FormulaRequest request{{.text = std::string(trim(content_of(arguments.one("KERNEL")))),
                          .precision = *kernels::parse_precision(arguments.one("--precision", "fp64")),
                          .with_tolerances = !arguments.has("--no-tolerances")}};
  tensor::Formula& formula = request.formula;
  for (const std::string& assignment : arguments.all("PARAMETER")) {
    kernels::add_assignment(formula.parameters, assignment);
    const std::string name = assignment.substr(0, assignment.find('='));
    const std::string word = assignment.substr(name.size() + 1);
    if (word == "true" || word == "false") formula.flags.insert(name);
    if (!std::holds_alternative<std::string>(formula.parameters[name]) || !contains(word, ".")) continue;
    formula.parameters.erase(name);
    add_input(request, name, word);
  }
  const std::string outputs = arguments.one("--outputs");
  for (const std::string_view name : split(outputs, ',')) {
    if (!name.empty()) formula.outputs.emplace(name);
  }
  return request;
}

tensor::Device& requested_device(const std::string& wanted, const tensor::Program& program) {
  const tensor::Choice choice =
      tensor::choose_device(wanted, program.plan(), []() -> const auto& { return tensor::opencl_devices(); });
  const Result<tensor::Device*> device =
      choice.device != nullptr ? tensor::open_device(*choice.device) : fail(choice.note);
  if (!device && wanted != "auto" && wanted != "cpu") throw Error(device.error().message);
  return device ? **device : tensor::cpu();
}

}  // namespace benchaudit::cli
