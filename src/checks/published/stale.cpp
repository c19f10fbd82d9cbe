#include "checks/published/stale.h"

#include <algorithm>
#include <set>

#include "checks/provenance/place.h"
#include "checks/published/shortlist.h"
#include "claims/limits.h"
#include "model/shelf.h"
#include "util/log.h"
#include "util/path.h"

namespace benchaudit::published {
namespace {

using provenance::readable;

/// Besides the commit that wrote the table. A table that was reformatted is older than its last edit.
constexpr std::size_t k_latest_changes = 3;
constexpr std::size_t k_most_versions_read = 40;

class Past {
 public:
  Past(const Receipt& page, provenance::Place place) : page_(page), place_(std::move(place)) {}

  std::span<const git::Change> changes_of(const std::string& path) const {
    const auto tracked = place_.tracked_path(path);
    return tracked ? readable(place_.history.changes(*tracked)) : std::span<const git::Change>();
  }

  /// The places in the log to look at, the likeliest first.
  std::vector<std::size_t> positions(std::string_view table_text, const std::vector<CataloguePtr>& files) const {
    std::vector<std::size_t> found;
    const bool has_history = std::ranges::any_of(files, [&](const CataloguePtr& file) { return changes_of(file->path()).size() > 1; });
    const auto edits = has_history ? changes_of(page_.path) : std::span<const git::Change>();
    for (std::size_t i = 1; i <= std::min(edits.size(), k_most_versions_read); ++i) {
      const git::Change& edit = edits[edits.size() - i];
      const bool has_table = contains(text_of(edit.after), table_text);
      if (has_table || found.empty()) found = {edit.position};
      if (!has_table && i > 1) break;
    }
    found.push_back(std::numeric_limits<std::size_t>::max());
    std::set<std::size_t, std::greater<>> before_changes;
    for (const CataloguePtr& file : files) {
      const auto changes = changes_of(file->path());
      for (std::size_t i = 1; i < changes.size(); ++i) before_changes.insert(changes[i].position - 1);
    }
    found.insert(found.end(), before_changes.begin(), std::next(before_changes.begin(), static_cast<std::ptrdiff_t>(std::min(before_changes.size(), k_latest_changes))));
    return found;
  }

  /// `file` itself if it has not changed since; null if it was not there.
  CataloguePtr version_at(const CataloguePtr& file, std::size_t position) const {
    const auto changes = changes_of(file->path());
    const std::size_t known = changes.size() - git::changes_after(changes, position).size();
    return known > 0 ? version_of(file, changes[known - 1].after) : nullptr;
  }

  /// What first gave the value another content.
  std::string change_after(std::size_t position, const CataloguePtr& file, Value old) const {
    const auto later = git::changes_after(changes_of(file->path()), position);
    const std::string pointer = old.pointer();
    for (std::size_t i = 0; i < later.size(); ++i) {
      const CataloguePtr version = i < k_most_versions_read ? version_of(file, later[i].after) : nullptr;
      if (!version || !same_content(version->document().at_pointer(pointer), old)) return "commit " + git::describe(*later[i].commit);
    }
    // A statistic may change while its first value does not.
    const bool is_committed = !later.empty() && version_of(file, later.back().after) == file;
    return is_committed ? "commit " + git::describe(*later.front().commit) : "an uncommitted edit";
  }

 private:
  std::string text_of(const git::Item& item) const {
    std::string text;
    const auto& repository = place_.repository();
    // A partial clone lacks old versions, which then explain nothing.
    if (item.is_file() && repository.blob_size(item.id).value_or(0) <= reading_limits(page_.settings).unpacked_bytes)
      std::ignore = repository.read_blob(item.id, [&](std::string_view bytes) { text = bytes; });
    return text;
  }

  /// Many tables ask for one version, so the thread keeps it.
  CataloguePtr version_of(const CataloguePtr& file, const git::Item& item) const {
    using Version = std::optional<Catalogue>;  // Nothing if it is that of today.
    model::Shelf& shelf = model::Shelf::of(page_.source, page_.settings);
    const auto load = [&]() -> model::Shelf::Item {
      std::string text = text_of(item);
      const std::size_t bytes = text.size();
      if (text == file->document().text()) return {std::make_shared<const Version>()};
      const std::shared_ptr<const Document> document = read::read_document(std::move(text), file->path(), reading_limits(page_.settings)).document;
      if (!document->root().is_container()) return {};
      if (same_content(document->root(), file->document().root())) return {std::make_shared<const Version>()};
      return {std::make_shared<const Version>(std::in_place, model::File{file->path(), document}, shelf.settings), bytes};
    };
    const auto version = std::static_pointer_cast<const Version>(shelf.keep("version " + item.id.hex() + file->path(), load));
    return !version ? nullptr : *version ? CataloguePtr(version, &**version) : file;
  }

  const Receipt& page_;
  provenance::Place place_;
};

/// Finds the value of today that stands where a value of an earlier version stood.
class Successors {
 public:
  explicit Successors(const Table& table) : table_(table) {}

  /// Null if it is gone.
  const Evidence* of(const Binding& old, const CataloguePtr& file) {
    const auto [known, is_new] = fields_.try_emplace({file.get(), old.layout, old.way});
    if (is_new) known->second = fields_for(table_.layouts[old.layout], old.way, {.files = {file}, .keeps_rare_fields = true});
    const auto field = std::find_if(known->second.begin(), known->second.end(), [&](const Field& own) { return own.id == old.field; });
    if (field == known->second.end()) return nullptr;
    const Match& was = *old.evidence.match;
    const Evidence* best = nullptr;
    std::pair<std::ptrdiff_t, bool> most(-1, false);
    for (const Evidence& evidence : field->by_subject[old.subject]) {
      const std::pair merit(std::count_if(was.traits.begin(), was.traits.end(), [&](const Trait& trait) { return evidence.match->has(trait.id); }),
                            evidence.value.pointer() == old.evidence.value.pointer());
      if (evidence.place->id != old.evidence.place->id || evidence.match->score < was.score || merit <= most) continue;
      best = &evidence;
      most = merit;
    }
    return best;
  }

 private:
  const Table& table_;
  std::map<std::tuple<const Catalogue*, std::size_t, Way>, std::vector<Field>> fields_;
};

/// Whether the earlier version has digits of the table that are gone, or is too large to tell.
bool fitted_better(const SoughtNumbers& sought, const Catalogue& then, const Catalogue& now) {
  const std::vector<float> old = sought.weights_in(then.phases);
  const std::vector<float> present = sought.weights_in(now.phases);
  return !std::ranges::equal(old, present, [](float was, float is) { return was <= 0 || is > 0; }) || std::ranges::all_of(old, [](float weight) { return weight == 0; });
}

void compare_with_past(const Receipt& page, const Past& past, std::string_view table_text, const Table& table, const Sources& sources, Anchor anchor, Bindings& bindings) {
  Successors successors(table);
  std::set<std::vector<CataloguePtr>> tried;
  for (const std::size_t position : past.positions(table_text, sources.files)) {
    Sources then{.selector = sources.selector};
    std::map<CataloguePtr, CataloguePtr> today;
    for (const CataloguePtr& file : sources.files) {
      if (const CataloguePtr version = past.version_at(file, position)) today[then.files.emplace_back(version)] = file;
    }
    const SoughtNumbers sought(table, bindings);
    const bool differs = std::ranges::any_of(today, [&](const auto& entry) {
      return entry.first != entry.second && (sources.has_raw_rows || fitted_better(sought, *entry.first, *entry.second));
    });
    if (!differs || !tried.insert(then.files).second) continue;
    Bindings old(bindings.size());
    bind_table(table, then, anchor, page.settings, old);
    for (std::size_t i = 0; i < old.size(); ++i) {
      if (!old[i] || is_settled(bindings[i]) || (!old[i]->holds() && (bindings[i] || old[i]->support.holds == 0))) continue;
      const CataloguePtr& file = today.at(old[i]->evidence.match->file);
      const Evidence* now = successors.of(*old[i], file);
      if (now == nullptr) continue;
      Binding& binding = bindings[i].emplace(*old[i]);
      binding.evidence = *now;
      binding.comparison = compare(table.numbers[i], *now, binding.scale);
      if (old[i]->holds() && !binding.holds()) binding.outdated = past.change_after(position, file, old[i]->evidence.value);
    }
    if (std::all_of(bindings.begin(), bindings.end(), is_settled)) return;
  }
}

}  // namespace

void find_outdated(const Receipt& page, const read::Block& block, const Table& table, const Sources& sources, Anchor anchor, Bindings& bindings) {
  try {
    auto place = provenance::place_of(page, parent_path(page.path));
    if (!place) return;
    const Past past(page, std::move(*place));
    compare_with_past(page, past, block.extent.in(page.document.text()), table, sources, anchor, bindings);
  } catch (const provenance::UnreadableHistory& why) {
    log_debug(std::string("no earlier versions were tried: ") + why.what());
  }
}

}  // namespace benchaudit::published
