// One `[[check]]` of a learnt pack, and the proposals from which the checks are chosen.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace benchaudit::learn {

/// In the order of the pack's sections.
enum class Topic : std::uint8_t { required, count, statistic, derived, identity };

struct Check {
  Topic topic = Topic::identity;
  std::string each;
  std::string field;
  std::vector<std::pair<std::string, std::string>> tests;  ///< Keys such as `equals`, and their Lua.
  std::vector<std::string> required;
  std::string message;
  bool optional = false;  ///< It passes over items whose field is null, and allows for single precision.

  std::size_t support = 0;  ///< The values in which it was seen to hold.

  bool makes_claims() const { return !tests.empty() && tests.front().first != "forbids"; }
  auto identity() const { return std::tie(topic, each, field, tests, required); }
  bool operator<(const Check& other) const { return identity() < other.identity(); }
};

/// Each check with wildcards for maps of rows, and what it would be for single keys of those maps.
class Proposals {
 public:
  struct Entry {
    std::size_t seen = 0;
    std::set<std::string> narrower;  ///< Other selectors for `each`.
  };

  void add(Check general, const std::string& specific_each);

  std::map<Check, Entry> entries;
};

}  // namespace benchaudit::learn
