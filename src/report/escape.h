// Keeps text from a receipt as text. Every function here replaces a byte that is not UTF-8 by U+FFFD.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace benchaudit::report {

std::string valid_utf8(std::string_view text);

/// One line that is safe on a terminal and in a CI log: control characters, invisible ones and the openings
/// of workflow commands are written as escapes, such as `\n` and `\u202e`.
std::string printable(std::string_view text);

/// `printable`, for the start of a line, where "::" would open a workflow command.
std::string printable_at_line_start(std::string_view text);

/// With its quotes. It decodes to `text`, yet is safe in a log and inside an HTML script element.
std::string json_string(std::string_view text);

/// `printable`, for element content and attribute values of XML and HTML.
std::string markup_text(std::string_view text);

/// `printable`, for a paragraph or table cell of GitHub's Markdown.
std::string markdown_text(std::string_view text);

/// `text` with what stands between backticks put through `code`, and the rest through `plain`. Backticks that
/// do not pair up are plain.
std::string with_code_spans(std::string_view text, std::string (*plain)(std::string_view),
                            std::string (*code)(std::string_view));

/// A path as the path part of a URI.
std::string uri_path(std::string_view path);

/// The bytes of the first `count` code points.
std::string_view first_code_points(std::string_view text, std::size_t count);

/// How many terminal columns printable text takes.
std::size_t display_width(std::string_view text);

}  // namespace benchaudit::report
