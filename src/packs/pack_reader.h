// Reads a pack's file. Each function throws `Error`, naming the file and line, for a mistake.
#pragma once

#include <string>
#include <string_view>

#include "packs/pack.h"
#include "packs/rule_book.h"

namespace benchaudit::packs {

/// A user's pack. Its rules are added to `book`, and its Lua is checked for syntax.
Pack read_user_pack(const std::string& file, std::string_view text, RuleBook& book);

// A built-in pack is read in parts, each only when it is needed, to keep start-up short.
Match read_builtin_match(const std::string& file, std::string_view text);
void read_builtin_rules(const std::string& file, std::string_view text, RuleBook& book);
/// An id that `book` cannot find is defined in it.
Pack read_builtin_pack(const std::string& file, std::string_view text, RuleBook& book);

}  // namespace benchaudit::packs
