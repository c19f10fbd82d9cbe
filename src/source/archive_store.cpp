#include "source/archive_store.h"

#include <algorithm>

#include "util/path.h"
#include "util/text.h"

namespace benchaudit {
namespace {

constexpr std::size_t k_kept_start = std::size_t{8} << 10U;

std::size_t slot_of(Algorithm algorithm) {
  return static_cast<std::size_t>(algorithm);
}

bool may_be_read_whole(std::string_view start) {
  const bool utf16 = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  return utf16 || is_compressed(start) || start.find('\0') == std::string_view::npos;
}

}  // namespace

Result<ArchiveStore::FileId> ArchiveStore::add(const MemberHeader& header, MemberContent content,
                                               std::uint64_t most_bytes) {
  const std::uint64_t most_kept = std::max<std::uint64_t>(window_bytes_ / 4, k_kept_start);
  File file{.position = header.position};
  Hasher hasher(Algorithm::sha256);
  std::string bytes;
  bool whole = header.declared_size <= most_kept;
  const auto streamed = content([&](std::string_view piece) {
    if (file.size == 0) whole = whole && may_be_read_whole(piece.substr(0, k_kept_start));
    file.size += piece.size();
    whole = whole && file.size <= most_kept;
    if (whole || bytes.size() < k_kept_start)
      bytes += whole ? piece : piece.substr(0, k_kept_start - bytes.size());
    hasher.add(piece);
    return file.size <= most_bytes;
  });
  if (!streamed) return tl::unexpected(streamed.error());
  if (file.size > most_bytes) return fail("it is too large", Failure::Kind::over_limit);
  if (!whole && bytes.size() > k_kept_start) bytes.resize(k_kept_start);
  bytes.shrink_to_fit();
  file.kept_size = bytes.size();
  const bool fits = first_window_bytes_ + file.kept_size <= window_bytes_;
  if (fits) first_window_bytes_ += file.kept_size;
  window_.push_back(fits ? std::make_shared<const std::string>(std::move(bytes)) : nullptr);
  served_.push_back(false);
  digests_[slot_of(Algorithm::sha256)].push_back(hasher.finish());
  files_.push_back(file);

  const std::string name = to_lower(file_name(header.name));
  for (const Algorithm algorithm : k_algorithms)
    if (contains(name, algorithm_name(algorithm))) announced_.set(slot_of(algorithm));
  return files_.size() - 1;
}

void ArchiveStore::expect_order(std::vector<FileId> order) {
  order_ = std::move(order);
  for (std::size_t rank = 0; rank < order_.size(); ++rank) files_[order_[rank]].rank = rank;
}

ArchiveStore::Bytes ArchiveStore::kept(FileId id) {
  const std::lock_guard lock(mutex_);
  if (window_[id]) served_[id] = true;
  return window_[id];
}

Result<void> ArchiveStore::revisit(const std::vector<FileId>& ids,
                                   FunctionRef<Result<void>(FileId, MemberContent)> visit) const {
  auto next = ids.begin();
  auto passed =
      pass_over_archive(*archive_, [&](const MemberHeader& header, MemberContent content) -> Result<bool> {
        if (header.position != files_[*next].position) return true;
        if (const auto visited = visit(*next, content); !visited) return tl::unexpected(visited.error());
        return ++next != ids.end();
      });
  if (passed && next != ids.end()) return fail("its archive changed while it was being read");
  return passed;
}

Result<ArchiveStore::Bytes> ArchiveStore::load_window(FileId first) {
  const std::lock_guard passing(pass_mutex_);
  if (Bytes loaded_meanwhile = kept(first)) return loaded_meanwhile;
  std::vector<FileId> ids{first};
  std::uint64_t total = files_[first].kept_size;
  std::unique_lock lock(mutex_);
  // Files not read yet come first; any room that is left goes to those that may be read again.
  for (const bool served : {false, true}) {
    for (std::size_t step = 1; step <= order_.size(); ++step) {
      // Three ahead for each one behind, so that reading backwards does not cost a pass for each file.
      const std::size_t distance = step % 4 == 0 ? order_.size() - step / 4 : step - step / 4;
      const FileId id = order_[(files_[first].rank + distance) % order_.size()];
      if (served_[id] != served || id == first || total + files_[id].kept_size > window_bytes_) continue;
      total += files_[id].kept_size;
      ids.push_back(id);
    }
  }
  lock.unlock();  // Other threads go on with the old window during the pass.
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  std::vector<Bytes> window(files_.size());
  const auto loaded = revisit(ids, [&](FileId id, MemberContent content) {
    const std::size_t wanted = files_[id].kept_size;
    std::string bytes;
    bytes.reserve(wanted);
    auto streamed = content([&](std::string_view piece) {
      return (bytes += piece.substr(0, wanted - bytes.size())).size() < wanted;
    });
    window[id] = std::make_shared<const std::string>(std::move(bytes));
    return streamed;
  });
  if (!loaded) return tl::unexpected(loaded.error());
  lock.lock();
  window_ = std::move(window);
  served_[first] = true;
  return window_[first];
}

Result<void> ArchiveStore::stream(FileId id, PieceSink sink) {
  Result<Bytes> start = kept(id);
  if (!*start) start = load_window(id);
  if (!start) return tl::unexpected(start.error());
  const std::string_view bytes = **start;
  // A short first piece spares the caller who only looks at the start a copy of the whole.
  if (!sink(bytes.substr(0, k_kept_start))) return {};
  if (bytes.size() > k_kept_start && !sink(bytes.substr(k_kept_start))) return {};
  if (bytes.size() == files_[id].size) return {};
  return revisit({id}, [&](FileId, MemberContent content) {
    std::size_t given = bytes.size();
    return content([&](std::string_view piece) {
      const std::size_t skipped = std::min(given, piece.size());
      given -= skipped;
      return skipped == piece.size() || sink(piece.substr(skipped));
    });
  });
}

Result<void> ArchiveStore::digest_all(Algorithms algorithms) {
  std::vector<Algorithm> wanted;
  for (const Algorithm algorithm : k_algorithms)
    if (algorithms[slot_of(algorithm)] && digests_[slot_of(algorithm)].empty()) wanted.push_back(algorithm);
  std::vector<FileId> ids(files_.size());
  for (FileId id = 0; id < ids.size(); ++id) ids[id] = id;
  decltype(digests_) found;
  auto passed = revisit(ids, [&](FileId, MemberContent content) {
    std::vector<Hasher> hashers(wanted.begin(), wanted.end());
    auto streamed = content([&](std::string_view piece) {
      for (Hasher& hasher : hashers) hasher.add(piece);
      return true;
    });
    for (std::size_t i = 0; i < wanted.size(); ++i) found[slot_of(wanted[i])].push_back(hashers[i].finish());
    return streamed;
  });
  if (!passed) return passed;
  const std::lock_guard lock(mutex_);
  for (const Algorithm algorithm : wanted)
    digests_[slot_of(algorithm)] = std::move(found[slot_of(algorithm)]);
  return {};
}

Result<FileDigest> ArchiveStore::digest(FileId id, Algorithm algorithm) {
  const std::vector<std::string>& known = digests_[slot_of(algorithm)];
  std::unique_lock lock(mutex_);
  if (!known.empty()) return FileDigest{known[id], size(id)};
  const Bytes bytes = window_[id];
  lock.unlock();
  if (bytes && bytes->size() == size(id)) return FileDigest{digest_of(*bytes, algorithm), size(id)};
  const std::lock_guard passing(pass_mutex_);
  if (known.empty()) {
    const auto computed = digest_all(Algorithms(announced_).set(slot_of(algorithm)));
    if (!computed) return tl::unexpected(computed.error());
  }
  return FileDigest{known[id], size(id)};
}

}  // namespace benchaudit
