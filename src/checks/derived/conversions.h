// One quantity that an object states in two units.
#pragma once

#include <vector>

#include "checks/derived/formula.h"
#include "claims/receipt.h"

namespace benchaudit::derived {

struct Conversion {
  struct Row {
    Value claim, source;
    bool holds = false;
  };
  Formula formula;
  std::vector<Row> rows;  ///< Every object that has the two keys.
  std::size_t holding = 0;
};

std::vector<Conversion> find_conversions(const Receipt& receipt);
void check_conversions(Receipt& receipt);

}  // namespace benchaudit::derived
