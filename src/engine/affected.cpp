// A cheap look at every file picks the few that may depend on a change. Those are audited under watch, and
// kept if the audit touched a changed file.
#include "engine/affected.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "engine/name_search.h"
#include "engine/watched_source.h"
#include "read/gzip.h"
#include "read/read.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::engine {
namespace {

/// In a changed folder with no more files than this, each is audited under watch. In a larger one, one file
/// of each shape stands for the rest.
constexpr std::size_t k_small_folder = 32;
/// A longer file is not searched but audited.
constexpr std::size_t k_longest_search = std::size_t{64} << 20U;

/// The path without any of its extensions, which a file shares with its sidecars.
std::string_view without_extensions(std::string_view path) {
  for (std::size_t dot = 0; (dot = file_name(path).rfind('.')) != std::string_view::npos && dot > 0;) {
    const std::string_view last = file_name(path).substr(dot);
    if (last.size() < 2 || !is_letter(last[1])) break;  // "run.17" is a name.
    path.remove_suffix(last.size());
  }
  return path;
}

class ChangedFiles {
 public:
  explicit ChangedFiles(const std::vector<std::string>& paths) : paths_(paths.begin(), paths.end()) {
    for (std::string_view path : paths) {
      names_.insert(file_name(path));
      stems_.insert(without_extensions(path));
      while (!path.empty()) folders_.insert(path = parent_path(path));
    }
  }

  /// A changed submodule counts for every file in it.
  bool includes(std::string_view path) const {
    for (; !path.empty(); path = parent_path(path)) {
      if (paths_.contains(path)) return true;
    }
    return false;
  }
  /// Where a missing file would be is a guess, so any changed file of its name counts.
  bool includes(const Pin& pin) const {
    return includes(pin.path) || (pin.state == Pin::State::absent && names_.contains(file_name(pin.path)));
  }
  bool has_one_below(std::string_view folder) const { return folders_.contains(folder); }
  bool has_sidecar_of(std::string_view path) const { return stems_.contains(without_extensions(path)); }

 private:
  std::unordered_set<std::string_view> paths_, names_, stems_, folders_;
};

/// Equal for files that one program wrote: a hash of the first keys, or else of the first line.
std::uint64_t shape_of(std::string_view text) {
  constexpr int k_keys = 8;
  text = text.substr(0, read::k_head_bytes);
  std::uint64_t shape = 0;
  std::size_t end = 0;
  for (int keys = 0; keys < k_keys && (end = text.find("\":", end + 1)) != std::string_view::npos; ++keys) {
    const std::size_t start = text.rfind('"', end - 1) + 1;
    shape = stable_hash(text.substr(start, end - start), shape + 1);
  }
  return shape != 0 ? shape : stable_hash(text.substr(0, text.find('\n')));
}

struct Glance {
  bool may_name_change = false;
  std::uint64_t shape = 0;
};

Glance glance_at(const Target& target, const NameSearch& search) {
  thread_local std::string text;
  text.clear();
  bool wanted = true;
  const auto streamed = target.source->stream(target.path, [&](std::string_view piece) {
    if (text.size() >= k_longest_search) return false;
    // Only a file of several pieces is worth the question.
    if (text.size() >= read::k_head_bytes && text.size() <= 2 * piece.size())
      wanted = target.named ||
               read::worth_reading(std::string_view(text).substr(0, read::k_head_bytes), target.path);
    text += piece;
    return wanted;
  });
  if (!streamed || !wanted) return {};
  if (text.size() >= k_longest_search) return {true};
  if (read::is_gzip(text)) {
    auto unpacked = read::gunzip(text, k_longest_search);
    if (!unpacked) return {true};
    text = std::move(*unpacked);
  }
  const bool is_wide = text.find('\0') < 4;  // UTF-16 or UTF-32.
  return {is_wide || search.occurs_in(text), shape_of(text)};
}

/// What the audit on this thread has touched. One watched source serves all, so that a file is hashed once.
struct Touched {
  bool changed_file = false;
  bool changed_folder = false;
};
thread_local Touched g_touched;

bool depends_on_change(const Receipt& receipt, const ChangedFiles& changed) {
  const auto& pins = receipt.facts.pins;
  if (g_touched.changed_file ||
      std::any_of(pins.begin(), pins.end(), [&](const Pin& pin) { return changed.includes(pin); }))
    return true;
  // Many rules list a folder. What is added to one matters only to a list of its files.
  const auto& findings = receipt.ledger.findings();
  const auto is_about_files = [](const Ledger::Entry& entry) {
    return family_of(entry.rule->id) == "manifest" && entry.severity() != Severity::note;
  };
  if (g_touched.changed_folder && std::any_of(findings.begin(), findings.end(), is_about_files)) return true;
  return receipt.document.format() == "checksums" && pins.size() > 1 &&
         changed.has_one_below(parent_path(receipt.path));
}

class Selection {
 public:
  Selection(const std::vector<Target>& targets, const std::vector<std::string>& changed,
            const Auditor& auditor)
      : targets_(targets),
        changed_(changed),
        search_(changed),
        auditor_(auditor),
        glances_(targets.size()),
        affected_(targets.size()) {
    watched_ = std::make_shared<WatchedSource>(
        targets.front().source, [this](const std::string& path, WatchedSource::Use use) {
          if (use == WatchedSource::Use::file && changed_.includes(path)) g_touched.changed_file = true;
          if (use == WatchedSource::Use::listing && changed_.has_one_below(path))
            g_touched.changed_folder = true;
        });
  }

  /// For each target, whether it is affected.
  std::vector<char> make() && {
    tbb::parallel_for(std::size_t{0}, targets_.size(), [&](std::size_t i) {
      affected_[i] = static_cast<char>(changed_.includes(targets_[i].path));
      if (affected_[i] == 0) glances_[i] = glance_at(targets_[i], search_);
    });
    const std::vector<std::vector<std::size_t>> groups = suspects();
    tbb::parallel_for(std::size_t{0}, groups.size(), [&](std::size_t g) {
      if (confirm(groups[g].front()))
        tbb::parallel_for(std::size_t{1}, groups[g].size(), [&](std::size_t i) { confirm(groups[g][i]); });
    });
    return std::move(affected_);
  }

 private:
  /// Groups of targets, each of which is cleared if its first is.
  std::vector<std::vector<std::size_t>> suspects() const {
    std::unordered_map<std::string_view, std::size_t> folder_sizes;
    for (const Target& target : targets_) ++folder_sizes[parent_path(target.path)];
    std::vector<std::vector<std::size_t>> groups;
    std::map<std::tuple<std::string_view, bool, std::uint64_t>, std::vector<std::size_t>> alike;
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      if (affected_[i] != 0) continue;
      const std::string_view folder = parent_path(targets_[i].path);
      const bool is_near = changed_.has_one_below(folder);
      if (glances_[i].may_name_change || (is_near && (folder_sizes[folder] <= k_small_folder ||
                                                      changed_.has_sidecar_of(targets_[i].path)))) {
        groups.push_back({i});
      } else if (changed_.has_one_below(parent_path(folder))) {
        alike[{is_near ? folder : parent_path(folder), is_near, glances_[i].shape}].push_back(i);
      }
    }
    for (auto& [kind, members] : alike) groups.push_back(std::move(members));
    return groups;
  }

  bool confirm(std::size_t i) {
    // While this audit waits for its own parallel work, its thread must not start on another.
    tbb::this_task_arena::isolate([&] {
      g_touched = {};
      auditor_.audit({watched_, targets_[i].path, targets_[i].named}, [&](const Receipt& receipt) {
        affected_[i] = static_cast<char>(depends_on_change(receipt, changed_));
      });
    });
    return affected_[i] != 0;
  }

  const std::vector<Target>& targets_;
  ChangedFiles changed_;
  NameSearch search_;
  const Auditor& auditor_;
  SourcePtr watched_;
  std::vector<Glance> glances_;
  std::vector<char> affected_;
};

}  // namespace

std::vector<Target> affected_targets(std::vector<Target> targets, const std::vector<std::string>& changed,
                                     const Auditor& auditor) {
  std::vector<Target> kept;
  if (targets.empty() || changed.empty()) return kept;
  const std::vector<char> affected = Selection(targets, changed, auditor).make();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (affected[i] != 0) kept.push_back(std::move(targets[i]));
  }
  return kept;
}

}  // namespace benchaudit::engine
