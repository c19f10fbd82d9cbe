// Conditions under which timings mislead: a debug build, a CPU that changes speed, a busy machine.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "checks/failure/words.h"
#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/graded.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const Threshold k_load_per_core(
    "load_per_core", 0.75,
    "The load average for each core, beyond the benchmark's own, from which a machine is busy");

const BuiltinRule k_debug_build({
    .id = "suspicious/debug-build",
    .severity = Severity::warning,
    .summary = "A debug build was measured",
    .explanation = "The receipt records a build without optimisation, as in `\"build_type\": \"Debug\"`, "
                   "`-O0` or a path under "
                   "target/debug. A debug build of the benchmark library adds overhead, but does not show "
                   "how the measured code "
                   "was built.",
    .remedy = "Measure an optimised build.",
});

const BuiltinRule k_cpu_scaling({
    .id = "suspicious/cpu-scaling",
    .severity = Severity::warning,
    .summary = "The CPU was free to change its speed",
    .explanation =
        R"(With `"cpu_scaling_enabled": true`, a power-saving governor, turbo or throttling, times depend on heat and on what ran before. It is a note if the receipt repeats its timings and they held steady.)",
    .remedy = "Set the performance governor and turn turbo off while measuring.",
});

const BuiltinRule k_heavy_load({
    .id = "suspicious/heavy-load",
    .severity = Severity::warning,
    .summary = "The machine was busy",
    .explanation = "The load average, less one for the benchmark, is at least `load_per_core` for each core, "
                   "as in `{\"cores\": 4, "
                   "\"load_avg\": [7.2, 6.8, 6.1]}`. Eight cores are assumed if the receipt does not say. It "
                   "is a note if the timings held steady, or if it was read between cases and the benchmark "
                   "alone could have caused it.",
    .remedy = "Rerun on an idle machine, or disclose the shared host in the limitations.",
});

constexpr double k_assumed_cores = 8;

/// The last -O option wins.
bool ends_unoptimised(std::string_view flags) {
  const std::size_t last = flags.rfind("-O");
  return last != std::string_view::npos && flags.substr(last, 3) == "-O0";
}

bool says_debug(const Name& key, Value field) {
  const std::string& last = key.words.back();
  // A bare "debug" is as often a switch for logging, unless it is in a block about the build.
  if (field.is_boolean())
    return field.is_true() && has_word(key.words, "word.debug") && !has_word(key.words, "word.inverting");
  if (is_phrase(last, "word.level") && field.text() == "0") return true;
  if (field.is_array()) {
    std::string flags;
    for (const Value flag : field) flags += flag.text();
    return ends_unoptimised(flags);
  }
  if (!field.is_string() || is_phrase(last, "word.debug")) return false;
  return is_phrase(field.text(), "environment.debug_build") || ends_unoptimised(field.text()) ||
         has_phrase(field.text(), "environment.debug_path");
}

void check_build(Receipt& receipt) {
  const std::vector<Value> fields =
      receipt.members([](const Name& key) { return key.ends_with(words::k_build); });
  // A table with rows of both kinds measures the debug build on purpose.
  std::set<KeyId> also_release;
  for (const Value field : fields) {
    if (field.is_string() && enclosing_item(field) && is_phrase(field.text(), "environment.release_build"))
      also_release.insert(field.key_id());
  }
  Offenders debug(k_debug_build);
  for (const Value field : fields) {
    const Name& key = receipt.name(field);
    if (also_release.contains(field.key_id()) || !says_debug(key, field)) continue;
    // Tests are meant to run with assertions.
    if (under_key(receipt, field, 3, [](const Name& above) { return above.is(failure::words::k_gate); }))
      continue;
    const auto is_about_build = [](const Name& above) {
      return above.has(words::k_build) || above.has(words::k_environment);
    };
    if (key.words.size() == 1 && field.is_boolean() && field.parent().parent() &&
        !under_key(receipt, field.parent(), 1, is_about_build))
      continue;
    const bool of_library = has_word(key.words, "word.library");
    debug.add(field, of_library ? 0 : 1, [&] {
      return Detail{.message = of_library ? "the benchmark library is a debug build, which adds overhead; "
                                            "the measured code may still be optimised"
                                          : fmt::format("a debug build was measured: {} is {}",
                                                        case_label(receipt, field), clip(show(field), 80))};
    });
  }
  debug.report(receipt.ledger);
}

/// Whether the receipt repeats its timings, and all of them held steady.
bool held_steady(const Measurements& measurements) {
  constexpr double k_steady_deviation = 0.1;
  bool any = false;
  for (const Measured& measured : measurements.all()) {
    if (!measured.is_repeated) continue;
    if (measured.count < 3 || !(measured.deviation < k_steady_deviation * measured.mean)) return false;
    any = true;
  }
  return any;
}

void check_scaling(Receipt& receipt, const Measurements& measurements) {
  Offenders scaling(k_cpu_scaling);
  for (const Value field : receipt.members([](const Name& key) { return key.has(words::k_scaling); })) {
    const std::vector<std::string>& parts = receipt.name(field).words;
    const bool inverted = has_word(parts, "word.inverting");
    const bool is_switch = !inverted && (receipt.name(field).ends_with(words::k_scaling) ||
                                         is_phrase(parts.back(), "word.switch"));
    const bool is_on =
        is_switch &&
        (field.is_true() || (field.is_string() && is_phrase(field.text(), "environment.switched_on")));
    if (!is_on && !(field.is_string() && has_phrase(field.text(), "environment.scaling_governor"))) continue;
    // Requests and queues are throttled too.
    if (parts.size() == 1 && field.is_boolean() && field.parent().parent() &&
        !under_key(receipt, field, 3, [](const Name& above) {
          return above.has(words::k_environment) || above.has(words::k_machine);
        }))
      continue;
    scaling.add(field, 0, [&] {
      return Detail{.message = fmt::format("the CPU's speed was not fixed: {} is {}", clip(field.key(), 60),
                                           clip(show(field), 100)),
                    .severity = held_steady(measurements) ? Severity::note : Severity::warning};
    });
  }
  scaling.report(receipt.ledger);
}

/// The one-minute figure of a number, a list, a block or a string such as "0.5 0.4 0.3".
double first_load(Value field) {
  if (field.is_container()) return field.at(0).number();
  if (!field.is_string()) return field.number();
  return parse_number(field.text().substr(0, field.text().find_first_of(" ,"))).value_or(0);
}

void check_load(Receipt& receipt, const Measurements& measurements) {
  // The load after a run is the benchmark's own, a maximum is a limit, and `bulk_load_1m` is a case.
  const std::vector<Value> loads = receipt.members([](const Name& key) {
    return key.has(words::k_load) &&
           (key.starts_with(words::k_load) || key.has(words::k_machine) ||
            has_word(key.words, "word.average")) &&
           key.statistic != Statistic::maximum && !has_word(key.words, "word.afterwards") &&
           !key.has(words::k_incidental);
  });
  if (loads.empty()) return;
  // A list of the processors that the run may use counts them too.
  const auto number_of = [](Value field) {
    return field.is_array() ? static_cast<double>(field.size()) : field.is_integer() ? field.number() : 0;
  };
  Value cores;
  for (const Value field : receipt.members([](const Name& key) {
         return key.ends_with(words::k_cores) || key.starts_with(words::k_cores);
       })) {
    if (number_of(field) > number_of(cores) && (field.is_integer() || field.at(0).is_integer()))
      cores = field;
  }
  Graded busy(k_heavy_load);
  for (const Value field : loads) {
    const double load = first_load(field);
    if (has_word(receipt.name(field.parent()).words, "word.afterwards")) continue;
    if (!(load - 1 >= receipt.settings[k_load_per_core] * (cores ? number_of(cores) : k_assumed_cores)))
      continue;
    // A reading in a row was taken while the benchmark, or its case before, loaded the machine.
    const bool is_of_others =
        (!enclosing_item(field) || (cores && load > 2 * number_of(cores))) && !held_steady(measurements);
    busy.add(is_of_others, field, load, [&] {
      return Detail{.message = fmt::format("the load average was {}{}", show_number(load, 3),
                                           cores ? fmt::format(" on {} cores", number_of(cores)) : ""),
                    .related = {cores}};
    });
  }
  busy.report(receipt.ledger);
}

}  // namespace

void check_conditions(Receipt& receipt, const Measurements& measurements) {
  check_build(receipt);
  check_scaling(receipt, measurements);
  check_load(receipt, measurements);
}

}  // namespace benchaudit::suspicious
