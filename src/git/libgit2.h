// libgit2, loaded on first use. Only this folder's .cpp files include it.
#pragma once

#include <git2.h>

#include <memory>
#include <string_view>

#include "git/object.h"
#include "util/result.h"
#include "util/shared_library.h"

/// The libgit2 function `git_<name>`.
#define BENCHAUDIT_GIT(name) BENCHAUDIT_LAZY(::benchaudit::git::library(), git_##name)

namespace benchaudit::git {

/// Loaded and initialised. Throws `Error` if it is not installed.
const SharedLibrary& library();

/// `context`, then libgit2's account of this thread's last error; `missing` if `code` means "not found".
tl::unexpected<Failure> fail_with_git(int code, std::string_view context);

struct Release {
  void operator()(git_blob* blob) const;
  void operator()(git_commit* commit) const;
  void operator()(git_config* config) const;
  void operator()(git_diff* diff) const;
  void operator()(git_index* index) const;
  void operator()(git_object* object) const;
  void operator()(git_odb* database) const;
  void operator()(git_repository* repository) const;
  void operator()(git_tree* tree) const;
};

template <typename T>
using Handle = std::unique_ptr<T, Release>;

/// Calls a libgit2 function that returns a new object through its first parameter.
template <typename T, typename... Parameters, typename... Arguments>
Result<Handle<T>> acquire(std::string_view context, int (*function)(T**, Parameters...),
                          Arguments... arguments) {
  T* object = nullptr;
  const int code = function(&object, arguments...);
  if (code < 0) return fail_with_git(code, context);
  return Handle<T>(object);
}

inline ObjectId from_oid(const git_oid* oid) {
  ObjectId id;
  std::memcpy(id.bytes.data(), oid->id, id.bytes.size());
  return id;
}

inline git_oid to_oid(const ObjectId& id) {
  git_oid oid{};
  std::memcpy(oid.id, id.bytes.data(), id.bytes.size());
  return oid;
}

std::string_view content_of(const git_blob* blob);

}  // namespace benchaudit::git
