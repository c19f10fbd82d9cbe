#include "checks/manifest/absent.h"

#include <fmt/format.h>

#include <algorithm>

#include "checks/manifest/names.h"
#include "checks/manifest/ownership.h"
#include "checks/manifest/rules.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::manifest {

const BuiltinRule k_missing({
    .id = "manifest/missing",
    .effect = Verdict::incomplete,
    .summary = "A file that has a digest is not here",
    .explanation =
        R"(A file missing from a bag, a seal, or a checksum list whose other files are there is an error, unless the list is about a folder elsewhere. In a receipt, raw samples, logs or project code that are pinned but gone are one warning. Models, data sets, tools and build products were never meant to be kept, so they are one note. So are raw files that git has never held, unless half of the files listed with them are here, or the audit is under `--changed`. Either way the digests are unverifiable.)",
    .remedy = "Put the file where the manifest says, or audit with `--root` at the folder that its paths "
              "start from.",
});

Absences::Absences(Receipt& receipt, Origin origin, bool is_changed)
    : receipt_(receipt), origin_(origin), is_changed_(is_changed) {
  // The list of a model's folder is kept with its small files, and the weights are published elsewhere.
  const auto is_kept_elsewhere = [&](const Pin& pin) {
    return pin.committed == Pin::Committed::never && is_external(receipt, pin);
  };
  const std::vector<Pin>& pins = receipt.facts.pins;
  is_excerpt_ =
      origin == Origin::list && 2 * std::ranges::count_if(pins, is_kept_elsewhere) > std::ssize(pins);
  for (const Pin& pin : pins) {
    others_are_here_ = others_are_here_ || !pin.actual.empty();
    absent_balance_[section_of(pin).id()] += pin.state == Pin::State::absent ? 1 : -1;
    if (origin != Origin::receipt || !pin.is_artifact || kept_sections_.contains(section_of(pin).id()))
      continue;
    if (pin.state == Pin::State::matches || (is_called_output(receipt, pin) && !is_external(receipt, pin)))
      kept_sections_.insert(section_of(pin).id());
  }
}

bool Absences::must_be_here(const Pin& pin) const {
  if (origin_ != Origin::list) return is_strict(origin_);
  const bool is_elsewhere = pin.is_of_another_tree || is_excerpt_;
  return others_are_here_ && !is_rooted_elsewhere(pin.written) &&
         (!is_elsewhere || pin.committed == Pin::Committed::once);
}

bool Absences::is_own_source(const Pin& pin) const {
  const std::string_view top = std::string_view(pin.path).substr(0, pin.path.find('/'));
  return !pin.is_artifact && is_code(pin.path) && top != pin.path && !is_rooted_elsewhere(pin.written) &&
         !is_external(receipt_, pin) && FirstPartFilter(receipt_.source, "").admits(top);
}

bool Absences::is_lost_evidence(const Pin& pin) const {
  if (pin.committed == Pin::Committed::once) return true;
  if (is_excerpt_ && !is_called_output(receipt_, pin)) return false;
  // A name without an extension is that of the program that ran, or of a value that it computed.
  if (is_external(receipt_, pin) || extension(pin.written).empty()) return false;
  if (is_own_source(pin)) return true;
  const Value section = section_of(pin);
  // Many projects keep their raw files out of git. A gap among files that are kept is an oversight.
  if (pin.committed == Pin::Committed::never && !is_changed_ && absent_balance_.at(section.id()) > 0)
    return false;
  if (origin_ != Origin::receipt || is_called_output(receipt_, pin)) return true;
  // Pairs of keys at the top share no purpose, as the entries of a map or a list do.
  return pin.is_artifact && !is_rooted_elsewhere(pin.written) && kept_sections_.contains(section.id()) &&
         (section.is_array() || pin.claim.key() == pin.written);
}

void Absences::add(const Pin& pin) {
  (must_be_here(pin) ? required_ : is_lost_evidence(pin) ? lost_ : never_kept_).push_back(&pin);
}

void Absences::report() {
  report(required_, Severity::error);
  report(lost_, Severity::warning);
  report(never_kept_, Severity::note);
}

void Absences::report(const std::vector<const Pin*>& pins, Severity severity) {
  if (pins.empty()) return;
  std::vector<std::string_view> names;
  names.reserve(pins.size());
  for (const Pin* pin : pins) names.push_back(pin->written);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  const std::string subject = fmt::format("{} {}", some_of(names), names.size() == 1 ? "is" : "are");
  if (severity == Severity::error) {
    for (const Pin* pin : pins)
      receipt_.ledger.refuted(k_missing, pin->claim,
                              {.message = subject + " listed but missing", .cause = "missing"});
    return;
  }
  Detail detail{
      .message = fmt::format("{} not here, so {} unverifiable", subject,
                             pins.size() == 1 ? "the digest is" : fmt::format("{} digests are", pins.size())),
      .severity = severity,
      .count = pins.size()};
  for (const Pin* pin : pins) {
    receipt_.ledger.unverifiable(k_digest, pin->claim, "the file is not here");
    if (pin->claim != pins.front()->claim) detail.related.push_back(pin->claim);
  }
  receipt_.ledger.report(k_missing, pins.front()->claim, std::move(detail));
}

}  // namespace benchaudit::manifest
