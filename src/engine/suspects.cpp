#include "engine/suspects.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <set>
#include <span>
#include <unordered_map>

#include "checks/manifest/envelope.h"
#include "engine/glance.h"
#include "engine/pages.h"
#include "util/path.h"

namespace benchaudit::engine {
namespace {

/// A receipt takes evidence from this many levels below its folder.
constexpr int k_levels_below = 2;
/// It is compared with this many like files, and sibling folders, on each side by name.
constexpr std::ptrdiff_t k_nearest = 16;

/// The items around the place that `path` has, or would have, in a sorted list.
std::span<const std::string_view> nearest_in(const std::vector<std::string_view>& sorted,
                                             std::string_view path) {
  const auto at = std::lower_bound(sorted.begin(), sorted.end(), path);
  return {at - std::min(k_nearest, at - sorted.begin()), at + std::min(k_nearest + 1, sorted.end() - at)};
}

/// A seal vouches for every file below it, and a bag's declaration says how they are read.
bool governs_all_below(std::string_view path) {
  return file_name(path) == manifest::k_seal_name || file_name(path) == "bagit.txt";
}

class Reach {
 public:
  Reach(const std::vector<Target>& targets, const Workspace& workspace)
      : targets_(targets), workspace_(workspace), search_(workspace.reached), glances_(targets.size()) {
    tbb::parallel_for(std::size_t{0}, targets.size(),
                      [&](std::size_t i) { glances_[i] = glance_at(targets[i], search_); });
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (!glances_[i].is_data) continue;
      like_files_[glances_[i].shape].push_back(targets[i].path);
      const std::string_view folder = parent_path(targets[i].path);
      if (!folder.empty()) subfolders_[parent_path(folder)].push_back(folder);
    }
    for (auto& [shape, paths] : like_files_) std::sort(paths.begin(), paths.end());
    for (auto& [parent, folders] : subfolders_) {
      std::sort(folders.begin(), folders.end());
      folders.erase(std::unique(folders.begin(), folders.end()), folders.end());
    }
    for (const std::string& path : workspace.reached) spread_from(path);
  }

  std::vector<char> suspects() const {
    std::vector<char> found(targets_.size());
    tbb::parallel_for(std::size_t{0}, targets_.size(), [&](std::size_t i) {
      found[i] =
          static_cast<char>((glances_[i].is_data && is_suspect(targets_[i].path, glances_[i])) ||
                            page_may_read(targets_[i], workspace_.auditor->settings(), workspace_.reached));
    });
    return found;
  }

 private:
  /// A changed file is no evidence to the files of its own shape, unless it has lost some of their keys.
  struct Kind {
    bool is_data = false;
    std::uint64_t shape = 0;
  };

  Kind kind_of(const std::string& path) const {
    std::vector<std::uint64_t> old_keys;
    std::vector<std::uint64_t> keys;
    const Glance was = glance_at({workspace_.merge_base, path}, search_, &old_keys);
    const Glance is = glance_at({workspace_.source, path}, search_, &keys);
    if (!was.is_data || !is.is_data) return {was.is_data || is.is_data, was.is_data ? was.shape : is.shape};
    return {true, std::includes(keys.begin(), keys.end(), old_keys.begin(), old_keys.end()) ? was.shape : 0};
  }

  void spread_from(const std::string& path) {
    const Kind kind = kind_of(path);
    const std::string_view folder = parent_path(path);
    if (governs_all_below(path)) governed_.insert(folder);
    std::string_view above = path;
    for (int level = 0; !above.empty(); ++level) {
      above = parent_path(above);
      above_change_.insert(above);
      if (level <= k_levels_below) reach(above, kind.shape);
    }
    if (!kind.is_data) return;
    for (const std::string_view below : subfolders_[folder]) reach(below, kind.shape);
    const std::string_view parent = parent_path(folder);
    for (const std::string_view like : nearest_in(like_files_[kind.shape], path)) {
      if (is_within(like, parent)) compared_.emplace(like);
    }
    if (folder.empty()) return;
    for (const std::string_view sibling : nearest_in(subfolders_[parent], folder)) {
      reach(sibling, kind.shape);
      compared_.insert(join_path(sibling, file_name(path)));
    }
  }

  /// Marks every file of the folder but those of one shape.
  void reach(std::string_view folder, std::uint64_t spared) {
    const auto [known, added] = spared_in_.emplace(folder, spared);
    if (known->second != spared) known->second = 0;
  }

  bool is_suspect(std::string_view path, const Glance& glance) const {
    const std::string_view folder = parent_path(path);
    if (workspace_.packs_read_files || glance.may_name_change || compared_.contains(path)) return true;
    if (glance.lists_files && above_change_.contains(folder)) return true;
    const auto spared = spared_in_.find(folder);
    if (spared != spared_in_.end() && (spared->second == 0 || spared->second != glance.shape)) return true;
    return std::any_of(governed_.begin(), governed_.end(),
                       [&](std::string_view top) { return is_within(path, top); });
  }

  const std::vector<Target>& targets_;
  const Workspace& workspace_;
  NameSearch search_;
  std::vector<Glance> glances_;
  std::unordered_map<std::uint64_t, std::vector<std::string_view>> like_files_;
  std::unordered_map<std::string_view, std::vector<std::string_view>> subfolders_;
  std::unordered_map<std::string_view, std::uint64_t> spared_in_;
  std::set<std::string, std::less<>> compared_;
  std::set<std::string_view> above_change_, governed_;
};

}  // namespace

std::vector<char> suspects_among(const std::vector<Target>& targets, const Workspace& workspace) {
  return Reach(targets, workspace).suspects();
}

}  // namespace benchaudit::engine
