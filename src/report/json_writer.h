// Writes JSON as it goes, and places the commas.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

#include "report/output.h"

namespace benchaudit::report {

class JsonWriter {
 public:
  explicit JsonWriter(Output& out) : out_(out) {}

  /// `name` is written as it is, so it must not come from a receipt.
  JsonWriter& key(std::string_view name);
  void string(std::string_view text);
  /// JSON has no non-finite numbers, so they become the strings "NaN", "Infinity" and "-Infinity".
  void number(double value);
  void integer(std::integral auto value) {
    separate();
    out_.print("{}", value);
  }
  void boolean(bool value);
  void scalar(const Scalar& value);
  void strings(const std::vector<std::string>& texts);
  /// Writes the member `name`, and also `<name>_hex` if JSON cannot hold the path's bytes.
  void path_member(std::string_view name, std::string_view path);
  /// Puts the next key or value on a line of its own.
  JsonWriter& new_line();

  void object(const auto& write_members) {
    open("{");
    write_members();
    close("}");
  }
  void array(const auto& write_items) {
    open("[");
    write_items();
    close("]");
  }
  /// An array with one object, on a new line, for each item.
  void objects(const auto& items, const auto& write_members) {
    array([&] {
      for (const auto& item : items) new_line().object([&] { write_members(item); });
    });
  }

 private:
  void separate();
  void open(std::string_view bracket);
  void close(std::string_view bracket);

  Output& out_;
  std::size_t depth_ = 0;
  bool after_value_ = false;
  bool line_pending_ = false;
};

}  // namespace benchaudit::report
