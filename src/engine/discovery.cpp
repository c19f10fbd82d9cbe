// Walks what the user named, for the files to audit.
#include <algorithm>
#include <set>

#include "claims/limits.h"
#include "engine/file_faults.h"
#include "engine/whole_change.h"
#include "engine/workspace.h"
#include "source/archive.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::engine {
namespace {

const WordList k_skipped_folders("walk.skipped_folders");

bool matches_any(const std::vector<std::string>& globs, std::string_view path) {
  return std::any_of(globs.begin(), globs.end(),
                     [&](const std::string& glob) { return matches_glob(glob, path); });
}

class Walker {
 public:
  explicit Walker(const Workspace& workspace)
      : workspace_(workspace), settings_(workspace.auditor->settings()) {}

  Discovery walk() && {
    for (const std::string& path : workspace_.paths) {
      const auto entry = workspace_.source->stat(path);
      if (entry && entry->type == Entry::Type::folder) {
        walk_folder(workspace_.source, path);
      } else {
        add_file(workspace_.source, path, true);
      }
    }
    drop_repeats();
    if (workspace_.merge_base) {
      files_ = targets_of_change(std::move(files_), workspace_,
                                 [&](const std::string& path) { return would_reach(path); });
    }
    found_.targets.insert(found_.targets.end(), std::make_move_iterator(files_.begin()),
                          std::make_move_iterator(files_.end()));
    return std::move(found_);
  }

 private:
  /// Whether the walk would come to a file at that path, were it there.
  bool would_reach(const std::string& path) const {
    const auto is_skipped = [](std::string_view name) {
      return std::ranges::count(k_skipped_folders.entries(), name) > 0;
    };
    return std::ranges::any_of(workspace_.paths,
                               [&](const std::string& named) { return is_within(path, named); }) &&
           std::ranges::none_of(split(parent_path(path), '/'), is_skipped) &&
           !matches_any(settings_.exclude, path) &&
           (settings_.include.empty() || matches_any(settings_.include, path));
  }

  void walk_folder(const SourcePtr& source, const std::string& folder) {
    const auto entries = source->list(folder);
    if (!entries) {
      found_.unreadable.push_back(unopened(*source, folder, entries.error(), settings_));
      return;
    }
    const bool in_root = source == workspace_.source;
    const auto skipped = k_skipped_folders.entries();
    for (const Entry& entry : *entries) {
      const std::string path = join_path(folder, entry.name);
      if (in_root && matches_any(settings_.exclude, path)) continue;
      if (entry.type == Entry::Type::folder) {
        if (std::find(skipped.begin(), skipped.end(), entry.name) == skipped.end()) walk_folder(source, path);
      } else if (entry.type != Entry::Type::other &&
                 (!in_root || settings_.include.empty() || matches_any(settings_.include, path))) {
        // A link to a folder is not followed: what it leads to is either walked anyway or not ours.
        const auto target = entry.type == Entry::Type::link ? source->stat(path) : Result<Entry>(entry);
        if (!target || target->type == Entry::Type::file) add_file(source, path, false);
      }
    }
  }

  void add_file(const SourcePtr& source, const std::string& path, bool named) {
    if (source != workspace_.source) {
      found_.targets.push_back({source, path});
    } else if (named && is_archive_name(path)) {
      add_archive(path);
    } else {
      files_.push_back({source, path, named, workspace_.merge_base});
    }
  }

  void add_archive(const std::string& path) {
    const auto& changed = workspace_.reached;
    if (workspace_.merge_base && !std::binary_search(changed.begin(), changed.end(), path)) return;
    if (!archives_.insert(path).second) return;
    if (const auto archive = open_archive(workspace_.source, path, archive_limits(settings_))) {
      walk_folder(*archive, "");
    } else {
      found_.unreadable.push_back(unopened(*workspace_.source, path, archive.error(), settings_));
    }
  }

  void drop_repeats() {
    if (workspace_.paths.size() < 2) return;
    std::sort(files_.begin(), files_.end(), [](const Target& a, const Target& b) {
      return a.path != b.path ? a.path < b.path : a.named > b.named;
    });
    files_.erase(std::unique(files_.begin(), files_.end(),
                             [](const Target& a, const Target& b) { return a.path == b.path; }),
                 files_.end());
  }

  const Workspace& workspace_;
  const Settings& settings_;
  std::vector<Target> files_;  ///< Those of the root itself, as opposed to archive members.
  std::set<std::string> archives_;
  Discovery found_;
};

}  // namespace

Discovery discover(const Workspace& workspace) {
  return Walker(workspace).walk();
}

}  // namespace benchaudit::engine
