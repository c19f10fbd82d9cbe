#include "git/loose_guard.h"

#include <dirent.h>
#include <fcntl.h>
#include <git2/sys/odb_backend.h>
#include <unistd.h>
#include <zlib.h>
#if __has_include(<git2/sys/errors.h>)  // From libgit2 1.8 on.
#include <git2/sys/errors.h>
#endif

#include "git/libgit2.h"
#include "util/file.h"
#include "util/path.h"

namespace benchaudit::git {
namespace {

/// That of packs, so that the guard is asked after them and before the loose objects.
constexpr int k_guard_priority = 2;

struct LooseGuard : git_odb_backend {
  std::vector<std::string> stores;  ///< The folders that hold objects.
};

/// Whether the file ends before its compressed stream does. libgit2 notices every other damage itself.
bool is_cut_short(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  z_stream stream{};
  if (!file || inflateInit(&stream) != Z_OK) return false;
  std::array<Bytef, 1U << 14U> packed;
  std::array<Bytef, 1U << 16U> unpacked;
  int status = Z_OK;
  while (status == Z_OK) {
    if (stream.avail_in == 0) {
      stream.next_in = packed.data();
      stream.avail_in =
          static_cast<uInt>(std::max<ssize_t>(::read(file.get(), packed.data(), packed.size()), 0));
    }
    stream.next_out = unpacked.data();
    stream.avail_out = unpacked.size();
    status = inflate(&stream, Z_NO_FLUSH);
  }
  inflateEnd(&stream);
  return status == Z_BUF_ERROR;
}

int refuse_object(const std::string& path) {
  BENCHAUDIT_GIT(error_set_str)(GIT_ERROR_ODB, (path + " is cut short").c_str());
  return GIT_ERROR;
}

int guard_read(void**, std::size_t*, git_object_t*, git_odb_backend* backend, const git_oid* oid) {
  const std::string name = from_oid(oid).hex().insert(2, "/");
  for (const std::string& store : static_cast<LooseGuard*>(backend)->stores) {
    if (const std::string path = join_path(store, name); is_cut_short(path)) return refuse_object(path);
  }
  return GIT_ENOTFOUND;
}

int guard_read_prefix(git_oid*, void**, std::size_t*, git_object_t*, git_odb_backend* backend,
                      const git_oid* oid, std::size_t digits) {
  const std::string prefix = from_oid(oid).hex().substr(0, digits);
  for (const std::string& store : static_cast<LooseGuard*>(backend)->stores) {
    const std::string folder = join_path(store, prefix.substr(0, 2));
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), &closedir);
    while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
      const std::string path = join_path(folder, entry->d_name);
      if (file_name(path).starts_with(prefix.substr(2)) && is_cut_short(path)) return refuse_object(path);
    }
  }
  return GIT_ENOTFOUND;
}

std::vector<std::string> object_stores(git_repository* repository) {
  const std::string own = join_path(BENCHAUDIT_GIT(repository_commondir)(repository), "objects");
  std::vector<std::string> stores{own};
  const std::string alternates = read_file(own + "/info/alternates").value_or("");
  for (const std::string_view line : split(alternates, '\n')) {
    if (!line.empty()) stores.push_back(line.starts_with('/') ? std::string(line) : join_path(own, line));
  }
  return stores;
}

}  // namespace

Result<void> guard_loose_objects(git_repository* repository) {
  constexpr std::string_view k_context = "cannot open the object store";
  const auto database = acquire(k_context, BENCHAUDIT_GIT(repository_odb), repository);
  if (!database) return tl::unexpected(database.error());
  auto guard = std::make_unique<LooseGuard>();
  guard->version = GIT_ODB_BACKEND_VERSION;
  guard->read = &guard_read;
  guard->read_prefix = &guard_read_prefix;
  guard->free = [](git_odb_backend* backend) { delete static_cast<LooseGuard*>(backend); };
  guard->stores = object_stores(repository);
  git_odb_backend* const backend = guard.release();  // The object store frees it.
  const int code = BENCHAUDIT_GIT(odb_add_backend)(database->get(), backend, k_guard_priority);
  if (code >= 0) return {};
  backend->free(backend);
  return fail_with_git(code, k_context);
}

}  // namespace benchaudit::git
