// Every data file of a source, listed once for all pages.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/wording.h"
#include "source/source.h"

namespace benchaudit::published {

class DataFiles {
 public:
  struct File {
    std::string path;
    std::vector<model::Hash> words;  ///< The spellings of the telling words of the path; sorted.
  };

  static const DataFiles& of(const Source& source, const Names& names);

  /// Sorted by path.
  std::span<const File> below(std::string_view folder) const;
  /// Null if there is no such file.
  const File* find(std::string_view path) const;
  /// Those whose path ends with these names.
  std::vector<const File*> ending_with(std::string_view names) const;

 private:
  std::vector<File> files_;
};

using Files = std::vector<const DataFiles::File*>;

/// 0 if it cannot be read.
std::uint64_t size_of(const Source& source, const DataFiles::File& file);

/// The spellings of the telling words, for a first look at whether two wordings meet.
void add_telling_words(const model::Wording& wording, std::vector<model::Hash>& words);

}  // namespace benchaudit::published
