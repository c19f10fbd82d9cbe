// One receipt under audit: all that a check reads, and where it writes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "claims/facts.h"
#include "claims/ledger.h"
#include "claims/settings.h"
#include "claims/table.h"
#include "claims/tolerance.h"
#include "claims/vocabulary.h"
#include "document/document.h"
#include "source/source.h"

namespace benchaudit {

/// Used from one thread at a time.
class Receipt {
 public:
  Receipt(const Document& document, const Source& source, std::string path, const Settings& settings);
  ~Receipt();

  const Document& document;
  const Source& source;
  const std::string path;  ///< In `source`.
  const Settings& settings;
  Ledger ledger;
  Facts facts;

  Value root() const { return document.root(); }

  /// The meaning of a value's key. The value may belong to a neighbour.
  const Name& name(Value value) const {
    return value.document() == &document ? *names_[value.key_id()] : foreign_name(value);
  }
  const Name& name(KeyId key) const { return *names_[key]; }
  /// The meaning of any short text, such as a status. It lives as long as the receipt.
  const Name& name(std::string_view text) const;
  /// Every member whose key passes `test`, in source order. It tests each distinct key once: prefer it to a
  /// walk.
  std::vector<Value> members(FunctionRef<bool(const Name&)> test) const;

  /// The unit in the value's key, or else in the nearest key above it that can lend one.
  Unit unit(Value value) const;
  /// Whether the value's keys say that it is a duration.
  bool is_time(Value value) const;
  /// As `printed`, but a whole number is exact unless its keys make it a time, a rate or a statistic.
  Interval interval(Value number) const;

  const std::vector<Table>& tables() const;
  /// Whether a pack covers the rule family in full.
  bool covered(std::string_view family) const;

  /// Another file of the source, relative to this receipt's folder. It lives as long as the receipt.
  Result<const Document*> neighbour(std::string_view relative_path) const;

 private:
  const Name& foreign_name(Value value) const;

  struct Cache;
  std::unique_ptr<Cache> cache_;
  std::vector<const Name*> names_;
};

}  // namespace benchaudit
