#include "checks/published/stale.h"

#include <algorithm>
#include <set>

#include "checks/provenance/place.h"
#include "checks/published/shortlist.h"
#include "claims/limits.h"
#include "model/shelf.h"
#include "util/log.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::published {
namespace {

using provenance::readable;

/// Besides the commit that wrote the table. A table that was reformatted is older than its last edit.
constexpr std::size_t k_latest_changes = 3;
constexpr std::size_t k_most_versions_read = 40;
constexpr std::size_t k_longest_raw_file = 100'000;

struct Version {
  std::shared_ptr<const Document> document;  ///< Null if it is as today.
  std::vector<Phase> phases;
  mutable CataloguePtr catalogue;  ///< Made if a table is tried on it.
};
using VersionPtr = std::shared_ptr<const Version>;

/// Hashes of the lines that may be rows of a table, in order. One 0 stands for any others in between.
std::vector<Hash> rows_in(std::string_view text) {
  std::vector<Hash> rows;
  for (std::string_view line : split(trim(text), '\n')) {
    line.remove_prefix(std::min(line.find_first_not_of("> \t"), line.size()));
    const Hash row = contains(line, "|") ? stable_hash(trim(line)) : 0;
    if (row != 0 || (!rows.empty() && rows.back() != 0)) rows.push_back(row);
  }
  return rows;
}

/// A block's extent leaves out the markup before its first text and after its last.
std::string_view lines_of(const read::Block& block, std::string_view text) {
  const std::size_t begin = text.rfind('\n', block.extent.begin) + 1;
  return text.substr(begin, text.find('\n', block.extent.end) - begin);
}

class Past {
 public:
  Past(const Receipt& page, provenance::Place place) : page_(page), place_(std::move(place)) {}

  std::span<const git::Change> changes_of(const std::string& path) const {
    const auto tracked = place_.tracked_path(path);
    return tracked ? readable(place_.history.changes(*tracked)) : std::span<const git::Change>();
  }

  /// The places in the log to look at, the likeliest first.
  std::vector<std::size_t> positions(std::string_view table_text,
                                     const std::vector<CataloguePtr>& files) const {
    std::vector<std::size_t> found;
    const bool has_history = std::ranges::any_of(
        files, [&](const CataloguePtr& file) { return changes_of(file->path()).size() > 1; });
    const auto edits = has_history ? changes_of(page_.path) : std::span<const git::Change>();
    const std::vector<Hash> table_rows = rows_in(table_text);
    for (std::size_t i = 1; i <= std::min(edits.size(), k_most_versions_read); ++i) {
      const git::Change& edit = edits[edits.size() - i];
      const bool has_table = !std::ranges::search(*rows_of_page(edit.after), table_rows).empty();
      if (has_table || found.empty()) found = {edit.position};
      if (!has_table && i > 1) break;
    }
    found.push_back(std::numeric_limits<std::size_t>::max());
    std::set<std::size_t, std::greater<>> before_changes;
    for (const CataloguePtr& file : files) {
      const auto changes = changes_of(file->path());
      for (std::size_t i = 1; i < changes.size(); ++i) before_changes.insert(changes[i].position - 1);
    }
    found.insert(found.end(), before_changes.begin(),
                 std::next(before_changes.begin(),
                           static_cast<std::ptrdiff_t>(std::min(before_changes.size(), k_latest_changes))));
    return found;
  }

  /// Null if the file was not there.
  VersionPtr version_at(const Catalogue& file, std::size_t position) const {
    const auto changes = changes_of(file.path());
    const std::size_t known = changes.size() - git::changes_after(changes, position).size();
    return known > 0 ? version_of(file, changes[known - 1].after) : nullptr;
  }

  /// What first gave the value another content.
  std::string change_after(std::size_t position, const CataloguePtr& file, Value old) const {
    const auto later = git::changes_after(changes_of(file->path()), position);
    const std::string pointer = old.pointer();
    for (std::size_t i = 0; i < later.size(); ++i) {
      const VersionPtr version = i < k_most_versions_read ? version_of(*file, later[i].after) : nullptr;
      if (!version ||
          !same_content((version->document ? *version->document : file->document()).at_pointer(pointer), old))
        return "commit " + git::describe(*later[i].commit);
    }
    // A statistic may change while its first value does not.
    const VersionPtr last = later.empty() ? nullptr : version_of(*file, later.back().after);
    return last && !last->document ? "commit " + git::describe(*later.front().commit) : "an uncommitted edit";
  }

 private:
  std::string text_of(const git::Item& item) const {
    std::string text;
    const auto& repository = place_.repository();
    // A partial clone lacks old versions, which then explain nothing.
    if (item.is_file() &&
        repository.blob_size(item.id).value_or(0) <= reading_limits(page_.settings).unpacked_bytes)
      std::ignore = repository.read_blob(item.id, [&](std::string_view bytes) { text = bytes; });
    return text;
  }

  /// Each table of a page is sought in the same versions of it, which git is slow to unpack.
  std::shared_ptr<const std::vector<Hash>> rows_of_page(const git::Item& item) const {
    const auto load = [&]() -> model::Shelf::Item {
      const auto rows = std::make_shared<const std::vector<Hash>>(rows_in(text_of(item)));
      return {rows, rows->size() * sizeof(Hash)};
    };
    model::Shelf& shelf = model::Shelf::of(page_.source, page_.settings);
    return std::static_pointer_cast<const std::vector<Hash>>(shelf.keep("page " + item.id.hex(), load));
  }

  /// Many tables ask for one version, so the thread keeps it.
  VersionPtr version_of(const Catalogue& file, const git::Item& item) const {
    const auto load = [&]() -> model::Shelf::Item {
      std::string text = text_of(item);
      const std::size_t bytes = text.size();
      if (text == file.document().text()) return {std::make_shared<const Version>()};
      const std::shared_ptr<const Document> document =
          read::read_document(std::move(text), file.path(), reading_limits(page_.settings)).document;
      if (!document->root().is_container()) return {};
      if (same_content(document->root(), file.document().root())) return {std::make_shared<const Version>()};
      return {std::make_shared<const Version>(Version{document, phases_in(*document)}), bytes};
    };
    model::Shelf& shelf = model::Shelf::of(page_.source, page_.settings);
    return std::static_pointer_cast<const Version>(
        shelf.keep("version " + item.id.hex() + file.path(), load));
  }

  const Receipt& page_;
  provenance::Place place_;
};

/// Finds the value of today that stands where a value of an earlier version stood.
class Successors {
 public:
  explicit Successors(const Table& table) : table_(table) {}

  /// Null if it is gone.
  const Evidence* of(const Number& number, const Binding& old, const CataloguePtr& file) {
    const auto [known, is_new] = fields_.try_emplace({file.get(), old.layout, old.way});
    Budget budget;
    if (is_new)
      known->second = fields_for(table_.layouts[old.layout], old.way,
                                 {.files = {file}, .keeps_rare_fields = true}, budget);
    const auto field = std::find_if(known->second.begin(), known->second.end(),
                                    [&](const Field& own) { return own.id == old.field; });
    if (field == known->second.end()) return nullptr;
    const Match& was = *old.evidence.match;
    const Evidence* best = nullptr;
    std::pair<std::ptrdiff_t, bool> most(-1, false);
    for (const Evidence& evidence : field->by_subject[old.subject]) {
      const std::pair merit(std::count_if(was.traits.begin(), was.traits.end(),
                                          [&](const Trait& trait) { return evidence.match->has(trait.id); }),
                            evidence.value.pointer() == old.evidence.value.pointer());
      if (evidence.place->id != old.evidence.place->id || evidence.match->score < was.score) continue;
      // Where the label left a choice of rows, the number is not out of date while one of them has it.
      if (old.has_choices && compare(number, evidence, old.scale).agreement.holds) return &evidence;
      if (merit <= most) continue;
      best = &evidence;
      most = merit;
    }
    return best;
  }

 private:
  const Table& table_;
  std::map<std::tuple<const Catalogue*, std::size_t, Way>, std::vector<Field>> fields_;
};

CataloguePtr catalogue_of(const Version& version, const CataloguePtr& today, const Receipt& page) {
  if (!version.document) return today;
  const Settings& lasting = model::Shelf::of(page.source, page.settings).settings;
  if (!version.catalogue)
    version.catalogue =
        std::make_shared<const Catalogue>(model::File{today->path(), version.document}, lasting);
  return version.catalogue;
}

bool is_statistic(const std::pair<Way, std::size_t>& way) {
  return way.first == Way::statistic;
}

/// The digits of a statistic are in no version, so a small file's versions must be tried to tell.
bool may_lack_statistics(const Sources& sources, const Catalogue& file, const Bindings& bindings) {
  const auto is_wrong_statistic = [](const std::optional<Binding>& binding) {
    return binding && is_wrong(binding) && binding->way == Way::statistic;
  };
  return file.document().text().size() <= k_longest_raw_file &&
         std::ranges::any_of(sources.ways, is_statistic) &&
         (!is_mostly_bound(bindings) || std::ranges::any_of(bindings, is_wrong_statistic));
}

class Retrial {
 public:
  Retrial(const Receipt& page, const Past& past, const Table& table, const Sources& sources,
          Bindings& bindings)
      : page_(page), past_(past), table_(table), sources_(sources), bindings_(bindings), successors_(table) {}

  /// With the files as they were at that place in the log.
  void try_at(std::size_t position, Anchor anchor, Budget& budget) {
    const SoughtNumbers sought(table_, bindings_);
    std::vector<VersionPtr> versions;
    bool lacks_statistics = false;
    bool has_lost_digits = false;
    for (const CataloguePtr& file : sources_.files) {
      const VersionPtr& version = versions.emplace_back(past_.version_at(*file, position));
      if (!version || !version->document) continue;
      lacks_statistics = lacks_statistics || may_lack_statistics(sources_, *file, bindings_);
      has_lost_digits = has_lost_digits || sought.are_lost(version->phases, file->phases);
    }
    if ((!lacks_statistics && !has_lost_digits) || !tried_.insert(versions).second) return;
    Sources then{.selector = sources_.selector, .ways = sources_.ways, .are_earlier = true};
    if (!lacks_statistics) std::erase_if(then.ways, is_statistic);
    std::map<CataloguePtr, CataloguePtr> today;
    for (std::size_t i = 0; i < versions.size(); ++i) {
      if (versions[i])
        today[then.files.emplace_back(catalogue_of(*versions[i], sources_.files[i], page_))] =
            sources_.files[i];
    }
    Bindings old(bindings_.size());
    bind_table(table_, then, anchor, page_.settings, budget, old);
    for (std::size_t number = 0; number < old.size(); ++number) {
      if (const std::optional<Binding>& binding = old[number])
        carry_over(number, *binding, today.at(binding->evidence.match->file), position);
    }
  }

 private:
  void carry_over(std::size_t number, const Binding& old, const CataloguePtr& file, std::size_t position) {
    std::optional<Binding>& known = bindings_[number];
    if (is_settled(known) || (!old.holds() && (known || old.support.holds == 0))) return;
    const Evidence* now = successors_.of(table_.numbers[number], old, file);
    if (now == nullptr) return;
    Binding binding = old;
    binding.evidence = *now;
    binding.comparison = compare(table_.numbers[number], *now, old.scale);
    if (old.supports_itself && binding.holds()) return;
    if (old.holds() && !binding.holds())
      binding.outdated = past_.change_after(position, file, old.evidence.value);
    known = std::move(binding);
  }

  const Receipt& page_;
  const Past& past_;
  const Table& table_;
  const Sources& sources_;
  Bindings& bindings_;
  Successors successors_;
  std::set<std::vector<VersionPtr>> tried_;
};

}  // namespace

void find_outdated(const Receipt& page, const read::Block& block, const Table& table, const Sources& sources,
                   Anchor anchor, Budget& budget, Bindings& bindings) {
  try {
    auto place = provenance::place_of(page, parent_path(page.path));
    if (!place) return;
    const Past past(page, std::move(*place));
    Retrial retrial(page, past, table, sources, bindings);
    for (const std::size_t position : past.positions(lines_of(block, page.document.text()), sources.files)) {
      if (!std::ranges::all_of(bindings, is_settled)) retrial.try_at(position, anchor, budget);
    }
  } catch (const provenance::UnreadableHistory& why) {
    log_debug(std::string("no earlier versions were tried: ") + why.what());
  }
}

}  // namespace benchaudit::published
