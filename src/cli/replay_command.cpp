// benchaudit replay
#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <limits>

#include "cli/command.h"
#include "cli/formula_request.h"
#include "cli/own_outputs.h"
#include "cli/replay_output.h"
#include "kernels/hardware.h"
#include "kernels/parallel.h"
#include "kernels/self_test.h"
#include "kernels/tuned/blas.h"
#include "replay/formula_run.h"
#include "replay/tensor_file.h"
#include "source/digest.h"
#include "tensor/choice.h"
#include "util/file.h"
#include "util/text.h"

namespace benchaudit::cli {
namespace {

int run_self_test(const Arguments& arguments) {
  const kernels::Kernel* only =
      arguments.has("KERNEL") ? &kernels::kernel_named(arguments.one("KERNEL")) : nullptr;
  print(fmt::format("CPU: {}\nMatrix products: {}\n", kernels::describe_hardware(),
                    kernels::tuned::describe_matrix_products()));
  for (const tensor::DeviceFacts& device :
       only != nullptr ? std::vector<tensor::DeviceFacts>() : tensor::opencl_devices())
    print(fmt::format("Device: {}{}\n", device.name, device.has_float64 ? "" : ", without float64"));
  std::size_t tested = 0;
  std::size_t failed = 0;
  for (const kernels::Kernel& kernel : kernels::all_kernels()) {
    if (only != nullptr && only != &kernel) continue;
    const kernels::SelfTest result = kernels::self_test(kernel);
    print(fmt::format("{:<6} {:<20} {}, {}, {}\n", result.failures.empty() ? "ok" : "FAILED", kernel.name,
                      counted(result.answers, "known answer"), counted(result.derivatives, "gradient"),
                      counted(result.comparisons, "tuned run")));
    for (const std::string& failure : result.failures) print("       " + failure + "\n");
    ++tested;
    failed += result.failures.empty() ? 0 : 1;
  }
  print(fmt::format("{} tested, {} failed\n", counted(tested, "kernel"), failed));
  return failed == 0 ? k_exit_clean : k_exit_findings;
}

std::size_t count_option(const Arguments& arguments, std::string_view name) {
  if (!arguments.has(name)) return 0;
  const double count = parse_number(arguments.one(name)).value_or(0);
  kernels::require(count >= 1 && count <= 1e6 && count == std::floor(count),
                   fmt::format("{} needs a whole number from 1", name));
  return static_cast<std::size_t>(count);
}

void require_affordable(const Arguments& arguments, const kernels::Cost& cost) {
  if (const auto allowed = replay::Budget(Settings{}).charge("", cost);
      !allowed && !arguments.has("--no-budget"))
    throw Error(fmt::format("in an audit, {}; pass --no-budget to run it here", allowed.error().message));
}

kernels::Problem requested_problem(const Arguments& arguments) {
  kernels::require(arguments.has("KERNEL"),
                   "name a kernel or a .lua file, or pass --self-test; `benchaudit kernels` lists them");
  kernels::Arguments given;
  for (const std::string& assignment : arguments.all("PARAMETER")) kernels::add_assignment(given, assignment);
  kernels::Problem problem(arguments.one("KERNEL"), given,
                           *kernels::parse_precision(arguments.one("--precision", "fp64")));
  require_affordable(arguments, problem.cost());
  return problem;
}

template <typename Tensors>
SavedFiles save_tensors(const Tensors& tensors, const std::filesystem::path& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw Error(fmt::format("cannot create {}: {}", folder.string(), failure.message()));
  SavedFiles files;
  for (const auto& [name, tensor] : tensors) {
    const std::string path = (folder / (name + ".npy")).lexically_normal().string();
    require_replaceable(path, OutputKind::tensor);
    const std::string bytes = replay::encode_npy(tensor);
    if (const auto written = write_atomically(path, bytes); !written)
      throw Error(fmt::format("cannot write {}: {}", path, written.error().message));
    files[name] = {path, digest_of(bytes, Algorithm::sha256)};
  }
  return files;
}

struct Times {
  std::string wall = "seconds:";
  std::string processor =
      "processor seconds:";  ///< Of all threads. Other work on the machine adds little to it.
};

/// Each time covers allocating and filling the outputs.
Times time_runs(std::size_t runs, FunctionRef<void()> compute) {
  Times times;
  for (std::size_t run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    const std::clock_t ticks = std::clock();
    compute();
    times.wall += fmt::format(
        " {:.9f}", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    times.processor += fmt::format(" {:.6f}", static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC);
  }
  return times;
}

int run_one_kernel(const Arguments& arguments) {
  const std::size_t timed_runs = count_option(arguments, "--time");
  const kernels::Problem problem = requested_problem(arguments);
  const auto version = arguments.has("--plain") ? kernels::Version::plain : kernels::Version::tuned;
  const kernels::Inputs inputs = problem.inputs();
  const kernels::Outputs outputs = problem.solve(inputs, version);
  if (timed_runs > 0)
    fmt::print(stderr, "{}\n", time_runs(timed_runs, [&] { problem.run(inputs, version); }).wall);
  SavedFiles saved_inputs;
  SavedFiles saved_outputs;
  if (arguments.has("--save")) {
    const std::filesystem::path folder = arguments.one("--save");
    saved_inputs = save_tensors(inputs, folder / "inputs");
    saved_outputs = save_tensors(outputs, folder / "outputs");
  }
  print(write_block(problem, outputs, saved_inputs, saved_outputs));
  return k_exit_clean;
}

int run_formula_file(const Arguments& arguments) {
  FormulaRequest request = read_formula_request(arguments);
  replay::Budget budget{Settings{}};
  const double endless = std::numeric_limits<double>::infinity();
  const auto written = arguments.has("--no-budget") ? std::make_shared<const tensor::Program>(
                                                          request.formula, kernels::Cost{endless, endless})
                                                    : replay::write_program(request.formula, budget);
  if (!written) throw Error(written.error().message);
  const tensor::Program& program = **written;
  require_affordable(arguments, replay::cost_of(program));
  tensor::Device& device = requested_device(arguments.one("--device", "auto"), program);
  if (const std::size_t timed_runs = count_option(arguments, "--time"); timed_runs > 0) {
    const Times times = time_runs(timed_runs, [&] { program.run(request.inputs, device); });
    fmt::print(stderr, "{}\n{}\n", times.wall, times.processor);
  }
  const kernels::Outputs outputs = replay::run_with_totals(program, std::move(request.inputs), device);
  SavedFiles saved;
  if (arguments.has("--save")) {
    const std::filesystem::path folder = arguments.one("--save");
    saved = save_tensors(outputs, folder / "outputs");
    std::map<std::string, const kernels::Tensor&> tolerances;
    for (const auto& [name, output] : outputs) {
      if (output.tolerance.size() > 0) tolerances.emplace(name, output.tolerance);
    }
    if (!tolerances.empty()) save_tensors(tolerances, folder / "tolerances");
  }
  print(write_block(request.formula, outputs, request.files, saved));
  return k_exit_clean;
}

int run_replay(const Arguments& arguments) {
  int status = k_exit_failure;
  kernels::with_threads(count_option(arguments, "--jobs"), [&] {
    const auto run = arguments.one("KERNEL").ends_with(".lua") ? run_formula_file : run_one_kernel;
    status = arguments.has("--self-test") ? run_self_test(arguments) : run(arguments);
  });
  return status;
}

const Registration k_replay_command([] {
  using Form = Parameter::Form;
  return Command{
      "replay",
      "Run a reference kernel or a formula, and print a replay block",
      {{"KERNEL", Form::operand, "A name from `benchaudit kernels`, or a .lua file with a formula"},
       {"PARAMETER", Form::operands,
        "NAME=VALUE; INPUT.SETTING=VALUE for a generator; INPUT=FILE[:MEMBER] for a formula"},
       {"--precision",
        Form::option,
        "The format that inputs are rounded to (default fp64)",
        "FORMAT",
        {"fp64", "fp32", "fp16", "bf16", "exact"}},
       {"--save", Form::option, "Write the inputs and outputs as .npy files, and pin them in the block",
        "DIR"},
       {"--outputs", Form::option, "The outputs of a formula, with commas (default: all, and all gradients)",
        "NAMES"},
       {"--no-tolerances", Form::flag, "Compute a formula's outputs without their tolerances"},
       {"--device", Form::option,
        "Where a formula runs: auto (default), cpu, or part of an OpenCL device's name", "NAME"},
       {"--plain", Form::flag, "Run the plain version in place of the tuned one"},
       {"--time", Form::option, "Run N more times, and print the seconds of each to standard error", "N"},
       {"--jobs", Form::option, "Use at most N threads", "N"},
       {"--no-budget", Form::flag, "Run a problem that is beyond the default budget"},
       {"--self-test", Form::flag, "Test every kernel, or the one named, on this machine"}},
      run_replay};
});

}  // namespace
}  // namespace benchaudit::cli
