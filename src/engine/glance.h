// What can be told of a file without parsing it.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/auditor.h"
#include "engine/name_search.h"

namespace benchaudit::engine {

struct Glance {
  bool is_data = false;          ///< An audit would read it.
  bool may_name_change = false;  ///< It holds the name of a changed file, or may hide one.
  bool lists_files = false;      ///< It is a seal, a checksum list or a tag file of a bag.
  /// A hash of its keys, or of its header line: equal for like files. 0 for other text.
  std::uint64_t shape = 0;
};

/// `keys`, if given, gets the sorted hashes that the shape is made of.
Glance glance_at(const Target& target, const NameSearch& search, std::vector<std::uint64_t>* keys = nullptr);

}  // namespace benchaudit::engine
