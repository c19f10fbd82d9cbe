#include "git/changes.h"

#include <fmt/core.h>

#include "git/aliases.h"
#include "git/libgit2.h"
#include "git/revision_source.h"
#include "git/session.h"
#include "git/work_tree.h"

namespace benchaudit::git {
namespace {

std::vector<std::string> remote_names(const Repository& repository) {
  const auto handle = repository.lease();
  git_strarray names{};
  if (!handle || BENCHAUDIT_GIT(remote_list)(&names, handle->get()) < 0) return {};
  const std::unique_ptr<git_strarray, void (*)(git_strarray*)> owner(&names,
                                                                     BENCHAUDIT_GIT(strarray_dispose));
  return {names.strings, names.strings + names.count};
}

/// The command that brings in `base` and the history that joins it to HEAD.
std::string fetch_command(const Repository& repository, std::string_view base) {
  base = base.substr(0, base.find_first_of("~^@"));
  if (base.starts_with("refs/remotes/")) base.remove_prefix(std::string_view("refs/remotes/").size());
  const std::string fetch = repository.is_shallow() ? "git fetch --unshallow" : "git fetch";
  const std::vector<std::string> remotes = remote_names(repository);
  for (const std::string& remote : remotes) {
    if (base.starts_with(remote + '/'))
      return fmt::format("{0} {1} +{2}:refs/remotes/{1}/{2}", fetch, remote, base.substr(remote.size() + 1));
  }
  const std::string remote = remotes.size() == 1 ? remotes.front() : "origin";
  if (base.empty() || base == "HEAD") return fmt::format("{} {}", fetch, remote);
  if (is_hex(base) && base.size() >= 7)
    return fmt::format("{} {}{}{}", fetch, remote, base.size() == 40 ? " " : "",
                       base.size() == 40 ? base : "");
  if (repository.resolve(std::string(base))) return fmt::format("{} {} {}", fetch, remote, base);
  return fmt::format("{0} {1} {2}:{2}", fetch, remote, base);
}

}  // namespace

Result<Changes> changes_since(const std::string& path, const std::string& base) {
  const auto session = open_session(path);
  if (!session) return tl::unexpected(session.error());
  const Repository& repository = (*session)->repository();
  const auto fetch_first = [&](std::string_view problem) {
    return fail(fmt::format("{}; fetch it with `{}`", problem, fetch_command(repository, base)));
  };
  const auto head = repository.resolve("HEAD");
  if (!head) return tl::unexpected(head.error());
  const auto named = repository.resolve(base);
  if (!named && named.error().kind == Failure::Kind::missing) return fetch_first(named.error().message);
  if (!named) return tl::unexpected(named.error());
  const auto start = merge_base(repository, **head, **named);
  if (!start) return tl::unexpected(start.error());
  if (*start == nullptr) {
    return fetch_first(
        repository.is_shallow()
            ? "this shallow clone holds no merge base with HEAD"
            : "there is no merge base: it shares no history with HEAD, or that history is not here");
  }
  auto found = differences_from(repository, *start);
  if (!found) return tl::unexpected(found.error());
  auto aliases = aliases_of(found->paths, repository, **start);
  if (!aliases) return tl::unexpected(aliases.error());
  return Changes{open_commit(*session, **named), open_commit(*session, **start), std::move(found->paths),
                 std::move(found->untracked), std::move(*aliases)};
}

std::optional<Changes> changes_before_first_commit(const std::string& path) {
  const auto session = open_session(path);
  if (!session) return std::nullopt;
  const auto head = (*session)->repository().resolve("HEAD");
  if (head || head.error().kind != Failure::Kind::missing) return std::nullopt;
  auto found = differences_from((*session)->repository(), nullptr);
  if (!found) return std::nullopt;
  return Changes{nullptr, memory_source({}), std::move(found->paths), std::move(found->untracked)};
}

}  // namespace benchaudit::git
