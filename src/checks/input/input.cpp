#include "checks/input/input.h"

namespace benchaudit::input {

void check(Receipt&, const std::vector<read::Remark>&) {}
bool is_receipt(const Receipt&) {
  return true;
}

}  // namespace benchaudit::input
