#include "checks/suspicious/suspicious.h"

namespace benchaudit::suspicious {

void check(Receipt&) {}
std::vector<SeriesSignature> signatures(const Receipt&) {
  return {};
}
std::vector<std::pair<std::size_t, Finding>> compare_receipts(const std::vector<ReceiptReport>&) {
  return {};
}

}  // namespace benchaudit::suspicious
