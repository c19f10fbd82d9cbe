// The files and models that a thread has read lately, so that many summaries of one raw file read it once.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/model.h"
#include "source/source.h"

namespace benchaudit::model {

/// The order of texts that are read from their ends.
inline bool ends_before(const std::string& a, const std::string& b) {
  return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

class Shelf {
 public:
  /// That of the calling thread. Models fill their caches as they are used, so threads do not share them.
  static Shelf& of(const Source& source, const Settings& settings);
  Shelf(const Source& source, const Settings& settings) : source(source), settings(settings) {}

  const Source& source;
  const Settings settings;

  struct Listing {
    std::vector<std::string> files;      ///< The paths of the data files, sorted.
    std::vector<std::string> folders;    ///< Likewise.
    std::vector<std::string> by_ending;  ///< The files, sorted by `ends_before`.
    bool has(const std::string& path) const;
  };
  const Listing& list(const std::string& folder) const;
  /// The files in a folder and just below it, by their stems and by the names of small folders that hold
  /// them.
  const std::unordered_multimap<Label, std::string>& named_in(const std::string& folder);
  /// Null if it cannot be read, or is longer than `limit` bytes.
  std::shared_ptr<const Document> read(const std::string& path, std::uint64_t limit);
  std::shared_ptr<const Model> model_of(std::vector<File> files);

  struct Item {
    std::shared_ptr<const void> content;
    std::size_t bytes = 0;
  };
  /// Finds an item, or makes and keeps it. What has not been used for a while is dropped.
  std::shared_ptr<const void> keep(const std::string& key, FunctionRef<Item()> make);

 private:
  std::unordered_map<std::string, Item> recent_, older_;
  std::size_t recent_bytes_ = 0;
  std::optional<std::string> named_folder_;
  std::unordered_multimap<Label, std::string> named_;  ///< For that folder.
};

}  // namespace benchaudit::model
