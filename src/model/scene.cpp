#include "model/scene.h"

#include <algorithm>
#include <map>

#include "claims/table.h"
#include "model/route.h"
#include "model/shelf.h"
#include "model/words.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::model {
namespace {

const WordList k_summary_names("wording.summary_files");
const WordList k_whole_run_names("wording.whole_run_files");
const WordList k_cover_names("wording.cover_files");

/// In a folder of this many data files, any may be about any other. In a larger one, names must say so.
constexpr std::size_t k_small_folder = 16;
constexpr std::size_t k_small_folder_for_a_summary = 48;
constexpr std::size_t k_files_of_one_run = 3;
constexpr std::size_t k_most_neighbours = 400;
constexpr std::size_t k_most_neighbour_shapes = 12;
/// Enough for a guess to outlast one that is wrong.
constexpr std::size_t k_most_like_files = 17;
constexpr std::uint32_t k_deepest_index = 3;
/// A date and a time of day.
constexpr std::ptrdiff_t k_digits_of_a_time_stamp = 12;
constexpr std::size_t k_like_files_tried_each_side = 12;
/// For a file that nothing but its folder ties to the receipt.
constexpr std::uint64_t k_largest_untied_file = 4'000'000;
constexpr std::uint64_t k_any_size = ~std::uint64_t{0};

bool is_separator(char c) {
  return c == '-' || c == '_' || c == '.';
}

/// Whether two files are results of one kind, and so neither is the evidence of the other.
bool are_like_files(const File& a, const File& b) {
  Value left = a.document->root();
  Value right = b.document->root();
  if (a.document->format() != b.document->format() || left.kind() != right.kind()) return false;
  // A summary and its raw rows share their labels, so tables must have the same columns.
  if (left.is_array())
    return left.at(0).size() == right.at(0).size() &&
           (are_alike(left.at(0), right.at(0)) || !left.at(0).is_object());
  const auto has_rows_of = [](Value one, Value other) {
    std::size_t looked = 0;
    for (const Value member : one) {
      if (++looked > 64) break;
      if (member.size() > 2 && member.at(0).is_object() && !other[member.key()]) return false;
    }
    return true;
  };
  // Each has a record for each of its own cases.
  if (is_table(left) && is_table(right) && !are_alike(left, right))
    return left.at(0).size() == right.at(0).size() && are_alike(left.at(0), right.at(0));
  return are_alike(left, right) && has_rows_of(left, right) && has_rows_of(right, left);
}

/// Calls `use` with the entries around `own`, the nearest first.
void each_nearest(const std::vector<std::string>& sorted, const std::string& own, const auto& precedes,
                  const auto& use) {
  const auto at = static_cast<std::size_t>(std::lower_bound(sorted.begin(), sorted.end(), own, precedes) -
                                           sorted.begin());
  for (std::size_t step = 0; step <= k_like_files_tried_each_side; ++step) {
    if (at + step < sorted.size() && sorted[at + step] != own) use(sorted[at + step]);
    if (step < at) use(sorted[at - step - 1]);
  }
}

class NeighbourFinder {
 public:
  NeighbourFinder(Shelf& shelf, const Model& own)
      : shelf_(shelf),
        own_(own),
        path_(own.files.front().path),
        folder_(parent_path(path_)),
        listing_(shelf.list(folder_)) {
    const std::string_view stem = stem_of(path_);
    const Name& name = own.names.of(stem);
    is_summary_ = name.has(k_summary_names);
    subject_ = stem;
    if (name.ends_with(k_summary_names) || name.ends_with(words::k_raw_files) ||
        (name.ends_with(k_cover_names) && name.words.size() > 1)) {
      subject_.remove_suffix(std::min(subject_.size(), name.words.back().size() + 1));
    }
  }

  /// Each path, and whether it is tied to the receipt.
  std::map<std::string, bool> find() && {
    add_named_files();
    add_files_of_its_rows();
    add_files_of_its_stem();
    add_files_of_its_time();
    add_namesakes_in_raw_folders();
    const bool is_small =
        listing_.files.size() <= (is_summary_ ? k_small_folder_for_a_summary : k_small_folder);
    // A bare "summary.json" is about its whole folder.
    // So is a "benchmark.json" beside a folder for each case.
    const bool is_of_folder =
        (is_summary_ && subject_.empty()) ||
        (listing_.files.size() <= k_files_of_one_run && listing_.folders.size() > k_files_of_one_run &&
         own_.names.of(stem_of(path_)).is(k_whole_run_names));
    if (is_small || is_of_folder) {
      for (const std::string& path : listing_.files)
        add(path, is_of_folder && (listing_.files.size() <= k_files_of_one_run ||
                                   own_.names.of(stem_of(path)).has(words::k_raw_files)));
    }
    if (is_of_folder || (is_small && listing_.folders.size() <= 2)) {
      for (const std::string& folder : listing_.folders) {
        if (found_.size() > k_most_neighbours) break;
        const std::vector<std::string>& files = shelf_.list(folder).files;
        if (!is_summary_ && files.size() > k_small_folder) continue;
        for (const std::string& path : files)
          add(path, (is_of_folder && own_.names.of(file_name(folder)).is(words::k_raw_files)) ||
                        (!subject_.empty() && file_name(path).starts_with(subject_)));
      }
    }
    return std::move(found_);
  }

 private:
  void add(const std::string& path, bool is_tied) {
    if (path != path_) found_[path] |= is_tied;
  }

  /// A path may be relative to the receipt or to the repository, or be of the machine that ran the benchmark.
  void add_named_files() {
    for (const Place& place : own_.places()) {
      if (place.kind != Kind::string || place.in_view || !is_data_file(place.cells.front().text())) continue;
      for (const Value cell : std::span(place.cells).first(std::min(place.cells.size(), k_most_neighbours))) {
        const std::string_view text = cell.text();
        for (const auto& path : {resolve_path(folder_, text), resolve_path({}, text),
                                 std::optional(join_path(folder_, file_name(text))),
                                 resolve_path(parent_path(folder_), file_name(text))}) {
          if (!path || !shelf_.list(std::string(parent_path(*path))).has(*path)) continue;
          // A list of digests names every file, and is about none of them.
          add(*path, place.sibling([](const Place& other) {
            return other.kind == Kind::string && other.cells.front().text().size() == 64;
          }) == nullptr ||
                         !place.is_repeated());
          break;
        }
      }
    }
  }

  /// A row whose `id` is "gaia" has "gaia.json", "details/gaia.json" or "gaia/result.json".
  void add_files_of_its_rows() {
    for (const Place* row : own_.row_places.all()) {
      if (row->depth > k_deepest_index || row->kind != Kind::object ||
          row->cells.size() > k_most_neighbours || row->parent == nullptr)
        continue;
      for (const Axis& axis : axes_of(*row, row->parent)) {
        if (axis.reading != Axis::Reading::key &&
            (axis.reading != Axis::Reading::label || axis.place->kind != Kind::string))
          continue;
        std::vector<const std::string*> paths;
        for (const Label label : axis.labels().all()) {
          const auto [first, last] = shelf_.named_in(folder_).equal_range(label);
          for (auto entry = first; entry != last; ++entry) paths.push_back(&entry->second);
        }
        if (paths.size() < 2 || 2 * paths.size() <= axis.labels().size()) continue;
        for (const std::string* path : paths) add(*path, true);
      }
    }
  }

  /// "metrics_20260212_154215.json" with "results_20260212_154215.json".
  void add_files_of_its_time() {
    const std::string_view stem = stem_of(path_);
    const std::string_view stamp = stem.substr(stem.find_last_not_of("0123456789-_TZ") + 1);
    if (std::ranges::count_if(stamp, is_digit) < k_digits_of_a_time_stamp) return;
    each_nearest(listing_.by_ending, path_, ends_before, [&](const std::string& path) {
      if (stem_of(path).ends_with(stamp)) add(path, true);
    });
  }

  /// "sweep.json" with "sweep-1.json", "run.summary.csv" with "run.json", "a-summary.csv" with "a-raw.csv".
  void add_files_of_its_stem() {
    if (subject_.empty()) return;
    const std::string prefix = join_path(folder_, subject_);
    auto file = std::lower_bound(listing_.files.begin(), listing_.files.end(), prefix);
    for (; file != listing_.files.end() && file->starts_with(prefix) && found_.size() <= k_most_neighbours;
         ++file) {
      if (is_separator((*file)[prefix.size()])) add(*file, true);
    }
  }

  /// "summary/run-a.json" with "raw/run-a.json".
  void add_namesakes_in_raw_folders() {
    if (folder_.empty()) return;
    const std::vector<std::string>& folders = shelf_.list(std::string(parent_path(folder_))).folders;
    const bool holds_summaries = own_.names.of(file_name(folder_)).is(k_summary_names);
    for (const std::string& folder :
         std::span(folders).first(folders.size() <= k_small_folder ? folders.size() : 0)) {
      if (folder == folder_ || !(holds_summaries || own_.names.of(file_name(folder)).is(words::k_raw_files)))
        continue;
      const std::vector<std::string>& files = shelf_.list(folder).files;
      const std::string prefix = join_path(folder, stem_of(path_)) + '.';
      for (auto file = std::ranges::lower_bound(files, prefix);
           file != files.end() && file->starts_with(prefix); ++file)
        add(*file, true);
    }
  }

  Shelf& shelf_;
  const Model& own_;
  const std::string& path_;
  std::string folder_;
  const Shelf::Listing& listing_;
  std::string_view subject_;
  bool is_summary_ = false;
  std::map<std::string, bool> found_;
};

/// "_gate.json" of "runs/qa_t700_gate.json", and "/result.json" of "runs/result.json".
std::string_view ending_of(std::string_view path) {
  const std::size_t word = path.find_last_of("-_./", path.size() - extension(path).size() - 2);
  return path.substr(word != std::string_view::npos ? word : 0);
}

/// The files that may be like the one at `own`, the nearest last.
std::vector<std::string> paths_of_its_kind(const Shelf& shelf, const std::string& own) {
  std::vector<std::string> paths;
  const auto add = [&](const std::string& path) {
    if (std::ranges::find(paths, path) == paths.end()) paths.push_back(path);
  };
  std::string folder(parent_path(own));
  each_nearest(shelf.list(folder).files, own, std::less<>(), [&](const std::string& path) {
    if (extension(path) == extension(own)) add(path);
  });
  // The last word of a name often says what kind of file it is.
  const std::string_view ending = ending_of(own);
  const auto add_of_its_ending = [&](const std::string& other) {
    const std::vector<std::string>& files = shelf.list(other).by_ending;
    std::size_t added = 0;
    each_nearest(files, join_path(other, file_name(own)), ends_before, [&](const std::string& path) {
      if (path.ends_with(ending) && (other == parent_path(own) || ++added == 1)) add(path);
    });
  };
  add_of_its_ending(folder);
  // "runs/monday/result.json" is like "runs/tuesday/result.json", and "a/x/result.json" like
  // "b/x/result.json".
  for (int level = 0; level < 2 && !folder.empty(); ++level) {
    const std::string rest(parent_path(own).substr(folder.size()));
    const std::string above(parent_path(folder));
    each_nearest(shelf.list(above).folders, folder, std::less<>(), [&](const std::string& other) {
      const std::string namesake = join_path(other + rest, file_name(own));
      shelf.list(other + rest).has(namesake) ? add(namesake) : add_of_its_ending(other + rest);
    });
    folder = above;
  }
  std::ranges::reverse(paths);
  return paths;
}

}  // namespace

Scene::Scene(const Source& source, const Settings& settings, const std::string& path,
             const Document& document)
    : shelf_(&Shelf::of(source, settings)),
      own_(std::make_shared<const Model>(std::vector<File>{{path, {std::shared_ptr<void>(), &document}}},
                                         settings)) {}

const std::vector<Scene::Neighbour>& Scene::neighbours() {
  if (neighbours_) return *neighbours_;
  struct Shape {
    std::vector<File> files;
    bool is_tied;
  };
  std::vector<Shape> shapes;
  const std::map<std::string, bool> paths = NeighbourFinder(*shelf_, own()).find();
  std::size_t read = 0;
  for (const bool tied_ones : {true, false}) {
    for (const auto& [path, is_tied] : paths) {
      if (is_tied != tied_ones) continue;
      if (++read > k_most_neighbours) {
        ++unread_;
        continue;
      }
      File file{path, shelf_->read(path, is_tied ? k_any_size : k_largest_untied_file)};
      if (!file.document && !is_tied &&
          shelf_->source.stat(path).value_or(Entry()).size > k_largest_untied_file)
        ++unread_;
      if (!file.document || are_like_files(own().files.front(), file)) continue;
      const auto shape = std::ranges::find_if(shapes, [&](const Shape& known) {
        return known.is_tied == tied_ones && are_like_files(known.files.front(), file);
      });
      if (shape != shapes.end()) {
        shape->files.push_back(std::move(file));
      } else if (shapes.size() < k_most_neighbour_shapes) {
        shapes.push_back({{std::move(file)}, is_tied});
      } else {
        ++unread_;
      }
    }
  }
  // Some of many like files say nothing of a summary of all.
  if (read > k_most_neighbours)
    std::erase_if(shapes, [](const Shape& shape) { return shape.files.size() > 1; });
  // A bare "summary.json" with files of one kind around it, or one table among its settings, sums up those.
  const auto has_rows = [&](const Shape& shape) {
    return shapes.size() == 1 || shape.files.front().document->root().is_array();
  };
  if (std::ranges::count_if(shapes, has_rows) == 1 &&
      own().names.of(stem_of(own().files.front().path)).is(k_summary_names))
    std::ranges::find_if(shapes, has_rows)->is_tied = true;
  neighbours_.emplace();
  for (Shape& shape : shapes)
    neighbours_->push_back({shelf_->model_of(std::move(shape.files)), shape.is_tied});
  return *neighbours_;
}

bool Scene::is_tied(const Model& model) {
  return &model == own_.get() || std::ranges::any_of(neighbours(), [&](const Neighbour& neighbour) {
    return neighbour.model.get() == &model && neighbour.is_tied;
  });
}

Scene* Scene::like_file(std::size_t index) {
  const File& own = own_->files.front();
  if (!unread_like_files_) unread_like_files_ = paths_of_its_kind(*shelf_, own.path);
  while (like_files_.size() <= index && index < k_most_like_files && !unread_like_files_->empty()) {
    File file{std::move(unread_like_files_->back())};
    unread_like_files_->pop_back();
    file.document = shelf_->read(file.path, k_largest_untied_file);
    if (file.document && are_like_files(own, file) && file.document->text() != own.document->text())
      like_files_.push_back(std::make_unique<Scene>(*shelf_, shelf_->model_of({std::move(file)})));
  }
  return index < like_files_.size() ? like_files_[index].get() : nullptr;
}

const Place* Scene::find(const Place& theirs, bool in_a_neighbour) {
  if (!in_a_neighbour) return own().with_id(theirs.id);
  // The rows of all tables are at one path.
  const Place* found = nullptr;
  for (const Neighbour& neighbour : neighbours()) {
    const Place* place = neighbour.model->with_id(theirs.id);
    if (place != nullptr && are_like_files(neighbour.model->files.front(), theirs.model->files.front()))
      return place;
    if (found == nullptr && !theirs.titled->key.empty()) found = place;
  }
  return found;
}

}  // namespace benchaudit::model
