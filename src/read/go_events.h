// The output of `go test -json`, in which events carry the pieces of the ordinary text.
#pragma once

#include <string>

#include "document/document.h"

namespace benchaudit::read {

/// The text that the events carry, each piece at its own offset in the file and with line feeds everywhere
/// else. Empty if the document is no list of such events.
std::string text_of_go_events(const Document& events);

}  // namespace benchaudit::read
