#include "git/repository.h"

#include <fmt/core.h>

#include "git/opening.h"
#include "util/file.h"
#include "util/path.h"

namespace benchaudit::git {
namespace {

constexpr std::size_t k_most_cached_entries = 400000;
constexpr int k_most_links = 40;

/// An object that a commit or a tree names and that cannot be read is damage, never an absent file.
tl::unexpected<Failure> unreadable_object(const ObjectId& id, const Failure& why) {
  if (why.kind == Failure::Kind::missing)
    return fail(fmt::format("git object {} is not in this clone, which is partial or damaged", id.brief()));
  return fail(fmt::format("git object {} is corrupt{} (run `git fsck`)", id.brief(), why.message));
}

template <typename T>
Result<Handle<T>> read_object(const Repository& repository, const ObjectId& id,
                              int (*look_up)(T**, git_repository*, const git_oid*)) {
  const auto handle = repository.lease();
  if (!handle) return tl::unexpected(handle.error());
  const git_oid oid = to_oid(id);
  auto object = acquire("", look_up, handle->get(), &oid);
  if (!object) return unreadable_object(id, object.error());
  return object;
}

}  // namespace

Result<RepositoryPtr> Repository::open(const std::string& path) {
  auto handle = open_handle(path);
  if (!handle) return tl::unexpected(handle.error());
  std::shared_ptr<Repository> repository(new Repository(path));
  // libgit2 1.5 does not read this file, and so walks into parents that were never fetched.
  const std::string shallow =
      read_file(join_path(BENCHAUDIT_GIT(repository_commondir)(handle->get()), "shallow")).value_or("");
  for (const std::string_view line : split(shallow, '\n')) {
    git_oid oid{};
    if (!line.empty() && BENCHAUDIT_GIT(oid_fromstrn)(&oid, line.data(), line.size()) == 0)
      repository->shallow_.insert(from_oid(&oid));
  }
  repository->idle_.push_back(handle->release());
  return repository;
}

Repository::~Repository() {
  trees_.clear();
  for (git_repository* handle : idle_) Release()(handle);
}

void Repository::GiveBack::operator()(git_repository* handle) const {
  const std::lock_guard lock(owner->mutex_);
  owner->idle_.push_back(handle);
}

Result<Repository::Lease> Repository::lease() const {
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    git_repository* const handle = idle_.back();
    idle_.pop_back();
    return Lease(handle, {this});
  }
  auto handle = open_handle(path_);
  if (!handle) return tl::unexpected(handle.error());
  return Lease(handle->release(), {this});
}

Result<const Commit*> Repository::resolve(const std::string& revision) const {
  // To libgit2 `@` is HEAD only where nothing follows it.
  const bool from_head = revision.starts_with("@~") || revision.starts_with("@^");
  return revisions_.get(revision, [&] { return peel(from_head ? "HEAD" + revision.substr(1) : revision); });
}

Result<const Commit*> Repository::peel(const std::string& revision) const {
  auto handle = lease();
  if (!handle) return tl::unexpected(handle.error());
  const auto named =
      acquire("cannot read the revision", BENCHAUDIT_GIT(revparse_single), handle->get(), revision.c_str());
  if (!named && named.error().kind == Failure::Kind::missing)
    return fail(fmt::format("this repository has no revision `{}`", revision), Failure::Kind::missing);
  if (!named) return tl::unexpected(named.error());
  const auto peeled = acquire("not a commit", BENCHAUDIT_GIT(object_peel), named->get(), GIT_OBJECT_COMMIT);
  if (!peeled) return tl::unexpected(peeled.error());
  handle->reset();
  return commit(from_oid(BENCHAUDIT_GIT(object_id)(peeled->get())));
}

std::vector<const Commit*> Repository::ref_tips() const {
  std::vector<std::string> names;
  const auto collect = [](const char* name, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (const auto handle = lease()) BENCHAUDIT_GIT(reference_foreach_name)(handle->get(), collect, &names);
  std::vector<const Commit*> tips;
  for (const std::string& name : names) {
    const bool is_shared = name.starts_with("refs/heads/") || name.starts_with("refs/remotes/") ||
                           name.starts_with("refs/tags/");
    if (const Commit* tip = is_shared ? peel(name).value_or(nullptr) : nullptr) tips.push_back(tip);
  }
  return tips;
}

Result<const Commit*> Repository::find_commit(const std::string& hex) const {
  return prefixes_.get(hex, [&] { return look_up(hex); });
}

Result<const Commit*> Repository::look_up(const std::string& hex) const {
  const auto unknown = [] { return fail("no single object has that id", Failure::Kind::missing); };
  git_oid oid{};
  if (hex.size() > GIT_OID_HEXSZ || BENCHAUDIT_GIT(oid_fromstrn)(&oid, hex.data(), hex.size()) < 0)
    return unknown();
  auto handle = lease();
  if (!handle) return tl::unexpected(handle.error());
  git_object* found = nullptr;
  const int code =
      BENCHAUDIT_GIT(object_lookup_prefix)(&found, handle->get(), &oid, hex.size(), GIT_OBJECT_ANY);
  if (code == GIT_ENOTFOUND || code == GIT_EAMBIGUOUS) return unknown();
  if (code < 0) return unreadable_object(from_oid(&oid), fail_with_git(code, "").value());
  const Handle<git_object> object(found);
  const auto peeled = acquire("", BENCHAUDIT_GIT(object_peel), found, GIT_OBJECT_COMMIT);
  if (!peeled) return nullptr;
  handle->reset();
  return commit(from_oid(BENCHAUDIT_GIT(object_id)(peeled->get())));
}

Result<const Commit*> Repository::commit(const ObjectId& id) const {
  const Result<Commit>& loaded = commits_.get(id, [&] { return load_commit(id); });
  if (!loaded) return tl::unexpected(loaded.error());
  return &*loaded;
}

Result<Commit> Repository::load_commit(const ObjectId& id) const {
  const auto object = read_object(*this, id, BENCHAUDIT_GIT(commit_lookup));
  if (!object) return tl::unexpected(object.error());
  const git_commit* raw = object->get();
  const git_signature* author = BENCHAUDIT_GIT(commit_author)(raw);
  const std::string_view message = BENCHAUDIT_GIT(commit_message)(raw);
  Commit loaded{.id = id,
                .tree = from_oid(BENCHAUDIT_GIT(commit_tree_id)(raw)),
                .committed = BENCHAUDIT_GIT(commit_time)(raw),
                .authored = author->when.time,
                .author = author->name,
                .subject = std::string(trim(message.substr(0, message.find('\n'))))};
  const unsigned parents = BENCHAUDIT_GIT(commit_parentcount)(raw);
  // From 1.7 on, libgit2 counts no parents at the edge of a shallow clone.
  loaded.cut_off = shallow_.contains(id) && contains(BENCHAUDIT_GIT(commit_raw_header)(raw), "\nparent ");
  for (unsigned i = 0; i < parents && !loaded.cut_off; ++i)
    loaded.parents.push_back(from_oid(BENCHAUDIT_GIT(commit_parent_id)(raw, i)));
  return loaded;
}

Result<Tree> Repository::tree(const Item& folder) const {
  if (folder.type != Item::Type::folder) return Tree();
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = trees_.find(folder.id); found != trees_.end()) return found->second;
  }
  auto object = read_object(*this, folder.id, BENCHAUDIT_GIT(tree_lookup));
  if (!object) return tl::unexpected(object.error());
  Tree loaded(std::shared_ptr<git_tree>(std::move(*object)));
  const std::lock_guard lock(mutex_);
  if (tree_entries_ > k_most_cached_entries) {
    trees_.clear();
    tree_entries_ = 0;
  }
  tree_entries_ += loaded.size() + 1;
  trees_.emplace(folder.id, loaded);
  return loaded;
}

Result<Item> Repository::item(const Commit& commit, std::string_view path) const {
  std::string wanted(path);
  Item at = root_of(commit);
  int links = 0;
  for (std::size_t start = 0; start < wanted.size() && at && at.type != Item::Type::submodule;) {
    const std::size_t end = std::min(wanted.find('/', start), wanted.size());
    const auto folder = tree(at);
    if (!folder) return tl::unexpected(folder.error());
    at = folder->find(std::string_view(wanted).substr(start, end - start));
    start = end + 1;
    if (at.type != Item::Type::link) continue;
    if (++links > k_most_links) return fail("too many levels of symbolic links");
    std::optional<std::string> target;
    const auto read = read_blob(at.id, [&](std::string_view text) {
      target = resolve_path(parent_path(std::string_view(wanted).substr(0, end)), text);
    });
    if (!read) return tl::unexpected(read.error());
    if (!target) return fail("a link leads outside the audit root", Failure::Kind::outside);
    wanted = join_path(*target, std::string_view(wanted).substr(std::min(start, wanted.size())));
    at = root_of(commit);
    start = 0;
  }
  return at;
}

Result<std::uint64_t> Repository::blob_size(const ObjectId& id) const {
  const auto handle = lease();
  if (!handle) return tl::unexpected(handle.error());
  const auto database =
      acquire("cannot open the object store", BENCHAUDIT_GIT(repository_odb), handle->get());
  if (!database) return tl::unexpected(database.error());
  const git_oid oid = to_oid(id);
  std::size_t size = 0;
  git_object_t type = GIT_OBJECT_INVALID;
  const int code = BENCHAUDIT_GIT(odb_read_header)(&size, &type, database->get(), &oid);
  if (code < 0) return unreadable_object(id, fail_with_git(code, "").value());
  return size;
}

Result<void> Repository::read_blob(const ObjectId& id, FunctionRef<void(std::string_view)> use) const {
  const auto blob = read_object(*this, id, BENCHAUDIT_GIT(blob_lookup));
  if (!blob) return tl::unexpected(blob.error());
  use(content_of(blob->get()));
  return {};
}

}  // namespace benchaudit::git
