// Builds a Document from a reader's events.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "document/document.h"

namespace benchaudit {

/// A number as a reader understood it.
struct Printed {
  double value = 0;
  int last_digit = 0;
  bool integer = false;
  bool quoted = false;
};

/// `value` with the precision shown by `token`, a plain decimal such as "-1.250e3".
Printed printed_as(double value, std::string_view token);

/// Offsets are into the text that is given to `finish`. Inside an object, call `key` before each value.
class DocumentBuilder {
 public:
  DocumentBuilder();

  void reserve(std::size_t nodes) { document_->nodes_.reserve(nodes); }
  /// Returns the key's id, by which a reader can see a repeat or name the key again without a lookup.
  KeyId key(std::string_view key);
  void key(KeyId key) { next_key_ = key; }
  /// The key that came after the last one before, which a reader can try first. It may be `k_no_key`.
  KeyId expected_key() const { return successor_[last_key_]; }
  void take_expected_key() { next_key_ = last_key_ = expected_key(); }
  /// Says that the values of `key` are in `unit`, which the key does not state.
  void set_unit(KeyId key, std::string_view unit);
  std::string_view key_text(KeyId key) const { return document_->key(key); }

  void begin_object(std::size_t offset) { begin(Kind::object, offset); }
  void begin_array(std::size_t offset) { begin(Kind::array, offset); }
  void end();

  void null(std::size_t offset) { add(Kind::null, offset); }
  void boolean(bool value, std::size_t offset) { add(Kind::boolean, offset).number = value ? 1 : 0; }
  /// `length` bytes at `offset` are the number's printed text.
  void number(const Printed& number, std::size_t offset, std::size_t length);
  /// A string whose content is copied.
  void string(std::string_view content, std::size_t offset);
  /// A string whose content is `length` bytes of the text at `start`.
  void string_in_text(std::size_t start, std::size_t length, std::size_t offset) {
    add_string(start, length, offset);
  }

  std::size_t depth() const { return open_.size(); }

  /// Closes what is still open. With no value added, the root is missing.
  std::unique_ptr<Document> finish(std::string text, std::string format);

 private:
  Node& add(Kind kind, std::size_t offset);
  Node& add_string(std::size_t start, std::size_t length, std::size_t offset);
  void begin(Kind kind, std::size_t offset);
  void adopt_children(NodeId parent);

  std::unique_ptr<Document> document_;
  std::vector<Node> pending_;      ///< The open containers and their children so far.
  std::vector<std::size_t> open_;  ///< Where each open container is in `pending_`.
  /// While the innermost container holds only scalars, they go straight to the document, from this node on.
  NodeId in_place_from_ = k_no_node;
  KeyId next_key_ = k_no_key;
  KeyId last_key_ = k_no_key;
  std::vector<KeyId> successor_{k_no_key};  ///< The key that last followed each key: rows repeat their order.
};

inline Node& DocumentBuilder::add(Kind kind, std::size_t offset) {
  Node& node = (in_place_from_ != k_no_node ? document_->nodes_ : pending_).emplace_back();
  node.kind = kind;
  node.key = next_key_;
  node.offset = static_cast<std::uint32_t>(offset);
  next_key_ = k_no_key;
  return node;
}

inline void DocumentBuilder::number(const Printed& number, std::size_t offset, std::size_t length) {
  Node& node = add(Kind::number, offset);
  node.number = number.value;
  node.integer = number.integer;
  node.quoted = number.quoted;
  node.printed_length = static_cast<std::uint8_t>(std::min<std::size_t>(length, 255));
  node.last_digit = static_cast<std::int8_t>(std::clamp(number.last_digit, -127, 127));
}

}  // namespace benchaudit
