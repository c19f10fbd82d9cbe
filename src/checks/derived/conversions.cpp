#include "checks/derived/conversions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "checks/derived/judge.h"
#include "util/text.h"

namespace benchaudit::derived {
namespace {

const BuiltinRule k_unit_rule({
    .id = "derived/unit",
    .summary = "One quantity is stated in two units, and the two differ",
    .explanation =
        "Sibling keys that differ only in their unit must state the same quantity. `{\"elapsed_s\": 1.5, "
        "\"elapsed_ms\": 1650.0}` is wrong. Sizes in kb, mb and gb may be decimal or binary. Values that are "
        "more than a factor of two apart may be different quantities, and get a warning unless like rows "
        "agree.",
    .remedy = "Derive one value from the other, or give the two quantities different names.",
});

constexpr std::size_t k_most_units = 4;
constexpr std::size_t k_widest_object = 512;

/// Seconds with the nanoseconds that remain, as in a `timespec`.
bool are_parts_of_one_time(Value coarse, Value fine, double factor) {
  return coarse.is_integer() && fine.is_integer() && fine.number() * factor < 1;
}

Conversion convert(const Receipt& receipt, KeyId fine, KeyId coarse) {
  const Unit from = receipt.name(fine).unit;
  const Unit to = receipt.name(coarse).unit;
  std::vector<Conversion::Row> rows;
  for (const NodeId id : receipt.document.members(coarse)) {
    const Value claim = receipt.document.value(id);
    const Value source = claim.parent().size() <= k_widest_object ? claim.parent().member(fine) : Value();
    if (std::isfinite(claim.number()) && std::isfinite(source.number()) && !is_wish(receipt, claim) &&
        !(from.dimension == Dimension::time && are_parts_of_one_time(claim, source, from.scale / to.scale)))
      rows.push_back({claim, source});
  }
  Conversion best;
  const auto attempt = [&](double factor) {
    Conversion tried{{Form::copy, factor}, rows};
    for (Conversion::Row& row : tried.rows) {
      row.holds = states(row.claim,
                         tried.formula(Interval::around(row.source.number(), 2 * half_unit(row.source)), {}));
      tried.holding += row.holds ? 1 : 0;
    }
    if (best.rows.empty() || tried.holding > best.holding) best = std::move(tried);
  };
  attempt(from.scale / to.scale);
  if (from.dimension == Dimension::time) return best;
  for (const double source_scale : size_scales(from.scale)) {
    for (const double claim_scale : size_scales(to.scale)) {
      if (best.holding < rows.size()) attempt(source_scale / claim_scale);
    }
  }
  return best;
}

void judge_conversion(Receipt& receipt, const Conversion& conversion, const Conversion::Row& row) {
  const std::size_t count = conversion.rows.size();
  const double computed = conversion.formula(printed(row.source), {}).value;
  const bool supported = conversion.holding > 0 && 2 * conversion.holding >= count;
  const bool close = row.claim.number() < 2 * computed && computed < 2 * row.claim.number();
  const bool nameless =
      receipt.name(row.claim).subject.empty() && receipt.name(row.claim).statistic == Statistic::none;
  if (!supported && (count > 1 || (nameless && !close))) {
    receipt.ledger.unverifiable(k_unit_rule, row.claim,
                                "the like-named value in another unit is another quantity");
    return;
  }
  // A whole number of seconds may be the time that was asked for.
  const bool certain =
      supported || (close && !row.claim.is_integer() && std::abs(row.claim.number() / computed - 1) > 0.01);
  receipt.ledger.refuted(
      k_unit_rule, row.claim,
      {.message = fmt::format("{} is {}, but {} is {}, which converts to {}", clip(row.claim.key(), 80),
                              row.claim.text(), clip(row.source.key(), 80), row.source.text(),
                              show_number(computed)),
       .stated = row.claim.number(),
       .computed = computed,
       .related = {row.source},
       .severity = certain ? Severity::error : Severity::warning});
}

}  // namespace

std::vector<Conversion> find_conversions(const Receipt& receipt) {
  std::vector<KeyId> keys;
  for (KeyId key = 1; key < receipt.document.key_count(); ++key) {
    const Dimension dimension = receipt.name(key).unit.dimension;
    if (dimension != Dimension::none && dimension != Dimension::percent) keys.push_back(key);
  }
  const auto quantity = [&](KeyId key) {
    const Name& name = receipt.name(key);
    return std::tie(name.unit.dimension, name.statistic, name.fraction, name.subject);
  };
  const auto scale = [&](KeyId key) { return receipt.name(key).unit.scale; };
  std::stable_sort(keys.begin(), keys.end(), [&](KeyId a, KeyId b) {
    return quantity(a) != quantity(b) ? quantity(a) < quantity(b) : scale(a) < scale(b);
  });
  std::vector<Conversion> conversions;
  for (std::size_t fine = 0; fine < keys.size(); ++fine) {
    for (std::size_t coarse = fine + 1; coarse < std::min(keys.size(), fine + k_most_units); ++coarse) {
      if (quantity(keys[fine]) != quantity(keys[coarse])) break;
      // The subject drops words such as "raw", which still tell two quantities apart.
      if (scale(keys[fine]) == scale(keys[coarse]) ||
          receipt.name(keys[fine]).words.size() != receipt.name(keys[coarse]).words.size())
        continue;
      Conversion conversion = convert(receipt, keys[fine], keys[coarse]);
      if (!conversion.rows.empty()) conversions.push_back(std::move(conversion));
    }
  }
  return conversions;
}

void check_conversions(Receipt& receipt) {
  for (const Conversion& conversion : find_conversions(receipt)) {
    for (const Conversion::Row& row : conversion.rows) {
      const bool source_refuted = receipt.ledger.has_claim(row.source, ClaimStatus::refuted);
      if (row.holds) {
        if (row.source.number() != 0 && !receipt.ledger.is_settled(row.claim))
          receipt.ledger.verified(k_unit_rule, row.claim);
      } else if (!source_refuted && !receipt.ledger.has_claim(row.claim, ClaimStatus::refuted)) {
        judge_conversion(receipt, conversion, row);
      }
    }
  }
}

}  // namespace benchaudit::derived
