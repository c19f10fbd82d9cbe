#include "report/json_writer.h"

#include <cmath>

#include "report/escape.h"
#include "util/text.h"

namespace benchaudit::report {

JsonWriter& JsonWriter::key(std::string_view name) {
  separate();
  out_ << "\"" << name << "\": ";
  after_value_ = false;
  return *this;
}

void JsonWriter::string(std::string_view text) {
  separate();
  out_ << json_string(text);
}

void JsonWriter::number(double value) {
  if (!std::isfinite(value)) {
    string(std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
    return;
  }
  separate();
  out_.print("{}", value + 0.0);  // Without the sum, -0 would be read back as another number.
}

void JsonWriter::boolean(bool value) {
  separate();
  out_ << (value ? "true" : "false");
}

void JsonWriter::scalar(const Scalar& value) {
  if (const auto* flag = std::get_if<bool>(&value)) {
    boolean(*flag);
  } else if (const auto* real = std::get_if<double>(&value)) {
    number(*real);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    string(*text);
  } else {
    separate();
    out_ << "null";
  }
}

void JsonWriter::strings(const std::vector<std::string>& texts) {
  array([&] {
    for (const std::string& text : texts) string(text);
  });
}

void JsonWriter::path_member(std::string_view name, std::string_view path) {
  key(name).string(path);
  if (valid_utf8(path) != path) key(std::string(name) + "_hex").string(to_hex(path));
}

JsonWriter& JsonWriter::new_line() {
  line_pending_ = true;
  return *this;
}

void JsonWriter::separate() {
  if (after_value_) out_ << (line_pending_ ? "," : ", ");
  if (line_pending_) out_ << std::string_view("\n            ").substr(0, depth_ + 1);
  line_pending_ = false;
  after_value_ = true;
}

void JsonWriter::open(std::string_view bracket) {
  separate();
  out_ << bracket;
  ++depth_;
  after_value_ = false;
}

void JsonWriter::close(std::string_view bracket) {
  out_ << bracket;
  --depth_;
  after_value_ = true;
}

}  // namespace benchaudit::report
