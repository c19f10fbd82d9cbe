#include "replay/block.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "util/suggest.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

void expect(bool condition, Value at, std::string_view message) {
  if (!condition) throw BlockMistake(at, std::string(message));
}

/// A misspelt key would otherwise weaken a claim without a word.
void expect_keys(Value object, const std::vector<std::string_view>& known) {
  for (const Value member : object) {
    if (member.key() == "note" || std::find(known.begin(), known.end(), member.key()) != known.end())
      continue;
    throw BlockMistake(member, fmt::format("the key `{}` has no meaning here{}", clip(member.key(), 40),
                                           did_you_mean(member.key(), known)));
  }
}

Value member_or_owner(Value object, std::string_view key) {
  return object[key] ? object[key] : object;
}

bool collect_numbers(Value value, std::vector<Value>& numbers) {
  if (value.is_number()) numbers.push_back(value);
  if (!value.is_array()) return value.is_number();
  for (const Value item : value) {
    if (!collect_numbers(item, numbers)) return false;
  }
  return true;
}

kernels::Shape read_extents(Value list, double least) {
  const std::string message = fmt::format("`{}` must be a list of whole numbers from {}", list.key(), least);
  expect(list.is_array() && list.size() <= 32, list, message);
  kernels::Shape extents;
  for (const Value item : list) {
    expect(item.number() >= least && item.number() <= 0x1p53 && item.number() == std::floor(item.number()),
           item, message);
    extents.push_back(static_cast<std::size_t>(item.number()));
  }
  return extents;
}

const ElementType* read_type(Value name) {
  const ElementType* type = element_type_named(name.text());
  expect(type != nullptr, name, fmt::format("`dtype` must be {}", k_element_type_names));
  return type;
}

std::optional<PinnedFile> read_pinned_file(Value entry, kernels::Precision precision) {
  if (!entry["file"]) return std::nullopt;
  expect(entry["file"].is_string(), entry["file"], "`file` must be a path");
  const std::string_view digest = entry["sha256"].text();
  expect(digest.size() == 64 && is_hex(digest), member_or_owner(entry, "sha256"),
         "a file must be pinned by `sha256`, as 64 hexadecimal digits");
  expect(!entry["tensor"] || entry["tensor"].is_string(), entry["tensor"], "`tensor` must be a name");
  return PinnedFile{entry["file"], to_lower(digest),
                    entry["dtype"] ? read_type(entry["dtype"]) : element_type_named(to_string(precision)),
                    entry["tensor"].text()};
}

BlockInput read_input(Value entry, const Block& block) {
  expect(entry.is_object(), entry, "an input must be an object with a `generator` or a `file`");
  BlockInput input{entry, read_pinned_file(entry, block.precision)};
  if (input.file) {
    expect_keys(entry, {"file", "sha256", "tensor", "dtype", "shape"});
  } else {
    input.recipe = read_arguments(entry);
    for (const char* key : {"shape", "dtype", "note"}) input.recipe.erase(key);
    input.whole = entry["dtype"] && read_type(entry["dtype"])->is_integer();
    expect(!entry["dtype"] || (input.whole && !block.kernel), entry["dtype"],
           "a generator takes `dtype` only as an integer type, for a formula or a program");
  }
  if (entry["shape"]) input.shape = read_extents(entry["shape"], 1);
  expect(block.kernel || input.file || (entry["shape"] && entry["generator"]), entry,
         "this input needs a `file`, or a `generator` and a `shape`");
  return input;
}

BlockClaim read_claim(Value entry, kernels::Precision precision) {
  expect(entry.is_object() && entry["output"].is_string(), entry,
         "a claim must be an object that names an `output`");
  expect_keys(entry, {"output", "statistic", "index", "value", "values", "file", "sha256", "tensor", "dtype",
                      "max_abs_error", "atol", "rtol"});
  BlockClaim claim{.entry = entry,
                   .output = std::string(entry["output"].text()),
                   .reduction = kernels::parse_reduction(entry["statistic"].text()),
                   .value = entry["value"],
                   .values = entry["values"],
                   .file = read_pinned_file(entry, precision),
                   .max_error = entry["max_abs_error"],
                   .atol = entry["atol"],
                   .rtol = entry["rtol"]};
  if (entry["index"]) claim.index = read_extents(entry["index"], 0);
  expect(claim.reduction || !entry["statistic"], entry["statistic"],
         "`statistic` must be sum, norm, max_abs or first");
  const int forms = (claim.value ? 1 : 0) + (claim.values ? 1 : 0) + (claim.file ? 1 : 0);
  expect(forms == 1 || (forms == 0 && claim.max_error), entry,
         "a claim needs one of `value`, `values` and `file`, or `max_abs_error` alone");
  expect(!claim.value || claim.value.is_number(), claim.value, "`value` must be a number");
  expect(!claim.values || (claim.values.is_array() && flatten_numbers(claim.values)), claim.values,
         "`values` must be a list of numbers, or of such lists");
  expect(
      claim.value ? !(claim.reduction && claim.index) && !claim.max_error : !claim.reduction && !claim.index,
      entry, "`value` goes with `statistic` or `index`, and `max_abs_error` goes with a whole tensor");
  expect(!claim.max_error || claim.max_error.is_number(), claim.max_error,
         "`max_abs_error` must be a number");
  for (const Value limit : {claim.atol, claim.rtol})
    expect(!limit || limit.number() >= 0, limit, "a tolerance must be a number that is not negative");
  return claim;
}

}  // namespace

bool looks_like_block(Value value) {
  // A typing mistake in a key must not hide the block.
  const auto member_like = [&](const std::vector<std::string_view>& keys) {
    for (const Value member : value) {
      if (std::ranges::count(keys, member.key()) > 0 || !did_you_mean(member.key(), keys).empty())
        return member;
    }
    return Value();
  };
  if (!value.is_object()) return false;
  const Value claims = member_like({"claims"});
  const bool names_reference =
      value["kernel"].is_string() || value["program"].is_string() || value["formula"];
  if (claims.at(0)["output"] ||
      (names_reference && (value["claims"] || (value["version"] && value["precision"]))))
    return true;
  return member_like({"kernel", "formula", "program"}) && value["precision"] &&
         (claims.is_array() || value["inputs"].is_object());
}

std::string formula_text(Value formula) {
  std::string text(formula.text());
  for (const Value line : formula) text.append(line.text()) += '\n';
  return text;
}

Block read_block(Value value) {
  expect(!value["version"] || value["version"].number() == k_block_version, value["version"],
         "`version` must be 1");
  expect_keys(value,
              {"version", "kernel", "formula", "program", "precision", "parameters", "inputs", "claims"});
  const auto precision = kernels::parse_precision(value["precision"].text());
  expect(precision.has_value(), member_or_owner(value, "precision"),
         "`precision` must be fp64, fp32, fp16, bf16 or exact; for fp8 or int8 data, give that of the "
         "arithmetic");
  Block block{value, value["kernel"], value["formula"], value["program"], *precision, value["parameters"]};
  expect(std::ranges::count(std::array{block.kernel, block.formula, block.program}, Value()) == 2, value,
         "a block has one of `kernel`, `formula` and `program`");
  for (std::size_t i = 0; block.formula && i < std::max<std::size_t>(block.formula.size(), 1); ++i) {
    expect((block.formula.is_array() ? block.formula.at(i) : block.formula).is_string(), block.formula,
           "`formula` must be a string, or a list of its lines");
  }
  for (const Value object : {block.parameters, value["inputs"]}) {
    expect(!object || object.is_object(), object, fmt::format("`{}` must be an object", object.key()));
  }
  for (const Value entry : value["inputs"]) block.inputs.push_back(read_input(entry, block));
  const Value claims = value["claims"];
  expect(claims.is_array() && claims.size() > 0, member_or_owner(value, "claims"),
         "`claims` must be a list of at least one claim");
  for (const Value entry : claims) block.claims.push_back(read_claim(entry, block.precision));
  return block;
}

kernels::Arguments read_arguments(Value object) {
  kernels::Arguments arguments;
  for (const Value member : object) {
    kernels::Argument& argument = arguments[std::string(member.key())];
    if (member.is_string()) {
      argument = std::string(member.text());
    } else if (member.is_number() || member.is_boolean()) {
      argument = member.node().number;
    } else {
      const auto items = flatten_numbers(member);
      expect(items.has_value(), member,
             "a parameter must be a number, a word, true, false or a list of numbers");
      std::vector<double> numbers(items->size());
      std::transform(items->begin(), items->end(), numbers.begin(), [](Value item) { return item.number(); });
      argument = std::move(numbers);
    }
  }
  return arguments;
}

std::optional<std::vector<Value>> flatten_numbers(Value value) {
  std::vector<Value> numbers;
  if (!collect_numbers(value, numbers)) return std::nullopt;
  return numbers;
}

}  // namespace benchaudit::replay
