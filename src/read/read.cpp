#include "read/read.h"

#include "read/checksum_list.h"
#include "read/json.h"
#include "util/text.h"

namespace benchaudit::read {

Reading read_document(std::string bytes, std::string_view path, const Limits& limits) {
  if (is_checksum_list(std::string_view(bytes).substr(0, k_head_bytes), path))
    return read_checksum_list(std::move(bytes), path);
  DocumentBuilder builder;
  builder.reserve(bytes.size() / 8);
  const Extent whole{0, bytes.size()};
  if (auto fault = parse_json(bytes, {&whole, 1}, builder, limits))
    return {DocumentBuilder().finish(std::move(bytes), "json"), {std::move(*fault)}};
  return {builder.finish(std::move(bytes), "json")};
}

bool worth_reading(std::string_view head, std::string_view path) {
  return path.ends_with(".json") || is_checksum_list(head, path);
}

}  // namespace benchaudit::read
