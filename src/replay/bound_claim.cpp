#include "replay/bound_claim.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <unordered_map>

#include "kernels/hardware.h"
#include "replay/allowance.h"
#include "replay/back_ends.h"
#include "replay/budget.h"
#include "replay/formula_run.h"
#include "replay/rules.h"
#include "replay/solver.h"
#include "util/text.h"

namespace benchaudit::replay {
namespace {

using Outcome = Judgement::Kind;

/// What has become of one claim.
struct Case {
  const BoundClaim* bound;
  Judgement judgement{Outcome::inconclusive};
  const Rule* note = &k_unconfirmed;  ///< Reports it if it stays inconclusive.
  std::string miss;
  Scalar computed;
  double doubt = 0;

  void give_up(const Failure& why) {
    judgement.reason = why.message;
    if (why.kind == Failure::Kind::over_limit) note = &k_over_budget;
  }
};

kernels::Precision precision_of(const BoundClaim& bound) {
  const auto precision = kernels::parse_precision(bound.precision.empty() ? "fp64" : bound.precision);
  kernels::require(precision.has_value(), "the precision must be fp64, fp32, fp16, bf16 or exact");
  return *precision;
}

void require_one_number(const BoundClaim& bound, const kernels::Shape& shape) {
  kernels::require(bound.statistic.empty() ? kernels::element_count(shape) == 1
                                           : kernels::parse_reduction(bound.statistic).has_value(),
                   "the statistic must be sum, norm, max_abs or first");
}

/// The distinct problems of a receipt's claims, each with the claims that wait for it.
class Problems {
 public:
  explicit Problems(const Settings& settings) : budget_(settings) {}

  /// Throws `Error` if the claim does not describe one number of a valid problem.
  void add(Case& item) {
    const BoundClaim& bound = *item.bound;
    const Result<std::size_t> task = bound.formula.empty() ? add_kernel(item) : add_formula(item);
    task ? users_[*task].push_back(&item) : item.give_up(task.error());
  }

  bool empty() const { return tasks_.empty(); }

  void solve(FunctionRef<void(Case&, const kernels::Outputs&)> use) {
    solve_all(tasks_, budget_.bytes(), [&](std::size_t task, const Solution& solution) {
      for (Case* item : users_[task]) solution ? use(*item, **solution) : item->give_up(solution.error());
    });
  }

 private:
  Result<std::size_t> admit(Task task) {
    if (const auto known = by_key_.find(task.key); known != by_key_.end()) return known->second;
    return budget_.charge(task.key, task.cost).map([&] {
      by_key_[task.key] = tasks_.size();
      tasks_.push_back(std::move(task));
      users_.emplace_back();
      return tasks_.size() - 1;
    });
  }

  Result<std::size_t> add_kernel(Case& item) {
    const BoundClaim& bound = *item.bound;
    const kernels::Problem problem(bound.kernel, bound.parameters, precision_of(bound));
    require_one_number(bound, problem.output(bound.output).shape);
    item.doubt = problem.kernel().doubt;
    return admit({problem.key(), problem.cost(), [problem] { return problem.solve(problem.inputs()); }});
  }

  Result<std::size_t> add_formula(Case& item) {
    const BoundClaim& bound = *item.bound;
    const tensor::Formula formula{.text = bound.formula,
                                  .parameters = bound.parameters,
                                  .flags = bound.flags,
                                  .outputs = {bound.output},
                                  .precision = precision_of(bound),
                                  .with_tolerances = !bound.absolute && !bound.relative};
    const auto [written, is_new] = programs_.try_emplace(formula.key());
    if (is_new) written->second = write_program(formula, budget_);
    if (!written->second) return tl::unexpected(written->second.error());
    const ProgramPtr program = *written->second;
    require_one_number(bound, program->shape_of(0));
    item.doubt = doubt_of(*program);
    return admit({written->first, cost_of(*program),
                  [program] { return run_with_totals(*program, {}, tensor::cpu()); }});
  }

  Budget budget_;
  std::vector<Task> tasks_;
  std::vector<std::vector<Case*>> users_;
  std::unordered_map<std::string, std::size_t> by_key_;
  std::unordered_map<std::string, Result<ProgramPtr>> programs_;
};

void compare_case(Case& item, const kernels::Outputs& outputs) {
  const BoundClaim& bound = *item.bound;
  const kernels::Output& output = outputs.at(bound.output);
  const auto reduction = kernels::parse_reduction(bound.statistic);
  const double reference = output.totals[reduction.value_or(kernels::Reduction::first)];
  const double own =
      output.tolerance.size() > 0
          ? carried_to(output, precision_of(bound), reduction.value_or(kernels::Reduction::first))
          : warranted(output, precision_of(bound), reduction).at(reference);
  const double computed = bound.scale * reference;
  const double allowed = bound.absolute || bound.relative
                             ? Allowance{bound.absolute.value_or(0), bound.relative.value_or(0)}.at(computed)
                             : std::abs(bound.scale) * own;
  const Match match{bound.claim.number(), half_unit(bound.claim), computed, allowed, item.doubt};
  item.judgement = judge(match);
  item.computed = computed;
  if (bound.plausibility_only && item.judgement.kind == Outcome::agrees) {
    item.judgement = {Outcome::inconclusive,
                      "plausibility only: the value lies in a band too wide to confirm it"};
  } else if (bound.plausibility_only && item.judgement.kind == Outcome::differs) {
    item.judgement = {Outcome::doubtful, "it is outside the plausible band"};
  }
  if (item.judgement.kind != Outcome::differs && item.judgement.kind != Outcome::doubtful) return;
  std::string what = describe_quantity(bound.output, reduction);
  if (bound.scale != 1) what = fmt::format("{} times {}", show_number(bound.scale), what);
  item.miss =
      describe_miss(what, bound.formula.empty() ? "the kernel " + bound.kernel : "the pack's formula", match);
}

void compute_cases(Receipt& receipt, std::vector<Case>& cases) {
  Problems problems(receipt.settings);
  for (Case& item : cases) {
    try {
      if (item.judgement.reason.empty()) problems.add(item);
    } catch (const Error& cause) {
      item.give_up({cause.what()});
    }
  }
  problems.solve([](Case& item, const kernels::Outputs& outputs) { compare_case(item, outputs); });
  if (!problems.empty()) note_hardware(receipt, kernels::describe_hardware());
}

/// This needs no kernel, so it also holds for results that are too noisy to recompute.
void check_stored(Case& item) {
  const BoundClaim& bound = *item.bound;
  const auto precision = kernels::parse_precision(bound.precision);
  if (!bound.stored || !precision || !bound.claim.is_number() || item.judgement.kind == Outcome::differs)
    return;
  const double stated = bound.claim.number();
  const double nearest = bound.scale * kernels::rounded(stated / bound.scale, *precision);
  if (!std::isfinite(nearest) ||
      std::abs(nearest - stated) <= half_unit(bound.claim) + 1e-6 * std::abs(stated))
    return;
  item.judgement = {Outcome::differs};
  item.computed = nearest;
  item.miss = fmt::format("{} is not {}a {} number; the nearest is {}", show(bound.claim),
                          bound.scale != 1 ? show_number(bound.scale) + " times " : "", bound.precision,
                          show_number(nearest));
}

Detail detail_of(const Case& item) {
  Detail detail{item.miss, scalar_of(item.bound->claim), item.computed, item.bound->related};
  detail.cause = item.miss;
  if (item.judgement.kind == Outcome::doubtful) {
    detail.message += "; " + item.judgement.reason;
    detail.severity = Severity::warning;
  }
  return detail;
}

void report_misfit(Receipt& receipt, const std::string& group, const std::vector<const Case*>& misses) {
  const std::string reason =
      fmt::format("no value confirms the constants that the pack assumes for {}", clip(group, 80));
  Detail detail = detail_of(*misses.front());
  detail.message = fmt::format("the workload does not fit: {}; {}", reason, detail.message);
  detail.count = misses.size();
  for (const Case* miss : misses) {
    receipt.ledger.unverifiable(k_value, miss->bound->claim, reason);
    if (miss != misses.front()) detail.related.push_back(miss->bound->claim);
  }
  receipt.ledger.report(k_workload_misfit, misses.front()->bound->claim, std::move(detail));
}

void enter_cases(Receipt& receipt, const std::vector<Case>& cases) {
  std::set<std::string_view> confirmed{""};
  for (const Case& item : cases) {
    if (item.judgement.kind == Outcome::agrees) confirmed.insert(item.bound->group);
  }
  std::map<std::string, std::vector<const Case*>> misfits;
  for (const Case& item : cases) {
    const Value claim = item.bound->claim;
    const std::string& reason = item.judgement.reason;
    if (item.judgement.kind == Outcome::agrees) {
      receipt.ledger.verified(k_value, claim);
    } else if (item.judgement.kind == Outcome::inconclusive) {
      receipt.ledger.unverifiable(k_value, claim, reason);
      if (receipt.settings.replay)
        receipt.ledger.report(*item.note, claim, {.message = reason, .cause = reason});
    } else if (confirmed.contains(item.bound->group)) {
      receipt.ledger.refuted(k_value, claim, detail_of(item));
    } else {
      misfits[item.bound->group].push_back(&item);
    }
  }
  for (const auto& [group, misses] : misfits) report_misfit(receipt, group, misses);
}

}  // namespace

void confirm(Receipt& receipt, const std::vector<BoundClaim>& claims) {
  if (claims.empty()) return;
  const bool wanted = replay_wanted(receipt.settings);
  std::vector<Case> cases;
  cases.reserve(claims.size());
  for (const BoundClaim& bound : claims) {
    std::string reason = bound.unverifiable;
    if (reason.empty() && !bound.claim.is_number()) reason = "the recorded result is not a number";
    if (reason.empty() && !wanted) reason = k_switched_off;
    cases.push_back({&bound, {Outcome::inconclusive, std::move(reason)}});
  }
  if (wanted) {
    compute_cases(receipt, cases);
    for (Case& item : cases) check_stored(item);
  }
  enter_cases(receipt, cases);
  compare_back_ends(receipt, claims, [&](const BoundClaim& bound) {
    return cases[&bound - claims.data()].judgement.kind != Outcome::inconclusive;
  });
}

}  // namespace benchaudit::replay
