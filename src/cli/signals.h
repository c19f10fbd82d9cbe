#pragma once

namespace benchaudit::cli {

/// Call once, on the main thread. A closed pipe or a file size limit becomes a failed write, and Ctrl-C ends
/// the process, but not while an output file is half written.
void handle_signals();

}  // namespace benchaudit::cli
