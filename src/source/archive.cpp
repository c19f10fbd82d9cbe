#include "source/archive.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "source/archive_store.h"
#include "source/links.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit {
namespace {

struct ArchiveMember {
  Entry::Type type = Entry::Type::file;
  ArchiveStore::FileId file = 0;
  std::string target;   ///< Of a link.
  std::string refusal;  ///< Why it is not read; empty if it is.
};

/// Why a member of that name has no place in the tree; empty if it has one.
std::string_view fault_of_name(std::string_view name) {
  constexpr std::size_t k_longest_name = 4096;
  constexpr std::size_t k_deepest_name = 128;
  const auto parts = split(name, '/');
  if (name.starts_with('/')) return "the archive gives this member an absolute name";
  if (std::find(parts.begin(), parts.end(), "..") != parts.end())
    return "this member's name holds `..`, so extracting it could write outside the target folder";
  if (name.size() > k_longest_name || parts.size() > k_deepest_name)
    return "this member's name is longer than 4096 bytes or deeper than 128 folders";
  return {};
}

/// A refused member is listed as a folder that cannot be opened, so that every walk reports it, whatever its
/// name, and goes on with the others.
class ArchiveSource : public Source {
 public:
  ArchiveSource(const std::shared_ptr<const SeekableFile>& file, std::string shown)
      : store_(file), shown_(std::move(shown)) {}

  Result<void> index(const SeekableFile& file, const ArchiveLimits& limits) {
    std::uint64_t bytes_left = limits.unpacked_bytes;
    const auto too_large = [&] {
      return fail(fmt::format("it unpacks to more than the limit of {} bytes (max_archive_gb)",
                              limits.unpacked_bytes),
                  Failure::Kind::over_limit);
    };
    auto passed =
        pass_over_archive(file, [&](const MemberHeader& header, MemberContent content) -> Result<bool> {
          if (header.position >= limits.members)
            return fail(
                fmt::format("it has more than the limit of {} members (max_archive_members)", limits.members),
                Failure::Kind::over_limit);
          if (header.declared_size > bytes_left) return too_large();
          ArchiveMember member{.type = header.type, .target = header.target};
          if (header.type == Entry::Type::file && header.target.empty()) {
            const auto id = store_.add(header, content, bytes_left);
            if (!id)
              return id.error().kind == Failure::Kind::over_limit ? too_large() : tl::unexpected(id.error());
            member.file = *id;
          }
          bytes_left -= header.type == Entry::Type::file && header.target.empty() ? store_.size(member.file)
                                                                                  : header.declared_size;
          enter(header.name, std::move(member));
          return true;
        });
    std::vector<ArchiveStore::FileId> order;
    for (auto& [path, member] : members_) {
      if (member.type != Entry::Type::folder && has_members_below(path))
        member.refusal = "the archive holds both a folder and something else of this name";
      if (member.type == Entry::Type::file && member.refusal.empty()) order.push_back(member.file);
    }
    store_.expect_order(std::move(order));
    return passed;
  }

  Result<Entry> stat(const std::string& path) const override {
    const auto found = find(path);
    if (!found) return tl::unexpected(found.error());
    const ArchiveMember& member = found->member;
    return Entry{std::string(file_name(path)), member.type,
                 member.type == Entry::Type::file ? store_.size(member.file) : 0};
  }

  Result<std::vector<Entry>> list(const std::string& folder) const override {
    const auto found = find(folder);
    if (!found) return tl::unexpected(found.error());
    if (found->member.type != Entry::Type::folder) return fail("Not a directory", Failure::Kind::missing);
    const std::string prefix = found->path.empty() ? "" : found->path + '/';
    std::map<std::string, Entry::Type> children;
    for (auto at = members_.lower_bound(prefix); at != members_.end() && at->first.starts_with(prefix);) {
      const std::size_t slash = at->first.find('/', prefix.size());
      const bool is_child = slash == std::string::npos;
      children.emplace(at->first.substr(prefix.size(), slash - prefix.size()),
                       is_child && at->second.refusal.empty() ? at->second.type : Entry::Type::folder);
      at = is_child ? std::next(at)
                    : members_.lower_bound(at->first.substr(0, slash) + static_cast<char>('/' + 1));
    }
    if (folder.empty())
      for (const auto& [name, refusal] : misnamed_) children.emplace(name, Entry::Type::folder);
    std::vector<Entry> entries;
    entries.reserve(children.size());
    for (const auto& [name, type] : children) entries.push_back({name, type});
    return entries;
  }

  Result<void> stream(const std::string& path, PieceSink sink) const override {
    return find_file(path).and_then([&](ArchiveStore::FileId id) { return store_.stream(id, sink); });
  }

  Result<FileDigest> compute_digest(const std::string& path, Algorithm algorithm) const override {
    return find_file(path).and_then([&](ArchiveStore::FileId id) { return store_.digest(id, algorithm); });
  }

  std::string display(const std::string& path) const override { return join_path(shown_, path); }

 private:
  struct Found {
    std::string path;  ///< Without links.
    ArchiveMember member;
  };

  void enter(const std::string& name, ArchiveMember member) {
    if (const std::string_view fault = fault_of_name(name); !fault.empty()) {
      misnamed_.emplace(clip(name, 256), fault);
      return;
    }
    const std::string path = resolve_path("", name).value_or("");
    if (path.empty()) return;
    if (member.type == Entry::Type::file && !member.target.empty()) {
      const auto original = members_.find(resolve_path("", member.target).value_or(""));
      member = original != members_.end()
                   ? original->second
                   : ArchiveMember{.refusal = "it is a hard link to no member of the archive"};
    }
    const auto [place, added] = members_.emplace(path, member);
    if (!added && !are_alike(place->second, member))
      place->second.refusal =
          "the archive holds different members of this name, and tools disagree on which one counts";
  }

  bool are_alike(const ArchiveMember& a, const ArchiveMember& b) {
    if (a.type != b.type || a.target != b.target || !a.refusal.empty() || !b.refusal.empty()) return false;
    return a.type != Entry::Type::file ||
           store_.digest(a.file, Algorithm::sha256)->hex == store_.digest(b.file, Algorithm::sha256)->hex;
  }

  bool has_members_below(const std::string& path) const {
    const auto next = members_.lower_bound(path + '/');
    return next != members_.end() && is_within(next->first, path);
  }

  Result<Found> find(const std::string& path) const {
    if (const auto misnamed = misnamed_.find(path); misnamed != misnamed_.end())
      return fail(std::string(misnamed->second));
    auto real = follow_links(path, "", [&](const std::string& at) -> Result<std::optional<std::string>> {
      const auto member = members_.find(at);
      if (member == members_.end()) return std::nullopt;
      if (!member->second.refusal.empty()) return fail(member->second.refusal);
      return member->second.type == Entry::Type::link ? std::optional(member->second.target) : std::nullopt;
    });
    if (!real) return tl::unexpected(real.error());
    if (const auto member = members_.find(*real); member != members_.end())
      return Found{std::move(*real), member->second};
    if (real->empty() || has_members_below(*real))
      return Found{std::move(*real), {.type = Entry::Type::folder}};
    return fail("No such file or directory", Failure::Kind::missing);
  }

  Result<ArchiveStore::FileId> find_file(const std::string& path) const {
    const auto found = find(path);
    if (!found) return tl::unexpected(found.error());
    if (found->member.type == Entry::Type::file) return found->member.file;
    return fail(found->member.type == Entry::Type::folder ? "it is a folder" : "it is not a regular file");
  }

  mutable ArchiveStore store_;
  std::string shown_;
  std::map<std::string, ArchiveMember> members_;
  std::map<std::string, std::string_view> misnamed_;  ///< The name as stored, and its fault.
};

}  // namespace

bool is_archive_name(std::string_view path) {
  const std::string name = to_lower(file_name(path));
  const auto endings = {".tar", ".tar.gz", ".tgz", ".tar.zst", ".tzst", ".zip"};
  return std::any_of(endings.begin(), endings.end(),
                     [&](const char* ending) { return name.ends_with(ending); });
}

Result<SourcePtr> open_archive(const SourcePtr& container, const std::string& path,
                               const ArchiveLimits& limits) {
  try {
    const auto file = container->open_seekable(path);
    if (!file) return tl::unexpected(file.error());
    auto archive = std::make_shared<ArchiveSource>(*file, container->display(path));
    if (const auto indexed = archive->index(**file, limits); !indexed) return tl::unexpected(indexed.error());
    return archive;
  } catch (const std::bad_alloc&) {
    return fail("there is not enough memory to index it", Failure::Kind::over_limit);
  }
}

}  // namespace benchaudit
