#include "git/session.h"

#include <limits>
#include <map>

#include "benchaudit/status.h"

namespace benchaudit::git {
namespace {

/// Each holds files open, and an archive may be made of thousands of repositories.
constexpr std::size_t k_most_sessions = 32;

struct Sessions {
  std::mutex mutex;
  std::map<std::string, Result<SessionPtr>> by_path;
};

Sessions& all_sessions() {
  // Never destroyed: closing repositories at exit would only take time.
  static auto* const sessions = new Sessions;
  return *sessions;
}

Result<SessionPtr> start_session(const std::string& path) {
  try {
    auto repository = Repository::open(path);
    if (!repository) return tl::unexpected(repository.error());
    return std::make_shared<const Session>(std::move(*repository));
  } catch (const Error& not_installed) {
    return fail(not_installed.what());
  }
}

}  // namespace

History Session::history(const Commit& tip, std::size_t limit) const {
  if (const std::lock_guard lock(mutex_); shared_ != nullptr) {
    if (const auto position = shared_->position(tip.id)) return {*shared_, tip, position};
  }
  const auto start = [&] { return std::make_unique<Log>(*repository_, tip, limit); };
  return {*logs_.get(tip.id.hex() + std::to_string(limit), start), tip};
}

Result<History> Session::share_history(const Commit& tip) const {
  const History whole = history(tip, std::numeric_limits<std::size_t>::max());
  if (const auto changes = whole.changes(""); !changes) return tl::unexpected(changes.error());
  const std::lock_guard lock(mutex_);
  shared_ = &whole.log();
  return whole;
}

bool Session::is_on_a_ref(const Commit& commit) const {
  const std::lock_guard lock(refs_mutex_);
  if (!of_refs_) of_refs_.emplace(*repository_, repository_->ref_tips());
  return of_refs_->contains(commit).value_or(false).value_or(false);
}

Result<SessionPtr> open_session(const std::string& path) {
  Sessions& sessions = all_sessions();
  const std::lock_guard lock(sessions.mutex);
  if (const auto found = sessions.by_path.find(path); found != sessions.by_path.end()) return found->second;
  if (sessions.by_path.size() >= k_most_sessions)
    std::erase_if(sessions.by_path,
                  [](const auto& entry) { return !entry.second || entry.second->use_count() == 1; });
  return sessions.by_path.emplace(path, start_session(path)).first->second;
}

void forget_sessions() {
  Sessions& sessions = all_sessions();
  const std::lock_guard lock(sessions.mutex);
  sessions.by_path.clear();
}

}  // namespace benchaudit::git
