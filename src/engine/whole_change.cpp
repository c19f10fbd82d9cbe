#include "engine/whole_change.h"

#include <algorithm>
#include <map>

#include "checks/change/ancestry.h"
#include "checks/provenance/value_changes.h"
#include "engine/affected.h"
#include "util/path.h"

namespace benchaudit::engine {
namespace {

class ChangeSurvey {
 public:
  ChangeSurvey(const std::vector<Target>& walked, const Workspace& workspace)
      : walked_(walked), workspace_(workspace), settings_(workspace.auditor->settings()) {}

  /// By path.
  std::map<std::string, change::Context> contexts(FunctionRef<bool(const std::string&)> is_walked) && {
    follow_renames(is_walked);
    for (const ResultSet& results : settings_.results) tie_to_sources(results);
    find_users_of_edited_programs();
    return std::move(contexts_);
  }

 private:
  bool is_changed(const std::string& path) const {
    return std::ranges::binary_search(workspace_.changed, path);
  }

  void follow_renames(FunctionRef<bool(const std::string&)> is_walked) {
    std::vector<std::string> deleted;
    for (const std::string& path : workspace_.changed) {
      if (!workspace_.source->stat(path) && is_walked(path) && workspace_.merge_base->stat(path))
        deleted.push_back(path);
    }
    if (deleted.empty()) return;
    std::vector<std::string> added;
    for (const Target& target : walked_) {
      if (is_changed(target.path) && !workspace_.merge_base->stat(target.path)) added.push_back(target.path);
    }
    for (const std::string& path : deleted) contexts_[path].is_deleted = true;
    for (const auto& [from, to] :
         change::find_renames(*workspace_.merge_base, deleted, *workspace_.source, added, settings_)) {
      contexts_.erase(from);
      contexts_[to].former_path = from;
    }
  }

  /// Whether the target is a receipt that is new or has new numbers. A new name or a reworded note is no run.
  bool is_new_run(const Target& target) const {
    if (!is_changed(target.path)) return false;
    const auto context = contexts_.find(target.path);
    const std::string& former = context != contexts_.end() && !context->second.former_path.empty()
                                    ? context->second.former_path
                                    : target.path;
    bool has_new_numbers = false;
    workspace_.auditor->audit({target.source, target.path}, [&](const Receipt& receipt) {
      const auto old = change::read_data(*workspace_.merge_base, former, settings_);
      const auto is_numeric = [](const provenance::ValueChange& edit) {
        return edit.after.is_number() || edit.after.is_container();
      };
      has_new_numbers =
          !old || std::ranges::any_of(provenance::value_changes(old->root(), receipt.root()), is_numeric);
    });
    return has_new_numbers;
  }

  void tie_to_sources(const ResultSet& results) {
    std::vector<std::string> edited;
    for (const std::string& path : workspace_.changed) {
      const auto matches = [&](const std::string& glob) { return matches_glob(glob, path); };
      if (std::ranges::any_of(results.sources, matches) && !matches(results.path)) edited.push_back(path);
    }
    if (edited.empty()) return;
    std::vector<const Target*> members;
    for (const Target& target : walked_) {
      if (matches_glob(results.path, target.path)) members.push_back(&target);
    }
    if (std::ranges::any_of(members, [&](const Target* target) { return is_new_run(*target); })) return;
    const auto last = std::find_if(members.rbegin(), members.rend(), [&](const Target* target) {
      return workspace_.auditor->audit({target->source, target->path}).report.has_value();
    });
    if (last != members.rend()) contexts_[(*last)->path].edited_sources = std::move(edited);
  }

  bool is_edited(const ReferenceProgram& program) const {
    const auto names_changed_file = [&](const std::string& word) {
      return is_changed(resolve_path({}, word).value_or(""));
    };
    if (std::ranges::any_of(program.command, names_changed_file)) return true;
    if (workspace_.around_new_settings.empty()) return false;
    return std::ranges::none_of(workspace_.around_new_settings.back().auditor->settings().programs,
                                [&](const ReferenceProgram& now) {
                                  return now.name == program.name && now.command == program.command;
                                });
  }

  /// Few changes edit a program, so they can afford to read every receipt.
  void find_users_of_edited_programs() {
    std::vector<std::string> edited;
    for (const ReferenceProgram& program : settings_.programs) {
      if (is_edited(program)) edited.push_back(program.name);
    }
    if (edited.empty()) return;
    for (const Target& target : walked_) {
      const auto document = change::read_data(*target.source, target.path, settings_);
      const auto key = document ? document->find_key("program") : std::nullopt;
      const auto names_one = [&](NodeId id) {
        return std::ranges::count(edited, document->value(id).text()) > 0;
      };
      if (key && std::ranges::any_of(document->members(*key), names_one))
        contexts_[target.path].edited_programs = edited;
    }
  }

  const std::vector<Target>& walked_;
  const Workspace& workspace_;
  const Settings& settings_;
  std::map<std::string, change::Context> contexts_;
};

}  // namespace

std::vector<Target> targets_of_change(std::vector<Target> walked, const Workspace& workspace,
                                      FunctionRef<bool(const std::string&)> is_walked) {
  std::map<std::string, change::Context> contexts = ChangeSurvey(walked, workspace).contexts(is_walked);
  std::vector<Target> targets = affected_targets(std::move(walked), workspace);
  const auto shared = [](change::Context& context) {
    return std::make_shared<const change::Context>(std::move(context));
  };
  for (Target& target : targets) {
    if (auto context = contexts.extract(target.path)) target.context = shared(context.mapped());
  }
  for (auto& [path, context] : contexts) {
    const bool is_deleted = context.is_deleted;
    targets.push_back({is_deleted ? workspace.merge_base : workspace.source, path, false,
                       is_deleted ? nullptr : workspace.merge_base, shared(context)});
  }
  return targets;
}

}  // namespace benchaudit::engine
