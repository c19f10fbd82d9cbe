#include "read/read.h"

#include <algorithm>

#include "claims/limits.h"
#include "read/json.h"
#include "targets.h"

namespace benchaudit::fuzz {
namespace {

void check_tree(const Document& document) {
  for (NodeId id = 0; id < document.node_count(); ++id) {
    const Value value = document.value(id);
    require(value.offset() <= document.text().size(), "a value starts inside the text");
    require(value == document.root() || value.parent().at(value.index()) == value,
            "a value is its parent's child");
    require(value.parent().is_object() || value.key_id() == k_no_key, "only members have keys");
    require(!value.is_string() || value.text().size() == value.node().range.count,
            "a string lies inside its store");
  }
}

}  // namespace

void read_target(std::string_view input) {
  const std::string_view path = input.substr(0, input.find('\n'));
  const std::string_view bytes = input.substr(std::min(path.size() + 1, input.size()));
  read::Limits limits = reading_limits(Settings{});
  limits.unpacked_bytes = 1 << 20;
  read::worth_reading(bytes.substr(0, read::k_head_bytes), path);
  const read::Reading reading = read::read_document(std::string(bytes), path, limits);
  const Document& document = *reading.document;
  check_tree(document);
  const bool holds_names = document.format() == "checksums" || document.format() == "bagit";
  require(holds_names || read::is_utf8(document.text()),
          "the text is UTF-8, but for the file names of a list");
  bool refused = false;
  for (const read::Remark& remark : reading.remarks) {
    require(remark.offset <= document.text().size(), "a remark points into the text");
    refused |= remark.kind != read::Remark::Kind::repaired && remark.kind != read::Remark::Kind::ambiguous;
  }
  require(refused == !document.root(), "a file has a tree, or a reason why it has none");
}

}  // namespace benchaudit::fuzz
