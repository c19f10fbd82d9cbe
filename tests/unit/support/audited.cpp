#include "support/audited.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "engine/auditor.h"

namespace benchaudit::testing {
namespace {

std::string lines(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& f : findings)
    text += fmt::format("{} {} {}: {}\n", to_string(f.severity), f.rule, f.pointer, f.message);
  return text;
}

}  // namespace

std::vector<Finding> Audited::found(std::string_view selector, Severity least) const {
  std::vector<Finding> chosen = findings;
  std::erase_if(chosen, [&](const Finding& f) { return !selects(selector, f.rule) || f.severity < least; });
  return chosen;
}

bool Audited::flags(std::string_view selector, std::string_view pointer, Severity severity) const {
  return std::any_of(findings.begin(), findings.end(), [&](const Finding& f) {
    return selects(selector, f.rule) && f.severity == severity &&
           (f.pointer == pointer ||
            std::find(f.related.begin(), f.related.end(), pointer) != f.related.end());
  });
}

std::string Audited::status(std::string_view selector, std::string_view pointer) const {
  for (const ClaimStatus status : {ClaimStatus::refuted, ClaimStatus::unverifiable, ClaimStatus::verified}) {
    for (const Check& check : checks) {
      if (check.status == status && check.pointer == pointer && selects(selector, check.rule))
        return std::string(to_string(status));
    }
  }
  return "none";
}

std::string Audited::alarms(std::string_view selector) const {
  return lines(found(selector, Severity::warning));
}

std::string Audited::errors() const {
  std::vector<Finding> chosen = findings;
  std::erase_if(chosen, [](const Finding& f) { return f.severity != Severity::error; });
  return lines(chosen);
}

Audited audited(std::string text, Scene scene) {
  scene.files.emplace_back(scene.path, std::move(text));
  scene.settings.keep_claims = true;
  std::vector<packs::PackFile> packs;
  if (!scene.pack.empty()) packs.push_back({"pack.toml", scene.pack});
  const engine::Auditor auditor(scene.settings, packs);
  return {*auditor.audit({memory_source(std::move(scene.files)), scene.path, true}).report};
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t at = text.find(from);
  if (at == std::string::npos) throw std::logic_error(fmt::format("`{}` is not in the text", from));
  return text.replace(at, from.size(), to);
}

}  // namespace benchaudit::testing
