// Turns the expressions and texts of a pack into Lua.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "util/result.h"

namespace benchaudit::packs {

/// In an expression a bare name is a field and a called name is a function, so that `median(samples)` works
/// in a row that has a `median`. Fields are looked up in `_ENV` and functions in `_H`.
class Translator {
 public:
  /// `functions` is the pack's own Lua, whose top-level functions expressions may use.
  explicit Translator(std::string_view functions = {});

  /// A Lua expression, or statements that end in a `return`. Fails for a call of an unknown function.
  Result<std::string> expression(std::string_view source) const;
  /// An expression for text with `{expression}` parts. Text that is a single such part keeps its type.
  Result<std::string> text(std::string_view source) const;

 private:
  std::vector<std::string> own_;
};

/// A Lua string literal on one line.
std::string lua_literal(std::string_view text);

}  // namespace benchaudit::packs
