// Finding the case that a value belongs to, and what lies around it.
#pragma once

#include <span>
#include <string>

#include "claims/receipt.h"

namespace benchaudit {

/// The members of a record, but only the first hundred or so: searching the siblings of every member of a
/// huge object would take quadratic time.
class Fields {
 public:
  explicit Fields(Value record) : record_(record.is_object() ? record : Value()) {}
  Value::Iterator begin() const { return record_.begin(); }
  Value::Iterator end() const {
    return record_.size() > k_most ? Value::Iterator{record_.document(), &record_.at(k_most).node()}
                                   : record_.end();
  }

  /// The first that passes `test`, or a missing value.
  Value find(const auto& test) const {
    for (const Value field : *this) {
      if (test(field)) return field;
    }
    return {};
  }

 private:
  static constexpr std::size_t k_most = 128;
  Value record_;
};

/// Whether `test` passes the key of `value` or of one of the `levels` containers above it.
bool under_key(const Receipt& receipt, Value value, int levels, const auto& test) {
  for (; value && levels >= 0; value = value.parent(), --levels) {
    if (value.key_id() != k_no_key && test(receipt.name(value))) return true;
  }
  return false;
}
/// Whether `value` is `container` or lies inside it.
bool lies_within(Value value, Value container);
/// The nearest record at or above `value` that is an item of a list; missing if there is none.
Value enclosing_item(Value value);
/// The string member that names a record, as "name" or "case_id" do; missing if there is none.
Value case_name(const Receipt& receipt, Value record);
/// Whether the value is a number that is a time or a rate, or holds one.
bool holds_a_timing(const Receipt& receipt, Value value);
/// For messages: the case that holds the value, then the keys below it, as in "sort-1k warm_ms".
std::string case_label(const Receipt& receipt, Value value);

}  // namespace benchaudit
