// The fields that a receipt has, by which receipts are sorted into shapes and recognised later.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "document/document.h"
#include "learn/check.h"

namespace benchaudit::learn {

class Outline {
 public:
  explicit Outline(Value root);

  /// Whether the two share most of the fields of the smaller.
  bool resembles(const Outline& other) const;
  /// Keeps the fields that both have.
  void narrow_to(const Outline& other);

  /// One check for each place that has fields in all its objects.
  std::vector<Check> required_fields() const;
  /// Selectors of some required fields, spread over the receipt.
  std::vector<std::string> landmarks() const;
  /// Every key that a root had.
  const std::set<std::string>& sections() const { return sections_; }
  /// Selectors for `[match]`, of which each still selects something if any one field is gone.
  std::vector<std::string> match_selectors() const;

 private:
  struct Site {
    std::vector<std::string> keys;  ///< In every object here, and not null.
    std::size_t objects = 0;
    std::size_t order = 0;
    bool has_rows = false;  ///< Its keys are the names of cases.
  };
  class Reader;

  std::vector<std::pair<std::string, const Site*>> sites_with_fields() const;

  std::map<std::string, Site> sites_;  ///< By selector.
  std::set<std::string> sections_;
  std::set<std::string> features_;
  std::size_t receipts_ = 1;
};

}  // namespace benchaudit::learn
