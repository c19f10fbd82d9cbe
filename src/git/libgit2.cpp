#include "git/libgit2.h"

#include <fmt/core.h>

namespace benchaudit::git {
namespace {

SharedLibrary load_libgit2() {
  const SharedLibrary loaded(BENCHAUDIT_LIBGIT2_SONAME);
  reinterpret_cast<decltype(&git_libgit2_init)>(loaded.symbol("git_libgit2_init"))();
  // Sparse and partial clones and relative work trees declare these. None changes how the objects that are
  // present are read.
  std::array extensions{"worktreeconfig", "partialclone", "preciousobjects", "relativeworktrees"};
  const auto set_option = reinterpret_cast<decltype(&git_libgit2_opts)>(loaded.symbol("git_libgit2_opts"));
  set_option(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
  return loaded;
}

}  // namespace

const SharedLibrary& library() {
  static const SharedLibrary loaded = load_libgit2();
  return loaded;
}

tl::unexpected<Failure> fail_with_git(int code, std::string_view context) {
  const git_error* error = BENCHAUDIT_GIT(error_last)();
  return fail(fmt::format("{}: {}", context, error != nullptr ? error->message : "libgit2 gives no reason"),
              code == GIT_ENOTFOUND ? Failure::Kind::missing : Failure::Kind::other);
}

void Release::operator()(git_blob* blob) const {
  BENCHAUDIT_GIT(blob_free)(blob);
}
void Release::operator()(git_commit* commit) const {
  BENCHAUDIT_GIT(commit_free)(commit);
}
void Release::operator()(git_config* config) const {
  BENCHAUDIT_GIT(config_free)(config);
}
void Release::operator()(git_diff* diff) const {
  BENCHAUDIT_GIT(diff_free)(diff);
}
void Release::operator()(git_index* index) const {
  BENCHAUDIT_GIT(index_free)(index);
}
void Release::operator()(git_object* object) const {
  BENCHAUDIT_GIT(object_free)(object);
}
void Release::operator()(git_odb* database) const {
  BENCHAUDIT_GIT(odb_free)(database);
}
void Release::operator()(git_repository* repository) const {
  BENCHAUDIT_GIT(repository_free)(repository);
}
void Release::operator()(git_tree* tree) const {
  BENCHAUDIT_GIT(tree_free)(tree);
}

std::string_view content_of(const git_blob* blob) {
  return {static_cast<const char*>(BENCHAUDIT_GIT(blob_rawcontent)(blob)),
          static_cast<std::size_t>(BENCHAUDIT_GIT(blob_rawsize)(blob))};
}

}  // namespace benchaudit::git
