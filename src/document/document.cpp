#include "document/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

#include "util/text.h"

namespace benchaudit {
namespace {

void append_pointer(Value value, std::string& pointer) {
  const Value parent = value.parent();
  if (!parent) return;
  append_pointer(parent, pointer);
  pointer += '/';
  if (parent.is_array()) {
    pointer += std::to_string(value.index());
    return;
  }
  for (const char c : value.key()) {
    if (c == '~' || c == '/') {
      pointer += c == '~' ? "~0" : "~1";
    } else {
      pointer += c;
    }
  }
}

std::string unescape_segment(std::string_view segment) {
  std::string key;
  for (std::size_t i = 0; i < segment.size(); ++i) {
    const bool escape = segment[i] == '~' && i + 1 < segment.size();
    key += !escape ? segment[i] : segment[++i] == '1' ? '/' : '~';
  }
  return key;
}

std::uint64_t mix_hash(std::uint64_t hash) {
  hash = (hash ^ (hash >> 32U)) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29U);
}

/// In blocks of a fixed size, which the compiler turns into vector code.
int count_line_breaks(std::string_view text) {
  constexpr std::size_t k_block = 128;
  int breaks = 0;
  for (; text.size() >= k_block; text.remove_prefix(k_block)) {
    std::uint8_t in_block = 0;
    for (std::size_t i = 0; i < k_block; ++i) in_block += text.data()[i] == '\n' ? 1 : 0;
    breaks += in_block;
  }
  return breaks + static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

bool starts_code_point(char c) {
  return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U;
}

}  // namespace

Value Value::operator[](std::string_view key) const {
  if (!is_object()) return {};
  for (std::size_t i = size(); i-- > 0;) {
    if (at(i).key() == key) return at(i);
  }
  return {};
}

std::string Value::pointer() const {
  std::string pointer;
  append_pointer(*this, pointer);
  return pointer;
}

Value Document::at_pointer(std::string_view pointer) const {
  if (pointer.empty()) return root();
  if (pointer.front() != '/') return {};
  Value value = root();
  for (const std::string_view segment : split(pointer.substr(1), '/')) {
    if (!value.is_array()) {
      value = value[unescape_segment(segment)];
      continue;
    }
    std::size_t index = 0;
    const auto [end, problem] = std::from_chars(segment.data(), segment.data() + segment.size(), index);
    value = problem == std::errc() && end == segment.data() + segment.size() ? value.at(index) : Value();
  }
  return value;
}

std::string_view Document::key_with_unit(KeyId key) const {
  const auto found = keys_with_units_.find(key);
  return found != keys_with_units_.end() ? found->second : keys_[key];
}

std::optional<KeyId> Document::find_key(std::string_view key) const {
  const auto found = key_ids_.find(key);
  return found != key_ids_.end() ? std::optional(found->second) : std::nullopt;
}

std::span<const NodeId> Document::members(KeyId key) const {
  if (member_starts_.empty()) {
    member_starts_.assign(keys_.size() + 1, 0);
    for (const Node& node : nodes_) member_starts_[node.key + 1] += node.key != k_no_key ? 1 : 0;
    std::partial_sum(member_starts_.begin(), member_starts_.end(), member_starts_.begin());
    members_.resize(member_starts_.back());
    std::vector<std::uint32_t> next(member_starts_);
    for (NodeId id = 0; id < nodes_.size(); ++id) {
      if (nodes_[id].key != k_no_key) members_[next[nodes_[id].key]++] = id;
    }
    const auto earlier = [&](NodeId a, NodeId b) { return nodes_[a].offset < nodes_[b].offset; };
    for (std::size_t k = 1; k < keys_.size(); ++k) {
      const auto first = members_.begin() + member_starts_[k];
      const auto last = members_.begin() + member_starts_[k + 1];
      if (!std::is_sorted(first, last, earlier)) std::stable_sort(first, last, earlier);
    }
  }
  return std::span(members_).subspan(member_starts_[key], member_starts_[key + 1] - member_starts_[key]);
}

Position Document::position(std::uint32_t offset) const {
  const std::size_t end = std::min<std::size_t>(offset, text_.size());
  // Findings come in runs of rising offsets, so counting on from the last one keeps a report linear.
  if (end < counted_to_) {
    counted_to_ = 0;
    counted_position_ = {};
  }
  std::string_view rest = text().substr(counted_to_, end - counted_to_);
  if (const std::size_t last_break = rest.rfind('\n'); last_break != std::string_view::npos) {
    counted_position_.line += count_line_breaks(rest);
    counted_position_.column = 1;
    rest.remove_prefix(last_break + 1);
  }
  counted_position_.column += static_cast<int>(std::count_if(rest.begin(), rest.end(), starts_code_point));
  counted_to_ = end;
  return counted_position_;
}

bool same_content(Value a, Value b) {
  if (a.kind() != b.kind() || a.size() != b.size()) return false;
  switch (a.kind()) {
    case Kind::boolean:
      return a.is_true() == b.is_true();
    case Kind::number:
      return a.number() == b.number() || (std::isnan(a.number()) && std::isnan(b.number()));
    case Kind::string:
      return a.text() == b.text();
    case Kind::array:
    case Kind::object:
      for (std::size_t i = 0; i < a.size(); ++i) {
        const bool in_place = a.is_array() || a.at(i).key() == b.at(i).key();
        if (!same_content(a.at(i), in_place ? b.at(i) : b[a.at(i).key()])) return false;
      }
      return true;
    default:
      return true;
  }
}

std::uint64_t content_hash(Value value) {
  auto hash = static_cast<std::uint64_t>(value.kind()) + (value.is_true() ? 16 : 0);
  if (value.is_string()) return stable_hash(value.text());
  // Adding zero turns -0 into 0.
  if (value.is_number() && !std::isnan(value.number()))
    hash += std::bit_cast<std::uint64_t>(value.number() + 0.0);
  for (const Value child : value) {
    hash = value.is_array() ? mix_hash(hash) + content_hash(child)
                            : hash + stable_hash(child.key(), content_hash(child));
  }
  return mix_hash(hash);
}

std::string show(Value value) {
  switch (value.kind()) {
    case Kind::missing:
      return "nothing";
    case Kind::null:
      return "null";
    case Kind::boolean:
      return value.is_true() ? "true" : "false";
    case Kind::number:
      return value.text().empty() ? show_number(value.number()) : std::string(value.text());
    case Kind::string:
      return fmt::format("\"{}\"", clip(value.text(), 80));
    case Kind::array:
      return fmt::format("a list of {}", value.size());
    case Kind::object:
      return fmt::format("an object of {}", counted(value.size(), "field"));
  }
  return {};
}

}  // namespace benchaudit
