#include "read/catch2.h"

#include <fmt/core.h>

#include <new>
#include <pugixml.hpp>

#include "read/number.h"
#include "util/text.h"

namespace benchaudit::read {
namespace {

/// Where the root element starts, if it starts a line or follows the XML declaration.
std::size_t catch2_start(std::string_view text) {
  for (std::size_t at = text.find("<Catch"); at != std::string_view::npos; at = text.find("<Catch", at + 1)) {
    const std::string_view rest = text.substr(at);
    if (!rest.starts_with("<Catch ") && !rest.starts_with("<Catch>") && !rest.starts_with("<Catch2TestRun"))
      continue;
    if (at == 0 || is_space(text[at - 1]) || text[at - 1] == '>') return at;
  }
  return std::string_view::npos;
}

class Catch2Reader : private pugi::xml_tree_walker {
 public:
  explicit Catch2Reader(Draft& draft) : draft_(draft), buffer_(draft.text) {}

  Reading read() && {
    const std::size_t start = catch2_start(buffer_);
    const std::size_t end = root_end(start);
    pugi::xml_document xml;
    const pugi::xml_parse_result parsed = xml.load_buffer_inplace(buffer_.data() + start, end - start,
                                                                  pugi::parse_default, pugi::encoding_utf8);
    if (parsed.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!parsed) {
      return draft_.refuse(closed_ ? fmt::format("the XML is malformed: {}", to_lower(parsed.description()))
                                   : "the file is cut off: its root element is never closed",
                           closed_ ? start + static_cast<std::size_t>(parsed.offset) : end, "catch2");
    }
    xml.traverse(*this);
    build(xml.document_element());
    return draft_.finish(builder_, is_plain_test_report() ? "catch2-tests" : "catch2");
  }

 private:
  /// Finds the root's end tag, and notes any text around the XML.
  std::size_t root_end(std::size_t start) {
    const std::string_view text = draft_.text;
    const std::string_view tag = text.substr(start).starts_with("<Catch2") ? "</Catch2TestRun>" : "</Catch>";
    const std::size_t found = text.find(tag, start);
    closed_ = found != std::string_view::npos;
    const std::size_t end = closed_ ? found + tag.size() : text.size();
    if (catch2_start(text.substr(end)) != std::string_view::npos) {
      draft_.ambiguous("the file holds more than one Catch2 run, and only the first was read", end);
    } else if (!trim(text).starts_with('<') || !trim(text.substr(end)).empty()) {
      draft_.repaired("text around the XML, such as log lines, was skipped", 0);
    }
    return end;
  }

  /// A failed or empty run may have been meant to measure something; one that passed without doing so was
  /// not.
  bool is_plain_test_report() const {
    const auto passed = [](pugi::xml_node test) {
      return test.child("OverallResult").attribute("success").as_bool();
    };
    return benchmarks_.empty() && !test_cases_.empty() &&
           std::all_of(test_cases_.begin(), test_cases_.end(), passed);
  }

  bool for_each(pugi::xml_node& node) override {
    const std::string_view name = node.name();
    if (name == "TestCase") test_cases_.push_back(node);
    if (name == "BenchmarkResults") benchmarks_.push_back(node);
    return true;
  }

  /// Parsed in place, every name and value points into the buffer.
  std::size_t offset_of(const char* text) const { return static_cast<std::size_t>(text - buffer_.data()); }

  void add_attributes(pugi::xml_node element) {
    for (const pugi::xml_attribute attribute : element.attributes()) {
      const std::string_view name = attribute.name();
      const std::string_view value = attribute.value();
      const std::size_t offset = offset_of(value.empty() ? name.data() : value.data());
      const bool is_text = name == "name" || name == "message" || name.ends_with("version");
      builder_.key(name);
      if (const auto number = is_text ? std::nullopt : plain_number(value)) {
        builder_.number(*number, offset, value.size());
      } else if (!is_text && (value == "true" || value == "false")) {
        builder_.boolean(value == "true", offset);
      } else {
        builder_.string(value, offset);
      }
    }
  }

  void add_element(pugi::xml_node element, std::initializer_list<const char*> children) {
    builder_.begin_object(offset_of(element.name()) - 1);
    add_attributes(element);
    for (const char* name : children) {
      const pugi::xml_node child = element.child(name);
      if (child.empty()) continue;
      builder_.key(name);
      add_element(child, {});
    }
    builder_.end();
  }

  void add_list(std::string_view key, const std::vector<pugi::xml_node>& elements,
                std::initializer_list<const char*> children) {
    builder_.key(key);
    builder_.begin_array(0);
    for (const pugi::xml_node element : elements) add_element(element, children);
    builder_.end();
  }

  void build(pugi::xml_node root) {
    builder_.begin_object(0);
    builder_.key("Catch");
    add_element(root, {"OverallResults", "OverallResultsCases"});
    add_list("TestCase", test_cases_, {"OverallResult"});
    add_list("BenchmarkResults", benchmarks_, {"mean", "standardDeviation", "outliers", "failed"});
  }

  Draft& draft_;
  std::string buffer_;
  DocumentBuilder builder_;
  std::vector<pugi::xml_node> test_cases_, benchmarks_;
  bool closed_ = false;
};

}  // namespace

bool is_catch2(std::string_view head) {
  const std::size_t start = catch2_start(head);
  return start != std::string_view::npos &&
         (trim(head.substr(0, start)).empty() || contains(head.substr(0, start), "<?xml"));
}

Reading read_catch2(Draft& draft) {
  return Catch2Reader(draft).read();
}

}  // namespace benchaudit::read
