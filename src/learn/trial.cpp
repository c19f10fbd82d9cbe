#include "learn/trial.h"

#include <algorithm>
#include <unordered_map>

#include "claims/limits.h"
#include "util/text.h"

namespace benchaudit::learn {
namespace {

struct Outcome {
  bool failed = false;
  std::size_t verified = 0;
  std::size_t receipts = 0;  ///< Of its own shape, in which it verified something.
};

void run_on(const Trusted& trusted, const packs::PackSet& pack, const std::vector<Attempt>& attempts,
            std::vector<Outcome>& outcomes) {
  const engine::Target& target = trusted.target;
  auto bytes = read_within_limit(*target.source, target.path, *trusted.settings);
  if (!bytes) throw Error(target.source->display(target.path) + ": " + bytes.error().message);
  const read::Reading reading =
      read::read_document(std::move(*bytes), target.path, reading_limits(*trusted.settings));
  Receipt receipt(*reading.document, *target.source, target.path, *trusted.settings);
  pack.run(receipt);
  const auto attempt_of = [](const Rule* rule) -> std::optional<std::size_t> {
    const std::size_t at = rule->id.find(k_trial_name);
    const auto number =
        at != std::string_view::npos ? parse_number(rule->id.substr(at + k_trial_name.size())) : std::nullopt;
    return number ? std::optional(static_cast<std::size_t>(*number)) : std::nullopt;
  };
  for (const Ledger::Entry& finding : receipt.ledger.findings()) {
    if (const auto attempt = attempt_of(finding.rule)) outcomes[*attempt].failed = true;
    if (finding.rule->id == "input/pack-limit")
      throw Error(target.source->display(target.path) + ": " + finding.detail.message);
  }
  std::vector<std::size_t> verified(attempts.size());
  for (const Ledger::Claim& claim : receipt.ledger.claims()) {
    const std::optional<std::size_t> attempt = attempt_of(claim.rule);
    if (attempt && claim.status == ClaimStatus::verified) ++verified[*attempt];
    if (attempt && claim.status != ClaimStatus::verified) outcomes[*attempt].failed = true;
  }
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    if (attempts[i].shape != trusted.shape || verified[i] == 0) continue;
    outcomes[i].verified += verified[i];
    ++outcomes[i].receipts;
  }
}

class Trial {
 public:
  Trial(std::vector<Shape>& shapes, const std::vector<Trusted>& receipts)
      : shapes_(shapes), receipts_(receipts) {}

  /// Keeps the attempts that hold. Returns the others, unless their field has got a check by now.
  std::vector<Attempt> run(std::vector<Attempt> attempts) {
    if (attempts.empty()) return attempts;
    const packs::PackSet pack(false, {{"the learnt pack", trial_pack_text(shapes_, attempts)}});
    std::vector<Outcome> outcomes(attempts.size());
    for (const Trusted& trusted : receipts_) run_on(trusted, pack, attempts, outcomes);
    std::vector<Attempt> failed;
    for (std::size_t i = 0; i < attempts.size(); ++i) {
      Check& check = attempts[i].check;
      Shape& shape = shapes_[attempts[i].shape];
      if (outcomes[i].failed || (check.makes_claims() && outcomes[i].receipts < shape.members.size())) {
        failed.push_back(std::move(attempts[i]));
      } else if (taken_.insert(slot(attempts[i])).second) {
        if (check.makes_claims()) check.support = outcomes[i].verified;
        shape.checks.push_back(std::move(check));
      }
    }
    std::erase_if(failed, [&](const Attempt& attempt) { return taken_.contains(slot(attempt)); });
    return failed;
  }

 private:
  /// A field gets one formula. Its bounds, and the length of a list, are further checks.
  static std::tuple<std::size_t, std::string, std::string> slot(const Attempt& attempt) {
    const Check& check = attempt.check;
    const std::string place = check.each + (check.field.starts_with('[') ? "" : ".") + check.field;
    return {attempt.shape, place, check.tests.empty() ? "" : check.tests.front().first};
  }

  std::vector<Shape>& shapes_;
  const std::vector<Trusted>& receipts_;
  std::set<std::tuple<std::size_t, std::string, std::string>> taken_;
};

/// A least length is a habit only if several lists have it, and no like list has another.
bool is_habitual_length(const Shape& shape, const Check& check, std::size_t seen) {
  const auto rival = [&](const auto& entry) {
    const Check& other = entry.first;
    return other.topic == check.topic && other.each == check.each && other.field == check.field &&
           other.tests != check.tests;
  };
  return seen >= std::max<std::size_t>(2, shape.members.size()) &&
         std::ranges::none_of(shape.proposals.entries, rival);
}

std::vector<Attempt> first_attempts(const std::vector<Shape>& shapes) {
  std::vector<Attempt> attempts;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    for (Check& check : shapes[i].outline.required_fields()) attempts.push_back({i, std::move(check)});
    for (const auto& [check, entry] : shapes[i].proposals.entries) {
      if (check.makes_claims() || is_habitual_length(shapes[i], check, entry.seen))
        attempts.push_back({i, check});
    }
  }
  return attempts;
}

/// Each check once more for each single key of the maps that its wildcards stand for.
std::vector<Attempt> narrowed(const std::vector<Shape>& shapes, const std::vector<Attempt>& failed) {
  std::vector<Attempt> attempts;
  for (const Attempt& attempt : failed) {
    const auto& entries = shapes[attempt.shape].proposals.entries;
    const auto proposal = entries.find(attempt.check);
    if (proposal == entries.end() || !attempt.check.makes_claims()) continue;
    for (const std::string& each : proposal->second.narrower) {
      Check& check = attempts.emplace_back(attempt).check;
      check.each = each;
      check.optional = false;
    }
  }
  return attempts;
}

}  // namespace

void choose_checks(std::vector<Shape>& shapes, const std::vector<Trusted>& receipts) {
  Trial trial(shapes, receipts);
  std::vector<Attempt> failed = trial.run(first_attempts(shapes));
  std::erase_if(failed,
                [](const Attempt& a) { return !a.check.makes_claims() && a.check.topic != Topic::required; });
  for (Attempt& attempt : failed) attempt.check.optional = true;
  trial.run(narrowed(shapes, trial.run(std::move(failed))));
  for (Shape& shape : shapes) {
    std::ranges::stable_sort(shape.checks, [](const Check& a, const Check& b) {
      return a.topic != b.topic ? a.topic < b.topic : a.topic != Topic::required && a.each < b.each;
    });
  }
}

}  // namespace benchaudit::learn
