#include "document/builder.h"

#include <algorithm>
#include <utility>

#include "util/text.h"

namespace benchaudit {

Printed printed_as(double value, std::string_view token) {
  const std::size_t size = token.size();
  std::size_t i = token.starts_with('-') || token.starts_with('+') ? 1 : 0;
  const std::size_t digits_start = i;
  while (i < size && is_digit(token[i])) ++i;
  Printed printed{.value = value, .integer = i == size && i > digits_start};
  if (i < size && token[i] == '.') {
    for (++i; i < size && is_digit(token[i]); ++i) --printed.last_digit;
  }
  if (i + 1 < size && to_lower(token[i]) == 'e') {
    int exponent = 0;
    for (const char c : token.substr(i + 1)) {
      if (is_digit(c)) exponent = std::min(exponent * 10 + (c - '0'), 9999);
    }
    printed.last_digit += token[i + 1] == '-' ? -exponent : exponent;
  }
  return printed;
}

DocumentBuilder::DocumentBuilder() : document_(std::make_unique<Document>()) {}

KeyId DocumentBuilder::key(std::string_view key) {
  KeyId id = successor_[last_key_];
  if (id == k_no_key || document_->keys_[id] != key) {
    if (const auto known = document_->find_key(key)) {
      id = *known;
    } else {
      id = static_cast<KeyId>(document_->keys_.size());
      document_->keys_.emplace_back(document_->key_storage_.emplace_back(key));
      document_->key_ids_.emplace(document_->keys_.back(), id);
      successor_.push_back(k_no_key);
    }
    successor_[last_key_] = id;
  }
  last_key_ = id;
  next_key_ = id;
  return id;
}

void DocumentBuilder::set_unit(KeyId key, std::string_view unit) {
  document_->keys_with_units_[key].assign(document_->keys_[key]).append(" ").append(unit);
}

void DocumentBuilder::begin(Kind kind, std::size_t offset) {
  std::vector<Node>& nodes = document_->nodes_;
  if (const NodeId first = std::exchange(in_place_from_, k_no_node); first != k_no_node) {
    pending_.insert(pending_.end(), nodes.begin() + first, nodes.end());
    nodes.resize(first);
  }
  open_.push_back(pending_.size());
  add(kind, offset).range = {0, 0};
  in_place_from_ = static_cast<NodeId>(nodes.size());
}

void DocumentBuilder::adopt_children(NodeId parent) {
  std::vector<Node>& nodes = document_->nodes_;
  if (nodes[parent].kind != Kind::array && nodes[parent].kind != Kind::object) return;
  const Node::Range children = nodes[parent].range;
  for (NodeId id = children.first; id < children.first + children.count; ++id) nodes[id].parent = parent;
}

void DocumentBuilder::end() {
  std::vector<Node>& nodes = document_->nodes_;
  const std::size_t container = open_.back();
  open_.pop_back();
  if (const NodeId first = std::exchange(in_place_from_, k_no_node); first != k_no_node) {
    pending_.back().range = {first, static_cast<std::uint32_t>(nodes.size() - first)};
    return;
  }
  const auto first = static_cast<NodeId>(nodes.size());
  nodes.insert(nodes.end(), pending_.begin() + static_cast<std::ptrdiff_t>(container) + 1, pending_.end());
  pending_.resize(container + 1);
  pending_.back().range = {first, static_cast<std::uint32_t>(nodes.size() - first)};
  // Only now do the children have ids that their own children can point back to.
  for (NodeId id = first; id < nodes.size(); ++id) adopt_children(id);
}

void DocumentBuilder::string(std::string_view content, std::size_t offset) {
  add_string(document_->pool_.size(), content.size(), offset).pooled = true;
  document_->pool_ += content;
}

Node& DocumentBuilder::add_string(std::size_t start, std::size_t length, std::size_t offset) {
  Node& node = add(Kind::string, offset);
  node.range = {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(length)};
  return node;
}

std::unique_ptr<Document> DocumentBuilder::finish(std::string text, std::string format) {
  while (!open_.empty()) end();
  if (!pending_.empty()) {
    document_->root_ = static_cast<NodeId>(document_->nodes_.size());
    document_->nodes_.push_back(pending_.front());
    adopt_children(document_->root_);
  }
  document_->text_ = std::move(text);
  document_->format_ = std::move(format);
  return std::move(document_);
}

}  // namespace benchaudit
