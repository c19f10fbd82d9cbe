#include "benchaudit/render.h"

#include <doctest/doctest.h>

#include <limits>
#include <random>

#include "adoption/baseline.h"
#include "adoption/waivers.h"
#include "report/escape.h"

namespace benchaudit {
namespace {

std::string awkward_text(std::mt19937& random) {
  constexpr std::array k_pieces{"a",  " ", "\n", "\t",   "\x1b",     "\"",   "\\", "<",
                                "::", "#", "[",  "\xff", "\xe2\x80", "\xae", "é",  "大"};
  std::string text;
  for (auto left = random() % 90; left > 0; --left) text += k_pieces[random() % k_pieces.size()];
  return text;
}

Report awkward_report(std::mt19937& random) {
  constexpr double k_infinity = std::numeric_limits<double>::infinity();
  const std::vector<double> numbers{
      -0.0, 0.1, 1e21, -1e308, 5e-324, k_infinity, -k_infinity, std::numeric_limits<double>::quiet_NaN()};
  const auto number = [&] { return numbers[random() % numbers.size()]; };
  const auto column = [&] { return static_cast<int>(random() % 60); };
  const Finding finding{.rule = "stats/median",
                        .message = awkward_text(random),
                        .pointer = "/" + awkward_text(random),
                        .column = column(),
                        .end_column = column(),
                        .stated = random() % 2 == 0 ? Scalar(number()) : Scalar(awkward_text(random)),
                        .computed = number(),
                        .related = {awkward_text(random)},
                        .excerpt = awkward_text(random),
                        .excerpt_column = column(),
                        .samples = {number(), number(), number()}};
  const std::string path = awkward_text(random);
  return {
      .receipts = {
          {.path = path, .root_path = path, .findings = {finding}, .limitations = {awkward_text(random)}}}};
}

TEST_CASE("a report that is read back renders the same, and safely, in every format") {
  std::mt19937 random(1);
  for (int round = 0; round < 100; ++round) {
    const Report original = awkward_report(random);
    const Report read_back = parse_report(render(original, {.format = Format::json}));
    for (const std::string_view name : k_format_names) {
      const RenderOptions options{.format = *parse_format(name)};
      const std::string output = render(original, options);
      CHECK(render(read_back, options) == output);
      CHECK(report::valid_utf8(output) == output);
      CHECK(output.find('\x1b') == std::string::npos);
      CHECK(output.find("##[") == std::string::npos);
    }
  }
}

TEST_CASE("only a leading pair of colons is escaped") {
  CHECK(report::printable_at_line_start("std::sort") == "std::sort");
  CHECK(report::printable_at_line_start("::error::") == "\\u003a:error::");
  CHECK(report::printable_at_line_start(" \u00a0::error::") == " \u00a0\\u003a:error::");
}

TEST_CASE("a waiver holds through its last day") {
  const std::vector<Waiver> waivers{{.rule = "stats", .expires = "2030-06-30"}};
  CHECK_FALSE(adoption::open_waivers(waivers, "2030-06-30").front().expired);
  CHECK(adoption::open_waivers(waivers, "2030-07-01").front().expired);
}

TEST_CASE("nothing sets aside an audit that did not finish") {
  ReceiptReport receipt{.root_path = "a.json",
                        .findings = {{.rule = "input/audit-failed"}, {.rule = "input/unreadable"}}};
  std::vector<Finding> findings = receipt.findings;
  std::vector<WaiverUse> waivers{{.rule = "input"}};
  CHECK(adoption::apply_waivers(waivers, "a.json", findings) == 1);
  CHECK(adoption::apply_baseline(adoption::make_baseline({.receipts = {receipt}}), receipt, findings) == 0);
  CHECK(findings.at(0).rule == "input/audit-failed");
}

TEST_CASE("a known warning excuses neither an error nor a second finding") {
  const Finding warning{.rule = "stats/median", .severity = Severity::warning, .fingerprint = "1"};
  const ReceiptReport receipt{.root_path = "a.json", .findings = {warning}};
  std::vector<Finding> findings{{.rule = "stats/median", .fingerprint = "1"}, warning, warning};
  CHECK(adoption::apply_baseline(adoption::make_baseline({.receipts = {receipt}}), receipt, findings) == 1);
  CHECK(findings.at(0).severity == Severity::error);
}

TEST_CASE("a group that does not list its members is known while it only shrinks") {
  const auto group = [](const std::string& first, const std::vector<std::string>& rest) {
    return Finding{
        .rule = "a/b", .pointer = first, .related = rest, .count = rest.size() + 1, .fingerprint = first};
  };
  const ReceiptReport receipt{.root_path = "a.json", .findings = {group("/0", {"/1", "/2"})}};
  const auto is_known = [&](const Finding& finding) {
    std::vector<Finding> findings{finding};
    return adoption::apply_baseline(adoption::make_baseline({.receipts = {receipt}}), receipt, findings) == 1;
  };
  CHECK(is_known(group("/0", {"/1", "/2"})));
  CHECK(is_known(group("/1", {"/2"})));
  CHECK_FALSE(is_known(group("/0", {"/1", "/3"})));
  CHECK_FALSE(is_known(group("/0", {"/1", "/2", "/3"})));
}

}  // namespace
}  // namespace benchaudit
