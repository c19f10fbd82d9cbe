// Finds members by name, whatever the casing of the receipt's keys.
#pragma once

#include <optional>
#include <string_view>

#include "document/document.h"

namespace benchaudit::packs {

/// The key with that spelling or, if the document has none, one that differs only in case, '_', '-' and ' '.
std::optional<KeyId> resolve_key(const Document& document, std::string_view name);
/// Quick in an object of any size.
Value member_of(Value object, KeyId key);
Value member_named(Value object, std::string_view name);

}  // namespace benchaudit::packs
