#include "git/opening.h"

#include <fmt/format.h>
#include <git2/sys/repository.h>

#include <cstdlib>
#include <mutex>
#include <vector>

#include "git/loose_guard.h"
#include "util/path.h"

namespace benchaudit::git {
namespace {

constexpr const char* k_safe_key = "safe.directory";

std::string variable(const std::string& name) {
  const char* value = secure_getenv(name.c_str());
  return value != nullptr ? value : "";
}

/// From the user's and the system's settings, and from `GIT_CONFIG_COUNT`: never from the repository itself.
std::vector<std::string> safe_directories() {
  std::vector<std::string> entries;
  const std::string global = variable("GIT_CONFIG_GLOBAL");
  const auto config = global.empty() ? acquire("", BENCHAUDIT_GIT(config_open_default))
                                     : acquire("", BENCHAUDIT_GIT(config_open_ondisk), global.c_str());
  const auto collect = [](const git_config_entry* entry, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(entry->value != nullptr ? entry->value : "");
    return 0;
  };
  if (config)
    BENCHAUDIT_GIT(config_get_multivar_foreach)(config->get(), k_safe_key, nullptr, collect, &entries);
  const double count = parse_number(variable("GIT_CONFIG_COUNT")).value_or(0);
  for (int i = 0; i < count; ++i) {
    const std::string key = variable(fmt::format("GIT_CONFIG_KEY_{}", i));
    if (key.empty()) break;
    if (equals_ignoring_case(key, k_safe_key))
      entries.push_back(variable(fmt::format("GIT_CONFIG_VALUE_{}", i)));
  }
  return entries;
}

/// libgit2 knows only entries that spell out the path.
bool is_declared_safe(const std::string& path) {
  bool safe = false;
  for (std::string entry : safe_directories()) {
    if (entry.starts_with("~/")) entry.replace(0, 1, variable("HOME"));
    const bool is_parent = entry.ends_with("/*") && path.starts_with(entry.substr(0, entry.size() - 1));
    // An empty entry withdraws those before it.
    safe = !entry.empty() && (safe || entry == "*" || entry == path || is_parent);
  }
  return safe;
}

Result<Handle<git_repository>> open_if_trusted(const std::string& path) {
  // Whether owners are checked is one switch for the whole process.
  static std::mutex switching;
  const std::lock_guard lock(switching);
  git_repository* opened = nullptr;
  const auto open = [&] {
    return BENCHAUDIT_GIT(repository_open_ext)(&opened, path.c_str(), GIT_REPOSITORY_OPEN_NO_SEARCH, nullptr);
  };
  const auto says = [](int code, std::string_view words) {
    return code < 0 && contains(fail_with_git(code, "").value().message, words);
  };
  int code = open();
  if (code == GIT_EOWNER || says(code, k_safe_key)) {
    if (!is_declared_safe(path))
      return fail(
          fmt::format("the git repository at {0} belongs to another user; if you trust it, run "
                      "`git config --global --add safe.directory {0}`",
                      path));
    BENCHAUDIT_GIT(libgit2_opts)(GIT_OPT_SET_OWNER_VALIDATION, 0);
    code = open();
    BENCHAUDIT_GIT(libgit2_opts)(GIT_OPT_SET_OWNER_VALIDATION, 1);
  }
  if (code >= 0) return Handle<git_repository>(opened);
  const std::string context = "libgit2 cannot open the git repository at " + path;
  if (says(code, "refstorage"))
    return fail(context +
                ": its refs are in the reftable format; run `git refs migrate --ref-format=files`, or "
                "audit a clone made with `git clone --ref-format=files`");
  if (says(code, "objectformat") || says(code, "object format"))
    return fail(context + ": its objects have SHA-256 ids; audit its files without `--changed` or `--rev`");
  return fail(fail_with_git(code, context).value().message);
}

}  // namespace

Result<Handle<git_repository>> open_handle(const std::string& path) {
  auto handle = open_if_trusted(path);
  if (!handle) return handle;
  if (const auto guarded = guard_loose_objects(handle->get()); !guarded)
    return tl::unexpected(guarded.error());
  const auto empty = acquire("cannot make an index", BENCHAUDIT_GIT(index_new));
  if (!empty) return tl::unexpected(empty.error());
  BENCHAUDIT_GIT(repository_set_index)(handle->get(), empty->get());
  return handle;
}

}  // namespace benchaudit::git
