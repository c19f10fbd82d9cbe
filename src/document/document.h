// The one tree that every input format is read into.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace benchaudit {

using NodeId = std::uint32_t;
using KeyId = std::uint32_t;
inline constexpr NodeId k_no_node = std::numeric_limits<NodeId>::max();
/// The key of the root and of list items. It spells "".
inline constexpr KeyId k_no_key = 0;

enum class Kind : std::uint8_t { missing, null, boolean, number, string, array, object };

/// The children of a container are consecutive nodes.
struct Node {
  struct Range {
    std::uint32_t first;
    std::uint32_t count;
  };
  union {
    double number = 0;  ///< Also 0 or 1 for a boolean.
    Range range;        ///< Children, or the bytes of a string.
  };
  NodeId parent = k_no_node;
  KeyId key = k_no_key;
  std::uint32_t offset = 0;
  Kind kind = Kind::missing;
  bool integer : 1 = false;  ///< A number printed without a point or an exponent.
  bool pooled : 1 = false;   ///< A string whose bytes are in the pool, not in the source text.
  bool quoted : 1 = false;   ///< A number that was written as a string.
  std::uint8_t printed_length = 0;
  std::int8_t last_digit = 0;  ///< The power of ten of a number's last printed digit.
};

inline constexpr Node k_missing_node{};

class Document;

/// A cheap handle to a node. Every lookup on a missing value gives a missing value, so chains need one test.
class Value {
 public:
  Value() = default;
  Value(const Document* document, NodeId id);

  explicit operator bool() const { return document_ != nullptr; }
  bool operator==(const Value& other) const { return node_ == other.node_; }
  const Document* document() const { return document_; }
  NodeId id() const;

  Kind kind() const { return node().kind; }
  bool is_null() const { return kind() == Kind::null; }
  bool is_boolean() const { return kind() == Kind::boolean; }
  bool is_number() const { return kind() == Kind::number; }
  bool is_integer() const { return is_number() && node().integer; }
  bool is_string() const { return kind() == Kind::string; }
  bool is_array() const { return kind() == Kind::array; }
  bool is_object() const { return kind() == Kind::object; }
  bool is_container() const { return is_array() || is_object(); }

  /// NaN unless this is a number.
  double number() const { return is_number() ? node().number : std::numeric_limits<double>::quiet_NaN(); }
  int last_digit() const { return node().last_digit; }
  bool is_true() const { return is_boolean() && node().number != 0; }
  bool is_false() const { return is_boolean() && node().number == 0; }
  /// A string's content, or a number as it was printed; otherwise empty.
  std::string_view text() const;

  /// The number of children.
  std::size_t size() const { return is_container() ? node().range.count : 0; }
  Value at(std::size_t index) const {
    return index < size() ? Value(document_, first_child() + index) : Value();
  }
  /// The member with that key, by a linear search; the last one if the key is repeated.
  Value operator[](std::string_view key) const;
  Value member(KeyId key) const;

  Value parent() const { return {document_, node().parent}; }
  KeyId key_id() const { return node().key; }
  std::string_view key() const;
  /// The position among its parent's children.
  std::size_t index() const {
    return parent() ? static_cast<std::size_t>(node_ - parent().first_child()) : 0;
  }
  /// Where the value starts in `Document::text`.
  std::uint32_t offset() const { return node().offset; }
  /// The RFC 6901 pointer from the root.
  std::string pointer() const;

  /// Iterates over the children of a list or an object.
  struct Iterator {
    const Document* document;
    const Node* node;
    Value operator*() const { return {document, node}; }
    Iterator& operator++() {
      ++node;
      return *this;
    }
    bool operator==(const Iterator& other) const { return node == other.node; }
  };
  Iterator begin() const { return {document_, is_container() ? first_child() : node_}; }
  Iterator end() const { return {document_, is_container() ? first_child() + node_->range.count : node_}; }

  const Node& node() const { return *node_; }

 private:
  Value(const Document* document, const Node* node) : document_(document), node_(node) {}
  const Node* first_child() const;

  const Document* document_ = nullptr;
  const Node* node_ = &k_missing_node;
};

struct Position {
  int line = 1;
  int column = 1;  ///< In code points.
};

/// Immutable once built. Values point at it, so it neither moves nor copies. Use it from one thread at a
/// time.
class Document {
 public:
  Document() = default;
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  /// Missing if the file could not be read.
  Value root() const { return {this, root_}; }
  /// "json", "jsonl", "csv", "tsv", "checksums", "go-bench" and so on.
  std::string_view format() const { return format_; }
  /// The source as UTF-8.
  std::string_view text() const { return text_; }

  std::size_t node_count() const { return nodes_.size(); }
  Value value(NodeId id) const { return {this, id}; }
  Value at_pointer(std::string_view pointer) const;

  std::size_t key_count() const { return keys_.size(); }
  std::string_view key(KeyId key) const { return keys_[key]; }
  /// The key, followed by the unit that its values were written with if the key lacks it: "time ms".
  std::string_view key_with_unit(KeyId key) const;
  std::optional<KeyId> find_key(std::string_view key) const;
  /// Every member with that key, anywhere in the document, in source order.
  std::span<const NodeId> members(KeyId key) const;

  /// Ask in rising order of offset where you can: each call counts on from the one before.
  Position position(std::uint32_t offset) const;

 private:
  friend class Value;
  friend class DocumentBuilder;

  std::string text_;
  std::string pool_;
  std::string format_;
  std::vector<Node> nodes_;
  NodeId root_ = k_no_node;
  std::vector<std::string_view> keys_{""};
  std::deque<std::string> key_storage_;
  std::unordered_map<std::string_view, KeyId> key_ids_;
  std::unordered_map<KeyId, std::string> keys_with_units_;
  mutable std::vector<NodeId> members_;
  mutable std::vector<std::uint32_t> member_starts_;
  mutable std::size_t counted_to_ = 0;
  mutable Position counted_position_;
};

inline Value::Value(const Document* document, NodeId id) {
  if (id != k_no_node) *this = {document, document->nodes_.data() + id};
}

inline NodeId Value::id() const {
  return document_ != nullptr ? static_cast<NodeId>(node_ - document_->nodes_.data()) : k_no_node;
}

inline const Node* Value::first_child() const {
  return document_->nodes_.data() + node_->range.first;
}

inline std::string_view Value::text() const {
  if (is_string()) {
    const std::string& bytes = node_->pooled ? document_->pool_ : document_->text_;
    return std::string_view(bytes).substr(node_->range.first, node_->range.count);
  }
  return is_number() ? document_->text().substr(node_->offset, node_->printed_length) : std::string_view();
}

inline Value Value::member(KeyId key) const {
  if (!is_object()) return {};
  const Node* const first = first_child();
  for (std::size_t i = size(); i-- > 0;) {
    if (first[i].key == key) return {document_, first + i};
  }
  return {};
}

inline std::string_view Value::key() const {
  return document_ != nullptr ? document_->keys_[node().key] : std::string_view();
}

/// Whether two values, of any documents, have the same content. Numbers are compared exactly.
bool same_content(Value a, Value b);
/// A hash that is equal for values with the same content.
std::uint64_t content_hash(Value value);
/// A short form for messages: a scalar as written, a container by its size.
std::string show(Value value);

}  // namespace benchaudit
