// A file with the files that belong to it, and with those that are like it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/model.h"
#include "source/source.h"

namespace benchaudit::model {

class Shelf;

/// Other files are chosen by their names and shapes alone, so a file's claims fare the same whether it is
/// audited alone, in a walk or in a shard. They are read on first use, and kept for the next receipts.
class Scene {
 public:
  /// Files of one shape are one model.
  struct Neighbour {
    std::shared_ptr<const Model> model;
    /// The receipt names it, or their names say that they belong together: "sort-summary.csv",
    /// "sort-raw.csv".
    bool is_tied = false;
  };

  Scene(const Source& source, const Settings& settings, const std::string& path, const Document& document);
  Scene(Shelf& shelf, std::shared_ptr<const Model> own) : shelf_(&shelf), own_(std::move(own)) {}

  const Model& own() const { return *own_; }
  /// The files that may hold its evidence: raw rows, the receipts that it sums up, a twin in another format.
  const std::vector<Neighbour>& neighbours();
  bool is_tied(const Model& model);
  /// A few results of the same harness: the nearest in its folder, and those of its name in folders beside
  /// it.
  /// They are read as they are asked for; null beyond the last.
  Scene* like_file(std::size_t index);
  /// What that place of a like file, or of one of its neighbours, is here; null if there is no such place.
  const Place* find(const Place& theirs, bool in_a_neighbour);
  /// How many files that may belong to it were left unread, as there are too many.
  std::size_t unread() const { return unread_; }

 private:
  Shelf* shelf_;
  std::shared_ptr<const Model> own_;
  std::optional<std::vector<Neighbour>> neighbours_;
  std::optional<std::vector<std::string>> unread_like_files_;  ///< They may be like it; the nearest is last.
  std::vector<std::unique_ptr<Scene>> like_files_;
  std::size_t unread_ = 0;
};

}  // namespace benchaudit::model
