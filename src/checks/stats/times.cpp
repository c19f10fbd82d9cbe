// Samples and times that no run can have given.
#include <fmt/format.h>

#include <cmath>

#include "checks/stats/parts.h"
#include "model/words.h"
#include "util/text.h"

namespace benchaudit::stats {
namespace {

const BuiltinRule k_invalid_time({
    .id = "stats/invalid-time",
    .severity = Severity::warning,
    .summary = "A time is negative or not finite",
    .explanation =
        R"(No run takes `{"elapsed_ms": -3}` or `NaN` milliseconds: the value is a placeholder, a clock that jumped, or a
subtraction of overhead gone too far. Differences, offsets, settings and the lower ends of intervals may be negative
and are not reported. Nor is a field with a name of its own that is negative in half its rows, or in its only one.)",
    .remedy = "Use a monotonic clock, and record a run that gave no time as failed.",
});

const BuiltinRule k_not_a_number({
    .id = "stats/not-a-number",
    .severity = Severity::warning,
    .summary = "A list of samples holds something that is no number",
    .explanation =
        R"(In `{"samples": [1.5, true, 3.5]}` one run left no measurement, and a script that reads `true` as 1 would hide that.
`null` is taken for a run that is known to be missing.)",
    .remedy = "Record a run that gave no number as failed, apart from the samples.",
});

const BuiltinRule k_no_samples({
    .id = "stats/no-samples",
    .severity = Severity::warning,
    .effect = Verdict::incomplete,
    .summary = "A statistic stands in for a measurement that was never made",
    .explanation =
        R"(The list of samples is empty, and the statistic beside it is zero or not finite. `{"samples": [], "median": 0}` reads
as an instant run, when nothing ran.)",
    .remedy = "Record the case as failed, and leave its statistics out or null.",
});

const WordList k_signed_words("derived.signed");

bool may_be_negative(const Place& place) {
  for (const Place* key = &place; key != nullptr && key->depth + 4 > place.depth; key = key->parent) {
    const Name& name = *key->name;
    if (name.has(words::k_change) || name.has(words::k_change_hint) || name.has(k_signed_words) ||
        name.has(words::k_interval) || name.has(words::k_low_end) || name.has(words::k_warmup))
      return true;
  }
  return false;
}

void check_time(Ledger& ledger, const Place& place) {
  // An option that is off is -1 wherever it stands, as in a dump of a server's arguments.
  constexpr std::size_t k_fields_of_a_dump = 64;
  if (!place.is_time || place.role != model::Role::result ||
      place.parent->children.size() > k_fields_of_a_dump)
    return;
  // A lone `decode_overhead_ms` may be a residue or a coefficient. Among times that are not, a negative one
  // is wrong.
  const auto negative = std::ranges::count_if(place.cells, [](Value value) { return value.number() < 0; });
  const bool is_signed = may_be_negative(place) || (relations::count_without(place.title().terms) > 0 &&
                                                    2 * negative >= std::ssize(place.cells));
  for (const Value value : place.cells) {
    const bool finite = std::isfinite(value.number());
    if (!value.is_number() || (finite && (value.number() >= 0 || is_signed))) continue;
    ledger.report(k_invalid_time, value,
                  {.message = fmt::format("the time `{}` is {}", clip(place.titled->key, 60), show(value)),
                   .stated = value.number(),
                   .cause = finite ? "negative" : "not finite"});
  }
}

void check_sample_types(Ledger& ledger, const Place& items) {
  if (!items.is_row || items.is_keyed || !items.title().has(words::k_samples)) return;
  // `["sampler", 0]` is a pair of a name and a number.
  if (2 * std::ranges::count_if(items.cells, [](Value item) { return item.is_number(); }) <=
      std::ssize(items.cells))
    return;
  for (const Value item : items.cells) {
    if (!item.is_boolean() && !item.is_string()) continue;
    ledger.report(
        k_not_a_number, item,
        {.message = fmt::format("`{}` holds {} among its numbers", clip(items.titled->key, 60), show(item)),
         .related = {item.parent()},
         .cause = "type"});
  }
}

}  // namespace

void check_empty_samples(Search& search, const Block& block) {
  for (const Place* claim : block) {
    const Place* list = !is_level(claim->statistic) ? nullptr : claim->sibling([&](const Place& other) {
      return other.kind == Kind::array && other.name->has(words::k_samples) &&
             relations::count_without(other.name->terms, claim->name->terms) == 0;
    });
    for (Cell cell = 0; list != nullptr && cell < claim->cells.size(); ++cell) {
      const Value value = claim->cells[cell];
      const Value samples = beside(*claim, cell, *list);
      if (!samples.is_array() || samples.size() > 0 || !value.is_number() || std::isnormal(value.number()))
        continue;
      search.receipt.ledger.report(
          k_no_samples, value,
          {.message = fmt::format("`{}` is {}, and `{}` is empty", clip(claim->key, 60), show(value),
                                  clip(list->key, 60)),
           .stated = value.number(),
           .related = {samples},
           .cause = "empty"});
    }
  }
}

void check_times(Search& search) {
  Receipt& receipt = search.receipt;
  for (const Place* place : search.claims()) {
    check_time(receipt.ledger, *place);
    check_sample_types(receipt.ledger, *place);
  }
}

}  // namespace benchaudit::stats
