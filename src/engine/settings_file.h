// Reads benchaudit.toml.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "claims/rule.h"
#include "claims/settings.h"

namespace benchaudit::engine {

inline constexpr std::string_view k_settings_file = "benchaudit.toml";

/// A rule id or family that a user wrote. It can be checked only once the packs are loaded.
struct Mention {
  std::string selector;
  std::string place;  ///< "file:line:column", or a flag.
};

struct SettingsFile {
  Settings settings;
  std::vector<Mention> mentions;
};

/// Throws `Error` with `name`, the line and the mistake.
SettingsFile parse_settings(std::string_view text, const std::string& name);

/// Throws `Error` for a mention that selects none of `rules`.
void check_mentions(const std::vector<Mention>& mentions, const std::vector<const Rule*>& rules);

}  // namespace benchaudit::engine
