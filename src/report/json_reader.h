// Reads back the JSON files that benchaudit writes. Whatever is missing or of the wrong type throws `Error`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "benchaudit/status.h"
#include "util/function_ref.h"

namespace benchaudit::report {

class JsonObject {
 public:
  /// The object lives only during the call of `visit`. The items of its member `long_list` are parsed one at
  /// a time, by `objects`, since a tree of them all would take several times the memory of the text.
  static void parse(std::string text, std::string_view long_list, FunctionRef<void(const JsonObject&)> visit);

  bool has(std::string_view key) const;
  std::string string(std::string_view key) const;
  /// What `JsonWriter::path_member` wrote.
  std::string path(std::string_view key) const;
  bool boolean(std::string_view key) const;
  std::size_t count(std::string_view key) const;
  /// A line, a column or another small number that is not negative.
  int position(std::string_view key) const;
  /// Up to 16 hexadecimal digits.
  std::uint64_t hash(std::string_view key) const;
  Scalar scalar(std::string_view key) const;
  std::vector<std::string> strings(std::string_view key) const;
  std::vector<double> numbers(std::string_view key) const;
  void object(std::string_view key, FunctionRef<void(const JsonObject&)> visit) const;
  void objects(std::string_view key, FunctionRef<void(const JsonObject&)> visit) const;

  /// A word that `parse_word` turns into an optional enumerator.
  auto word(std::string_view key, auto parse_word) const {
    const auto parsed = parse_word(string(key));
    if (!parsed) reject(key);
    return *parsed;
  }

  [[noreturn]] static void reject(std::string_view key);

 private:
  struct Members;
  explicit JsonObject(const Members& members) : members_(members) {}

  const Members& members_;
};

}  // namespace benchaudit::report
