// Timings of one receipt that turn up in another. Each receipt leaves a few hashes, which are then sorted.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "checks/failure/words.h"
#include "checks/suspicious/checks.h"
#include "checks/suspicious/precision.h"
#include "checks/suspicious/suspicious.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/run.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const Threshold k_most_signatures("series_compared_per_receipt", 24,
                                  "The most series of one receipt that are compared with other receipts");

const BuiltinRule k_reused({
    .id = "suspicious/reused-timings",
    .severity = Severity::warning,
    .summary = "Another receipt has the same timings",
    .explanation =
        R"(Two receipts hold the same full-precision samples, such as `[41.839201, 42.110458, 41.502977]`, but name a different case, commit, date or machine: one of the runs did not happen. It is a warning if they share most of their timings; where only the date differs, they must also be named as one series, as `run-1.json` and `run-2.json` are. Otherwise it is a note: one run was saved twice, summed up, or carried over in part. A baseline is not compared.)",
    .remedy = "Rerun the benchmark instead of copying its result, or remove the duplicate.",
});

/// An identity holds a short hash for each of these, 0 where the receipt does not say. Two identities
/// conflict only where both do, so that a file in another format, which says less, is still the same run.
constexpr std::array<std::string_view, 5> k_facets{"case", "benchmark", "commit", "date", "machine"};
constexpr unsigned k_facet_bits = 12;
constexpr std::uint64_t k_facet_mask = (1U << k_facet_bits) - 1;

std::uint64_t facet(std::size_t index, std::string_view text) {
  return text.empty() ? 0 : (stable_hash(text) % k_facet_mask + 1) << (index * k_facet_bits);
}

std::string_view conflict_between(const SeriesSignature& a, const SeriesSignature& b) {
  // A summary of runs nests their samples deeper, under a date and a commit of its own.
  if (std::ranges::count(a.pointer, '/') != std::ranges::count(b.pointer, '/')) return {};
  for (std::size_t i = 0; i < k_facets.size(); ++i) {
    const std::uint64_t first = a.identity >> (i * k_facet_bits) & k_facet_mask;
    const std::uint64_t second = b.identity >> (i * k_facet_bits) & k_facet_mask;

    if (first != 0 && second != 0 && first != second) return k_facets[i];
  }
  return {};
}

std::uint64_t run_identity(const Receipt& receipt) {
  const RunContext context = context_of(receipt);
  Value name = case_name(receipt, receipt.root());
  if (!name)
    name = Fields(receipt.root()).find([&](Value field) {
      return field.is_string() && receipt.name(field).is(words::k_workload);
    });
  return facet(1, name.text()) | facet(2, context.commit.substr(0, 7)) | facet(3, context.date) |
         facet(4, context.machine);
}

std::string_view case_of(const Receipt& receipt, const Measured& measured) {
  const bool grouped = measured.series != nullptr && measured.series->is_selection;
  for (Value record = grouped ? measured.series->values[0].parent() : measured.at.parent(); record;
       record = record.parent()) {
    if (const Value name = case_name(receipt, record)) return name.text();
    if (receipt.name(record.parent()).is(failure::words::k_results) && record.key_id() != k_no_key)
      return record.key();
  }
  return {};
}

/// Of the first nine digits, so that it survives another unit and another way of printing.
std::uint64_t hash_of_times(std::span<const double> times) {
  std::uint64_t hash = times.size();
  for (const double time : times.first(std::min<std::size_t>(times.size(), 32))) {
    const double digits = time > 1e-200 ? std::round(leading_digits(time, 9) + 1e-3) : 0;
    hash = std::rotl((hash ^ std::bit_cast<std::uint64_t>(digits)) * 0x9e3779b97f4a7c15, 29);
  }
  return hash;
}

/// The stated statistics of a quantity without samples.
std::vector<double> figures_of(const Measured& measured) {
  std::vector<double> figures{measured.mean, measured.median, measured.minimum, measured.maximum,
                              measured.deviation};
  std::erase_if(figures, [](double figure) { return !(figure > 0); });
  return figures;
}

/// Whether no honest second run would give the same figures.
bool cannot_recur(const Measured& measured) {
  if (measured.series != nullptr) return chance_of_repeat(measured) <= k_chance_of_copy / 100;
  // One figure alone may be a whole number of clock ticks, however many digits it has.
  const int digits = informative_digits(measured.centre());
  const std::vector<double> figures = figures_of(measured);
  return digits >= 7 && std::any_of(figures.begin(), figures.end(), [&](double figure) {
           return informative_digits(figure) >= 7 && figure != measured.centre();
         });
}

struct Occurrence {
  std::uint64_t values;
  std::uint32_t receipt;
  std::uint32_t signature;
  auto operator<=>(const Occurrence&) const = default;
};

/// A receipt's worst match with an earlier one.
struct Reuse {
  const Occurrence* own = nullptr;
  const Occurrence* other = nullptr;
  std::string_view conflict;
  std::size_t count = 0;
};

/// Harnesses keep the last result beside the new one, under the same name or in another format.
bool are_kept_together(std::string_view a, std::string_view b) {
  const auto stem = [](std::string_view path) {
    return file_name(path).substr(0, file_name(path).find('.'));
  };
  return stem(a) == stem(b) && parent_path(parent_path(a)) == parent_path(parent_path(b));
}

/// Whether the receipt passes another's run off as its own. A summary quotes its runs under a date of its
/// own, and a partial rerun carries the other rows over.
bool is_passed_off(const std::vector<ReceiptReport>& receipts, const Reuse& reuse) {
  const ReceiptReport& own = receipts[reuse.own->receipt];
  const ReceiptReport& other = receipts[reuse.other->receipt];
  return !reuse.conflict.empty() &&
         2 * reuse.count > std::max(own.signatures.size(), other.signatures.size()) &&
         (reuse.conflict != "date" || without_digits(own.path) == without_digits(other.path));
}

Finding reuse_finding(const std::vector<ReceiptReport>& receipts, const Reuse& reuse) {
  const SeriesSignature& own = receipts[reuse.own->receipt].signatures[reuse.own->signature];
  const ReceiptReport& other = receipts[reuse.other->receipt];
  const std::string place = fmt::format("{}:{}", other.path, other.signatures[reuse.other->signature].line);
  return {.rule = std::string(k_reused.id),
          .severity = is_passed_off(receipts, reuse) ? Severity::warning : Severity::note,
          .message = reuse.conflict.empty()
                         ? fmt::format("these timings are also in {}: the same run, saved twice", place)
                         : fmt::format("these timings are exactly those in {}, which names another {}", place,
                                       reuse.conflict),
          .pointer = own.pointer,
          .line = own.line,
          .column = own.column,
          .end_column = own.column + 1,
          .count = reuse.count,
          .fingerprint = fmt::format(
              "{:016x}", stable_hash(fmt::format("{}\n{}\n{:x}", k_reused.id, own.pointer, own.values)))};
}

}  // namespace

std::vector<SeriesSignature> signatures(const Receipt& receipt, const Measurements& measurements) {
  if (!receipt.settings.enabled(k_reused.id)) return {};

  std::vector<std::pair<std::uint64_t, const Measured*>> hashed;
  for (const Measured& measured : measurements.all()) {
    if (!measured.is_time && !measured.is_repeated) continue;
    hashed.emplace_back(
        measured.series != nullptr ? hash_of_times(measured.samples) : hash_of_times(figures_of(measured)),
        &measured);
  }
  // Keeping the smallest hashes makes two receipts keep the same ones of the series that they share.
  std::make_heap(hashed.begin(), hashed.end(), std::greater());
  const auto is_carried_over = [](const Name& key) { return key.has(words::k_baseline); };
  const double most = receipt.settings[k_most_signatures];
  decltype(hashed) taken;
  for (; !hashed.empty() && static_cast<double>(taken.size() + 1) <= most; hashed.pop_back()) {
    std::pop_heap(hashed.begin(), hashed.end(), std::greater());
    const auto [hash, measured] = hashed.back();
    if (!taken.empty() && taken.back().first == hash) continue;
    if (cannot_recur(*measured) && !under_key(receipt, measured->at, 4, is_carried_over))
      taken.push_back(hashed.back());
  }
  if (taken.empty()) return {};
  std::sort(taken.begin(), taken.end(),
            [](const auto& a, const auto& b) { return a.second->at.offset() < b.second->at.offset(); });
  const std::uint64_t run = run_identity(receipt);
  std::vector<SeriesSignature> kept;
  kept.reserve(taken.size());
  for (const auto& [hash, measured] : taken) {
    const Position position = receipt.document.position(measured->at.offset());
    kept.push_back({hash, run | facet(0, case_of(receipt, *measured)), measured->at.pointer(), position.line,
                    position.column});
  }
  return kept;
}

std::vector<std::pair<std::size_t, Finding>> compare_receipts(const std::vector<ReceiptReport>& receipts) {
  std::vector<Occurrence> all;
  for (std::uint32_t r = 0; r < receipts.size(); ++r) {
    for (std::uint32_t s = 0; s < receipts[r].signatures.size(); ++s)
      all.push_back({receipts[r].signatures[s].values, r, s});
  }
  std::sort(all.begin(), all.end());
  const auto signature = [&](const Occurrence& at) -> const SeriesSignature& {
    return receipts[at.receipt].signatures[at.signature];
  };
  std::vector<Reuse> reuses(receipts.size());
  for (std::size_t first = 0, i = 1; i < all.size(); ++i) {
    if (all[i].values != all[first].values) {
      first = i;
      continue;
    }
    const Occurrence& other =
        conflict_between(signature(all[i]), signature(all[i - 1])).empty() ? all[first] : all[i - 1];
    const std::string_view conflict = conflict_between(signature(all[i]), signature(other));
    if (conflict.empty() && are_kept_together(receipts[all[i].receipt].path, receipts[other.receipt].path))
      continue;
    Reuse& reuse = reuses[all[i].receipt];
    if (!conflict.empty() && reuse.conflict.empty()) reuse = {};
    if (conflict.empty() && !reuse.conflict.empty()) continue;
    if (reuse.own == nullptr || all[i].signature < reuse.own->signature)
      reuse = {&all[i], &other, conflict, reuse.count};
    ++reuse.count;
  }
  std::vector<std::pair<std::size_t, Finding>> findings;
  for (std::size_t r = 0; r < reuses.size(); ++r) {
    if (reuses[r].own != nullptr) findings.emplace_back(r, reuse_finding(receipts, reuses[r]));
  }
  return findings;
}

}  // namespace benchaudit::suspicious
