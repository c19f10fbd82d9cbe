#include "read/checksum_list.h"

namespace benchaudit::read {

bool is_checksum_list(std::string_view, std::string_view) {
  return false;
}
Reading read_checksum_list(std::string, std::string_view) {
  return {std::make_unique<Document>()};
}

}  // namespace benchaudit::read
