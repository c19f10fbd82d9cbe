#include "git/state.h"

#include "git/work_tree.h"
#include "util/path.h"

namespace benchaudit::git {

Result<State> state_of(const GitLocation& location, const std::string& left_out) {
  if (location.repository.empty()) return fail("it is in no git repository", Failure::Kind::missing);
  if (!location.commit.empty()) return State{location.commit};
  const auto repository = Repository::open(location.repository);
  if (!repository) return tl::unexpected(repository.error());
  const auto head = (*repository)->resolve("HEAD");
  if (!head) return tl::unexpected(head.error());
  auto changed = differences_from(**repository, *head);
  if (!changed) return tl::unexpected(changed.error());
  if (!left_out.empty()) std::erase(changed->paths, join_path(location.prefix, left_out));
  return State{(*head)->id.hex(), !changed->paths.empty()};
}

}  // namespace benchaudit::git
