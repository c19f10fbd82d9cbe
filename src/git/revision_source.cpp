#include "git/revision_source.h"

#include <algorithm>

#include "git/session.h"
#include "util/path.h"

namespace benchaudit::git {
namespace {

Entry::Type entry_type(const Item& item) {
  if (item.type == Item::Type::link) return Entry::Type::link;
  return item.is_file() ? Entry::Type::file : Entry::Type::folder;
}

/// Shows a submodule as the empty folder that a clone makes of it.
class RevisionSource : public Source {
 public:
  RevisionSource(SessionPtr session, const Commit& commit)
      : session_(std::move(session)),
        repository_(session_->repository()),
        commit_(commit),
        on_disk_(open_folder(repository_.path()).value_or(nullptr)) {}

  Result<Entry> stat(const std::string& path) const override {
    const auto item = find(path);
    if (!item) return tl::unexpected(item.error());
    const auto size = item->is_file() ? repository_.blob_size(item->id) : 0;
    if (!size) return tl::unexpected(size.error());
    return Entry{std::string(file_name(path)), entry_type(*item), *size};
  }

  Result<std::vector<Entry>> list(const std::string& folder) const override {
    const auto item = find(folder);
    if (!item) return tl::unexpected(item.error());
    if (item->is_file()) return fail("Not a directory");
    const auto tree = repository_.tree(*item);
    if (!tree) return tl::unexpected(tree.error());
    std::vector<Entry> entries;
    entries.reserve(tree->size());
    tree->for_each([&](std::string_view name, const Item& child) {
      // Git never writes such names, and each would lead a walk in circles.
      if (name != "." && name != ".." && !contains(name, "/"))
        entries.push_back({std::string(name), entry_type(child)});
    });
    // Git's order differs only where a folder's name starts another name.
    if (!std::ranges::is_sorted(entries, {}, &Entry::name)) std::ranges::sort(entries, {}, &Entry::name);
    return entries;
  }

  Result<void> stream(const std::string& path, FunctionRef<bool(std::string_view)> sink) const override {
    const auto item = find(path);
    if (!item) return tl::unexpected(item.error());
    if (!item->is_file()) return fail("Is a directory");
    return repository_.read_blob(item->id, [&](std::string_view bytes) {
      constexpr std::size_t k_piece = std::size_t{1} << 18U;
      for (std::size_t at = 0; at < bytes.size(); at += k_piece) {
        if (!sink(bytes.substr(at, k_piece))) return;
      }
    });
  }

  std::string display(const std::string& path) const override {
    return on_disk_ ? on_disk_->display(path) : path;
  }

  GitLocation git_location() const override { return {repository_.path(), {}, commit_.id.hex()}; }

 private:
  Result<Item> find(const std::string& path) const {
    auto item = repository_.item(commit_, path);
    const bool below_submodule = item && item->type == Item::Type::submodule &&
                                 repository_.item(commit_, parent_path(path)).value_or(Item()) == *item;
    if ((item && !*item) || below_submodule) return fail("No such file or directory", Failure::Kind::missing);
    return item;
  }

  SessionPtr session_;
  const Repository& repository_;
  const Commit& commit_;
  SourcePtr on_disk_;
};

}  // namespace

Result<SourcePtr> open_revision(const std::string& repository, const std::string& revision) {
  const auto session = open_session(repository);
  if (!session) return tl::unexpected(session.error());
  const auto commit = (*session)->repository().resolve(revision);
  if (!commit) return tl::unexpected(commit.error());
  if (const auto top = (*session)->repository().tree(root_of(**commit)); !top)
    return tl::unexpected(top.error());
  return open_commit(*session, **commit);
}

SourcePtr open_commit(SessionPtr session, const Commit& commit) {
  return std::make_shared<RevisionSource>(std::move(session), commit);
}

}  // namespace benchaudit::git
