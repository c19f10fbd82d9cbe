// Reads the keys of one TOML table of a pack, and reports mistakes with their place.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "packs/pack.h"
#include "packs/translator.h"

namespace benchaudit::packs {

/// Each reader gives an empty value for an absent key and throws `Error` for a wrong one.
class PackTable {
 public:
  /// The top table of `text`. Code is added to `pack`; both must outlive the tables.
  static PackTable parse(std::string_view text, Pack& pack, const Translator& translator);

  int line() const;
  bool has(std::string_view key) const;
  std::vector<std::string> keys() const;
  void allow_only(const std::vector<std::string_view>& known) const;
  void require(std::string_view key) const;
  /// Points at the key's value, or else at the table.
  [[noreturn]] void reject(std::string_view key, std::string_view mistake) const;

  std::optional<PackTable> table(std::string_view key) const;
  std::vector<PackTable> tables(std::string_view key) const;
  std::optional<std::int64_t> integer(std::string_view key) const;
  bool boolean(std::string_view key, bool fallback) const;
  std::string string(std::string_view key) const;
  /// A list of strings, or a single one.
  std::vector<std::string> strings(std::string_view key) const;
  std::optional<Selector> selector(std::string_view key) const;
  std::vector<Selector> selectors(std::string_view key) const;

  /// A string is Lua; any other TOML value stands for itself, with its strings read as `text` reads them.
  Expression expression(std::string_view key) const;
  /// A string with `{expression}` parts.
  Expression text(std::string_view key) const;
  /// Lua statements, taken as they are.
  Expression script(std::string_view key) const;

  /// `each`, `field` and `when`.
  Scope scope() const;

 private:
  struct Place;
  explicit PackTable(std::shared_ptr<const Place> place) : place_(std::move(place)) {}
  Expression add_code(std::string_view key, Result<std::string> lua) const;

  std::shared_ptr<const Place> place_;
};

}  // namespace benchaudit::packs
