// Helpers that read the files round a receipt. None can leave the audit root.
#include <fmt/core.h>

#include <algorithm>

#include "packs/helpers.h"
#include "packs/session.h"
#include "read/gzip.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

/// A tree takes about this many bytes for each byte of its text.
constexpr std::size_t k_tree_growth = 4;

/// Argument 1 as a path in the source. It is relative to the receipt's folder, or after a '/' to the audit
/// root.
std::optional<std::string> source_path(lua_State* lua) {
  Session& session = Session::of(lua);
  session.sandbox.check_limits();
  const std::string_view written = string_at(lua, 1);
  return written.starts_with('/') ? resolve_path("", written.substr(1))
                                  : resolve_path(parent_path(session.receipt.path), written);
}

int lacking(lua_State* lua, const Failure& why) {
  const std::string name = clip(string_at(lua, 1), 120);
  Session::of(lua).note_missing(why.kind == Failure::Kind::missing
                                    ? fmt::format("`{}` is absent", name)
                                    : fmt::format("`{}`: {}", name, why.message));
  lua_pushnil(lua);
  return 1;
}

/// Calls `use` with the path; if it fails, the claim becomes unverifiable.
int with_path(lua_State* lua, FunctionRef<Result<void>(Session&, const std::string&)> use) {
  const auto path = source_path(lua);
  if (!path) return lacking(lua, {"it lies outside the audit root"});
  const auto used = use(Session::of(lua), *path);
  return used ? 1 : lacking(lua, used.error());
}

int read_neighbour(lua_State* lua) {
  return with_path(lua, [](Session& session, const std::string& path) {
    const auto entry = session.receipt.source.stat(path);
    if (entry && session.opened.insert(path).second) session.sandbox.charge(entry->size * k_tree_growth);
    std::string to_root;
    for (std::string_view up = parent_path(session.receipt.path); !up.empty(); up = parent_path(up))
      to_root += "../";
    return session.receipt.neighbour(to_root + path).map([&](const Document* document) {
      session.push(document->root());
    });
  });
}

template <bool unpack>
int read_text(lua_State* lua) {
  return with_path(lua, [&](Session& session, const std::string& path) -> Result<void> {
    const std::size_t limit = session.sandbox.allowed_bytes() / 2;
    auto bytes = session.receipt.source.read(path, limit);
    if (unpack && bytes && read::is_gzip(*bytes)) bytes = read::gunzip(*bytes, limit);
    if (!bytes) return tl::unexpected(bytes.error());
    push_string(lua, *bytes);
    return {};
  });
}

int file_exists(lua_State* lua) {
  const auto path = source_path(lua);
  lua_pushboolean(lua, path && Session::of(lua).receipt.source.stat(*path) ? 1 : 0);
  return 1;
}

int file_is_link(lua_State* lua) {
  return with_path(lua, [&](Session& session, const std::string& path) {
    return session.receipt.source.list(std::string(parent_path(path)))
        .map([&](const std::vector<Entry>& entries) {
          const auto is_it = [&](const Entry& entry) {
            return entry.type == Entry::Type::link && entry.name == file_name(path);
          };
          lua_pushboolean(lua, std::any_of(entries.begin(), entries.end(), is_it) ? 1 : 0);
        });
  });
}

int file_size(lua_State* lua) {
  return with_path(lua, [&](Session& session, const std::string& path) {
    return session.receipt.source.stat(path).map(
        [&](const Entry& entry) { lua_pushinteger(lua, static_cast<lua_Integer>(entry.size)); });
  });
}

int list_files(lua_State* lua) {
  if (lua_gettop(lua) == 0) lua_pushstring(lua, ".");
  return with_path(lua, [&](Session& session, const std::string& path) {
    return session.receipt.source.list(path).map([&](const std::vector<Entry>& entries) {
      lua_newtable(lua);
      lua_Integer count = 0;
      for (const Entry& entry : entries) {
        push_string(lua, entry.type == Entry::Type::folder ? entry.name + "/" : entry.name);
        lua_rawseti(lua, -2, ++count);
      }
    });
  });
}

Algorithm algorithm_argument(lua_State* lua) {
  const char* const names[] = {"md5", "sha1", "sha224", "sha256", "sha384", "sha512", nullptr};
  constexpr Algorithm k_algorithms[] = {Algorithm::md5,    Algorithm::sha1,   Algorithm::sha224,
                                        Algorithm::sha256, Algorithm::sha384, Algorithm::sha512};
  return k_algorithms[luaL_checkoption(lua, 2, "sha256", names)];
}

int file_digest(lua_State* lua) {
  return with_path(lua, [&](Session& session, const std::string& path) {
    return digest_of_file(session.receipt.source, path, algorithm_argument(lua))
        .map([&](const FileDigest& digest) { push_string(lua, digest.hex); });
  });
}

int text_digest(lua_State* lua) {
  Sandbox::of(lua).check_limits();
  push_string(lua, digest_of(string_at(lua, 1), algorithm_argument(lua)));
  return 1;
}

constexpr luaL_Reg k_file_helpers[] = {
    {"file", read_neighbour},       {"file_digest", file_digest},    {"file_exists", file_exists},
    {"file_size", file_size},       {"file_text", read_text<false>}, {"file_unpacked", read_text<true>},
    {"file_is_link", file_is_link}, {"files", list_files},           {"text_digest", text_digest}};

}  // namespace

Helpers file_helpers() {
  return k_file_helpers;
}

}  // namespace benchaudit::packs
