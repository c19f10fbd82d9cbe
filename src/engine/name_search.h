// Finds, without parsing, whether a text may name one of some files.
#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace benchaudit::engine {

class NameSearch {
 public:
  /// The paths must outlive this.
  explicit NameSearch(const std::vector<std::string>& paths);

  /// True if the text holds a file's name, however it is escaped; and sometimes if it does not.
  bool occurs_in(std::string_view text) const;

 private:
  static std::size_t slot(std::string_view word);

  std::vector<std::string_view> parts_;         ///< Searched for one by one.
  std::unordered_set<std::string_view> words_;  ///< Looked up word by word, which pays when there are many.
  std::bitset<1U << 16U> slots_;
};

}  // namespace benchaudit::engine
