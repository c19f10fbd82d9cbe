#include "benchaudit/audit.h"
#include "benchaudit/render.h"
#include "git/patch.h"
#include "report/baseline_file.h"
#include "source/archive.h"
#include "targets.h"
#include "util/path.h"

namespace benchaudit::fuzz {
namespace {

void read_members(const Source& archive, const std::string& folder, int depth) {
  const auto entries = archive.list(folder);
  if (!entries || depth == 0) return;
  for (const Entry& entry : *entries) {
    const std::string path = join_path(folder, entry.name);
    if (entry.type == Entry::Type::folder) {
      read_members(archive, path, depth - 1);
    } else if (const auto bytes = archive.read(path, 1 << 16)) {
      require(bytes->size() <= 1 << 16, "a read keeps to its limit");
      require(resolve_path("", path).has_value(), "no member outside the root is read");
    }
  }
}

}  // namespace

void stored_target(std::string_view input) {
  refuses([&] {
    const Report report = merge({parse_report(std::string(input))});
    for (std::size_t format = 0; format < k_format_names.size(); ++format)
      render(report, {.format = static_cast<Format>(format)});
  });
  refuses([&] { report::parse_baseline(input, "baseline.json"); });
  if (input.starts_with("diff ")) static_cast<void>(git::Patch::parse(input));
  for (const char* name : {"a.tar", "a.zip"}) {
    const auto archive = open_archive(memory_source({{name, std::string(input)}}), name,
                                      {.members = 100, .unpacked_bytes = 1 << 20});
    if (archive) read_members(**archive, "", 8);
  }
}

}  // namespace benchaudit::fuzz
