#include "engine/auditor.h"

#include <algorithm>
#include <new>

#include "checks/count/count.h"
#include "checks/derived/derived.h"
#include "checks/failure/failure.h"
#include "checks/input/input.h"
#include "checks/limitation/limitation.h"
#include "checks/manifest/manifest.h"
#include "checks/pattern/pattern.h"
#include "checks/provenance/provenance.h"
#include "checks/provenance/stale.h"
#include "checks/stats/stats.h"
#include "checks/suspicious/suspicious.h"
#include "claims/limits.h"
#include "engine/file_faults.h"
#include "engine/pages.h"
#include "engine/verdict.h"
#include "read/checksum_list.h"
#include "read/stored.h"
#include "replay/replay.h"
#include "report/escape.h"
#include "report/own_output.h"
#include "util/log.h"

namespace benchaudit::engine {
namespace {

/// Names go first, so that values are searched only for what those leave open.
void check_relations(Receipt& receipt) {
  receipt.facts.relations = std::make_shared<relations::Search>(receipt);
  relations::Search& search = *receipt.facts.relations;
  for (const auto propose : {stats::propose, count::propose, derived::propose, pattern::propose})
    propose(search);
  search.conclude(pattern::find_rival);
  stats::review(search);
  count::check_grids(search);
  derived::review(search);
}

/// Each stage may use the facts of those before it.
void run_checks(Receipt& receipt, const packs::PackSet& packs, const Target& target,
                std::vector<SeriesSignature>& signatures) {
  const auto stage = [&](std::string_view name, const auto& run) {
    try {
      run(receipt);
    } catch (const std::exception& cause) {
      report_crash(receipt, name, cause);
    }
  };
  stage("pack", [&](Receipt& r) { packs.run(r); });
  // A checksum list holds no measurements, and may be very long.
  const bool measures = receipt.document.format() != read::k_checksums_format;
  if (measures) {
    stage("failure", &failure::check);
    stage("relations", &check_relations);
    stage("replay", &replay::check);
  }
  stage("manifest", &manifest::find_pins);
  stage("provenance", &provenance::check);
  stage("manifest", [&](Receipt& r) { manifest::judge_pins(r, target.merge_base != nullptr); });
  if (target.merge_base)
    stage("provenance", [&](Receipt& r) { provenance::warn_of_stale_sources(r, *target.merge_base); });
  if (!receipt.settings.public_key_pem.empty()) stage("manifest", &manifest::require_seal);
  if (!measures) return;
  stage("suspicious", [&](Receipt& r) { signatures = suspicious::check(r); });
  stage("limitation", &limitation::check);
}

/// The file's bytes, or nothing if its start shows that it is no receipt. A small file is opened only once.
Result<std::optional<std::string>> read_candidate(const Target& target, const Settings& settings) {
  if (!target.named) {
    std::string head;
    bool whole = true;
    const auto streamed = target.source->stream(target.path, [&](std::string_view piece) {
      head += piece;
      whole = head.size() < read::k_head_bytes;
      return whole;
    });
    // Shards must see the same files, even while they write their reports among them.
    if (report::is_own_output(head)) return std::nullopt;
    // A file that cannot be opened is judged by its name alone.
    if (!read::worth_reading(std::string_view(head).substr(0, read::k_head_bytes), target.path))
      return std::nullopt;
    if (!streamed) return tl::unexpected(streamed.error());
    if (whole && head.size() <= reading_limits(settings).unpacked_bytes) return head;
  }
  return read_within_limit(*target.source, target.path, settings);
}

}  // namespace

Auditor::Auditor(Settings settings, const std::vector<packs::PackFile>& user_packs)
    : settings_(std::move(settings)), packs_(settings_.builtin_packs, user_packs) {}

Outcome Auditor::audit(const Target& target, const std::function<void(Receipt&)>& inspect) const {
  const bool is_deleted = target.context && target.context->is_deleted;
  const auto refuse = [&](const Failure& why) {
    return is_deleted ? Outcome() : Outcome{unopened(*target.source, target.path, why, settings_)};
  };
  try {
    if (auto page = audit_page(target, settings_)) return {std::move(page)};
    auto bytes = read_candidate(target, settings_);
    if (!bytes) return refuse(bytes.error());
    if (!*bytes) return {};
    const read::Reading reading =
        read::read_stored(*target.source, std::move(**bytes), target.path, reading_limits(settings_));
    Receipt receipt(*reading.document, *target.source, target.path, settings_);
    const bool readable = static_cast<bool>(receipt.root());
    if (!target.named && !input::is_receipt(receipt) &&
        !(readable && !input::is_test_fixture(receipt) && packs_.recognises(receipt.document))) {
      log_debug("skipped, as it is no receipt: " + report::printable(target.source->display(target.path)));
      return {.skipped = !is_deleted};
    }
    input::check(receipt, reading.remarks);
    std::vector<SeriesSignature> signatures;
    if (readable) run_checks(receipt, packs_, target, signatures);
    auto change = is_deleted ? change::check_deletion(receipt) : compare_with_base(receipt, target);
    if (is_deleted && !change) return {};
    Outcome outcome{.report = conclude(receipt), .replay_hardware = receipt.facts.replay_hardware};
    outcome.report->change = std::move(change);
    if (is_deleted) return outcome;
    outcome.report->signatures = std::move(signatures);
    if (inspect) inspect(receipt);
    return outcome;
  } catch (const std::bad_alloc&) {
    return refuse({"there is not enough memory to hold it", Failure::Kind::over_limit});
  } catch (const std::exception& cause) {
    return refuse({cause.what()});
  }
}

std::optional<ReceiptChange> Auditor::compare_with_base(Receipt& receipt, const Target& target) const {
  if (!target.merge_base || !receipt.root()) return std::nullopt;
  const change::Context context = target.context ? *target.context : change::Context();
  const change::Ancestor ancestor = change::find_ancestor(receipt, *target.merge_base, context);
  std::optional<ReceiptChange> result;
  bool is_compared = false;
  const auto compare = [&](Receipt* before) {
    is_compared = true;
    try {
      result = change::compare(receipt, before, ancestor, context);
    } catch (const std::exception& cause) {
      report_crash(receipt, "change", cause);
    }
  };
  if (!ancestor.path.empty())
    audit({target.merge_base, ancestor.path, true}, [&](Receipt& before) { compare(&before); });
  if (!is_compared) compare(nullptr);
  return result;
}

std::vector<const Rule*> Auditor::rules() const {
  std::vector<const Rule*> all = packs_.rules();
  all.insert(all.begin(), builtin_rules().begin(), builtin_rules().end());
  std::stable_sort(all.begin(), all.end(), [](const Rule* a, const Rule* b) { return a->id < b->id; });
  all.erase(std::unique(all.begin(), all.end(), [](const Rule* a, const Rule* b) { return a->id == b->id; }),
            all.end());
  return all;
}

}  // namespace benchaudit::engine
