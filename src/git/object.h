// Git's objects, as plain values.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "util/text.h"

namespace benchaudit::git {

struct ObjectId {
  std::array<char, 20> bytes{};

  bool operator==(const ObjectId&) const = default;
  std::string hex() const { return to_hex({bytes.data(), bytes.size()}); }
  /// For messages.
  std::string brief() const { return hex().substr(0, 12); }

  struct Hash {
    std::size_t operator()(const ObjectId& id) const {
      std::size_t hash = 0;
      std::memcpy(&hash, id.bytes.data(), sizeof hash);
      return hash;
    }
  };
};

struct Commit {
  ObjectId id;
  ObjectId tree;
  std::vector<ObjectId> parents;  ///< Empty where a shallow clone cuts the history off.
  bool cut_off = false;           ///< It has parents that this clone does not follow.
  std::int64_t committed = 0;     ///< In seconds since 1970.
  std::int64_t authored = 0;
  std::string author;
  std::string subject;
};

/// What a tree holds under one name.
struct Item {
  enum class Type : std::uint8_t { none, file, folder, link, submodule };
  Type type = Type::none;
  ObjectId id;

  bool operator==(const Item&) const = default;
  explicit operator bool() const { return type != Type::none; }
  bool is_file() const { return type == Type::file; }
};

/// The id and the subject: `1a2b3c4d5e6f ("Tune the kernel")`.
inline std::string describe(const Commit& commit) {
  return commit.id.brief() + " (\"" + clip(commit.subject, 60) + "\")";
}

}  // namespace benchaudit::git
