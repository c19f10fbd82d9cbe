#include <optional>

#include "engine/auditor.h"
#include "engine/settings_file.h"
#include "packs/selector.h"
#include "read/read.h"
#include "targets.h"
#include "targets/bounded_settings.h"

namespace benchaudit::fuzz {
namespace {

constexpr std::string_view k_pack_subject =
    R"({"total": 7.5, "log": "a.txt", "ok": true, "none": null, "rows": [
  {"name": "a", "n": 2, "samples": [1.5, 2.5], "median_s": 2.0}, {"name": "b", "n": 1, "samples": [], "median_s": NaN}]})";

}  // namespace

void config_target(std::string_view input) {
  if (const auto selector = packs::parse_selector(input)) {
    const read::Reading subject = read::read_document(std::string(k_pack_subject), "a.json");
    const Value root = subject.document->root();
    require(packs::select(*selector, root).empty() == !packs::select_first(*selector, root),
            "both ways to select agree");
  }
  refuses([&] { engine::parse_settings(input, "benchaudit.toml"); });

  Settings settings = bounded_settings();
  settings.builtin_packs = false;
  settings.replay = false;
  std::optional<engine::Auditor> auditor;
  if (refuses([&] {
        auditor.emplace(settings, std::vector<packs::PackFile>{{"pack.toml", std::string(input)}});
      }) ||
      !auditor)
    return;
  const SourcePtr source = memory_source({{"a.json", std::string(k_pack_subject)}, {"a.txt", "t\n1\n"}});
  const engine::Outcome outcome = auditor->audit({source, "a.json", true});
  require(outcome.report && finished(*outcome.report), "a pack cannot make a rule throw");
}

}  // namespace benchaudit::fuzz
