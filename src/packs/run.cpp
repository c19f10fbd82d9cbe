#include "packs/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "packs/checks.h"
#include "packs/declarations.h"
#include "packs/replay_table.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

const Threshold k_pack_seconds(
    "max_pack_seconds", 3,
    "Processor time of one rule pack on one receipt, plus a third of it for each MB of receipt");
const Threshold k_pack_memory(
    "max_pack_mb", 128, "Memory of one rule pack on one receipt, in MB, plus four times the receipt's size");

const BuiltinRule k_pack_limit({
    .id = "input/pack-limit",
    .severity = Severity::error,
    .effect = Verdict::unreadable,
    .summary = "A rule pack ran past its limit on time or memory",
    .explanation = "Packs are untrusted, so each run on a receipt is capped. The pack was stopped, as `while "
                   "true do end` would "
                   "be, and its remaining checks were not made. The other rules and the other receipts were "
                   "still audited.",
    .remedy = "Join rows with `where` or `find` in place of nested loops, or raise `max_pack_seconds` or "
              "`max_pack_mb`.",
});

struct PackJob {
  const Pack& pack;
  Receipt& receipt;
  int line = 1;
  std::vector<replay::BoundClaim> replays;
  std::exception_ptr thrown;
};

int run_protected(lua_State* lua) {
  PackJob& job = *static_cast<PackJob*>(lua_touserdata(lua, 1));
  // Lua's own catch-all would swallow the cause of a C++ exception.
  try {
    Session session(Sandbox::of(lua), job.pack, job.receipt, job.line);
    if (!session.load_functions()) return 0;
    declare_facts(session);
    run_checks(session);
    job.replays = bind_replays(session);
  } catch (const std::exception&) {
    job.thrown = std::current_exception();
  }
  return 0;
}

Budget budget_for(const Receipt& receipt) {
  const auto size = static_cast<double>(receipt.document.text().size());
  return {receipt.settings[k_pack_seconds] * (1 + size / 3e6),
          static_cast<std::size_t>(std::clamp(receipt.settings[k_pack_memory] * 1e6 + 4 * size, 0.0, 1e15))};
}

/// A harness may write NaN or an infinity by design, as for the interval of a single sample. Where the pack
/// has accounted for each one, they are only worth a note.
void excuse_non_finite(Ledger& ledger) {
  const auto accounted = [&](Value value) { return ledger.has_claim(value); };
  for (Ledger::Entry& entry : ledger.findings()) {
    if (entry.rule->id == "input/non-finite" && accounted(entry.at) &&
        std::all_of(entry.detail.related.begin(), entry.detail.related.end(), accounted))
      entry.detail.severity = Severity::note;
  }
}

void report_limit(const PackJob& job, Sandbox::Exceeded exceeded, const Budget& budget) {
  const std::string limit = exceeded == Sandbox::Exceeded::time
                                ? fmt::format("{:.3g} s (`{}`)", budget.seconds, k_pack_seconds.name)
                                : fmt::format("{} MB (`{}`)", budget.bytes / 1000000, k_pack_memory.name);
  job.receipt.ledger.report(k_pack_limit, job.receipt.root(),
                            {.message = fmt::format("{}:{}: the pack was stopped at its limit of {}",
                                                    job.pack.file, job.line, limit)});
}

}  // namespace

void run_pack(const Pack& pack, Receipt& receipt) {
  receipt.facts.packs.push_back(pack.name);
  // Taken out while in use: a thread that waits for a digest may be handed another receipt meanwhile.
  thread_local std::unique_ptr<Sandbox> idle;
  std::unique_ptr<Sandbox> sandbox = idle ? std::move(idle) : std::make_unique<Sandbox>();
  lua_State* lua = sandbox->lua();
  const Budget budget = budget_for(receipt);
  PackJob job{pack, receipt};
  sandbox->start(budget);
  lua_pushcfunction(lua, run_protected);
  lua_pushlightuserdata(lua, &job);
  const int status = lua_pcall(lua, 1, 0, 0);
  if (job.thrown) std::rethrow_exception(job.thrown);
  if (status == LUA_ERRMEM) sandbox->note_out_of_memory();
  if (sandbox->exceeded() != Sandbox::Exceeded::nothing)
    return report_limit(job, sandbox->exceeded(), budget);
  if (status != LUA_OK)
    throw Error(place_error(pack, lua_isstring(lua, -1) != 0 ? lua_tostring(lua, -1) : "", job.line));
  if (!sandbox->is_worn()) idle = std::move(sandbox);
  receipt.facts.covered_families.insert(receipt.facts.covered_families.end(), pack.covers.begin(),
                                        pack.covers.end());
  if (pack.builtin && receipt.covered("stats")) excuse_non_finite(receipt.ledger);
  if (!job.replays.empty()) replay::confirm(receipt, job.replays);
}

}  // namespace benchaudit::packs
