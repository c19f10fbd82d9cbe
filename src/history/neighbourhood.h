// A commit as one receipt of a long series sees it.
#pragma once

#include <string>

#include "source/source.h"

namespace benchaudit::history {

/// `source`, but the folder of `path` lists only the nearest of the files whose names differ from its own in
/// digits alone. An audit compares a receipt only with near ones, and going over them all at each commit
/// would make the history of an archive quadratic. A receipt that names one of them sees them all.
SourcePtr neighbourhood_of(SourcePtr source, std::string path);

}  // namespace benchaudit::history
