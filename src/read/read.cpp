#include "read/read.h"

namespace benchaudit::read {

Reading read_document(std::string, std::string_view, const Limits&) {
  return {std::make_unique<Document>()};
}
bool worth_reading(std::string_view, std::string_view) {
  return true;
}

}  // namespace benchaudit::read
