#include "packs/pack_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "packs/pack_table.h"
#include "packs/replay_table.h"
#include "packs/sandbox.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::packs {
namespace {

constexpr std::int64_t k_pack_version = 1;

std::string read_id(const PackTable& table) {
  table.require("id");
  std::string id = table.string("id");
  const auto is_word = [](std::string_view word) {
    return !word.empty() && std::all_of(word.begin(), word.end(), [](char c) {
      return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.';
    });
  };
  const auto parts = split(id, '/');
  if (parts.size() != 2 || !is_word(parts[0]) || !is_word(parts[1]))
    table.reject("id", "an id has the form `family/name`, as in `derived/element-rate`");
  return id;
}

std::optional<Severity> read_severity(const PackTable& table) {
  const auto severity = parse_severity(table.string("severity"));
  if (!severity && table.has("severity"))
    table.reject("severity", "`severity` is `error`, `warning` or `note`");
  return severity;
}

void read_rule(const PackTable& table, RuleBook& book) {
  table.allow_only({"id", "severity", "effect", "summary", "explanation", "remedy"});
  table.require("summary");
  const std::string id = read_id(table);
  const std::string effect = table.string("effect");
  if (!effect.empty() && effect != "suspicious" && effect != "incomplete")
    table.reject("effect", "`effect` is `suspicious` or `incomplete`");
  const Severity severity = read_severity(table).value_or(Severity::error);
  // A later release may define the same id, and that must not break the pack.
  if (book.find(id) != nullptr) return;
  book.define({id, severity, parse_verdict(effect).value_or(Verdict::suspicious), table.string("summary"),
               trim(table.string(table.has("explanation") ? "explanation" : "summary")),
               table.string("remedy")});
}

const Rule& rule_named(const PackTable& table, const Pack& pack, RuleBook& book) {
  const std::string id = read_id(table);
  if (const Rule* known = book.find(id)) return *known;
  return book.define({.id = id,
                      .summary = "A check of a rule pack does not hold",
                      .explanation = fmt::format("Declared in {}, line {}.", pack.file, table.line()),
                      .remedy = "Regenerate the receipt, or change the pack if the experiment has changed."});
}

Check read_check(const PackTable& table, const Pack& pack, RuleBook& book) {
  table.allow_only({"id",        "each",    "field",    "when",     "equals",  "at_least", "at_most",
                    "holds",     "forbids", "repeats",  "requires", "unique",  "ordered",  "unverifiable",
                    "tolerance", "rounded", "optional", "severity", "message", "reason"});
  int tests = table.has("at_least") || table.has("at_most") ? 1 : 0;
  for (const char* key :
       {"equals", "holds", "forbids", "repeats", "requires", "unique", "ordered", "unverifiable"})
    tests += table.has(key) ? 1 : 0;
  if (tests != 1) {
    table.reject("",
                 "a check needs exactly one of `equals`, `at_least` and/or `at_most`, `holds`, `forbids`, "
                 "`repeats`, `requires`, `unique`, `ordered` and `unverifiable`");
  }
  Check check{table.scope()};
  check.rule = &rule_named(table, pack, book);
  check.equals = table.expression("equals");
  check.at_least = table.expression("at_least");
  check.at_most = table.expression("at_most");
  check.holds = table.expression("holds");
  check.forbids = table.expression("forbids");
  check.repeats = table.expression("repeats");
  check.unverifiable = table.text("unverifiable");
  check.required = table.selectors("requires");
  check.unique = table.selectors("unique");
  check.ordered = table.selectors("ordered");
  check.message = table.text("message");
  check.reason = table.string("reason");
  check.severity = read_severity(table);
  check.optional = table.boolean("optional", false);
  if (const auto tolerance = table.table("tolerance")) {
    tolerance->allow_only({"relative", "absolute"});
    check.relative = tolerance->expression("relative");
    check.absolute = tolerance->expression("absolute");
  }
  return check;
}

SeriesDeclaration read_series(const PackTable& table) {
  table.allow_only({"each", "when", "rows", "samples", "label", "unit", "mean", "median", "minimum",
                    "maximum", "deviation", "low", "high", "count"});
  return {table.scope(),
          table.expression("rows"),
          table.text("label"),
          table.text("unit"),
          table.selector("samples"),
          table.selector("mean"),
          table.selector("median"),
          table.selector("minimum"),
          table.selector("maximum"),
          table.selector("deviation"),
          table.selector("low"),
          table.selector("high"),
          table.selector("count")};
}

FailureDeclaration read_failure(const PackTable& table, const Pack& pack, RuleBook& book) {
  table.allow_only({"id", "each", "field", "when", "message"});
  table.require("message");
  return {table.scope(), table.has("id") ? &rule_named(table, pack, book) : nullptr, table.text("message")};
}

Match read_match(const PackTable& table) {
  table.allow_only({"format", "has", "any", "lacks"});
  return {table.strings("format"), table.selectors("has"), table.selectors("any"), table.selectors("lacks")};
}

void read_lets(const PackTable& table, Pack& pack) {
  for (const std::string& name : table.keys()) {
    if (name == "it" || name == "root") table.reject(name, fmt::format("`{}` already has a meaning", name));
    pack.lets.emplace_back(name, table.expression(name));
  }
}

void read_heading(const PackTable& top, Pack& pack) {
  if (top.integer("version").value_or(k_pack_version) != k_pack_version)
    top.reject("version", fmt::format("this release reads packs of version {}", k_pack_version));
  top.allow_only({"version", "name", "description", "covers", "rounded", "match", "commits", "functions",
                  "let", "rule", "check", "series", "failure", "replay"});
  const std::string_view base = file_name(pack.file);
  pack.name = top.has("name") ? top.string("name") : std::string(base.substr(0, base.rfind('.')));
  pack.covers = top.strings("covers");
  for (const std::string& family : pack.covers) {
    if (!contains(" stats count derived pattern failure ", " " + family + " "))
      top.reject("covers", "`covers` may name `stats`, `count`, `derived`, `pattern` and `failure`");
  }
  if (const auto match = top.table("match")) pack.match = read_match(*match);
  if (const auto commits = top.table("commits")) {
    commits->allow_only({"own", "foreign"});
    pack.own_commits = commits->selectors("own");
    pack.foreign_commits = commits->selectors("foreign");
  }
}

Pack read_pack(const std::string& file, std::string_view text, bool builtin, RuleBook& book) {
  static std::atomic<std::uint64_t> serials;
  Pack pack{.serial = ++serials, .file = file, .builtin = builtin};
  Translator translator;
  const PackTable top = PackTable::parse(text, pack, translator);
  read_heading(top, pack);
  if (const auto functions = top.table("functions")) {
    functions->allow_only({"lua"});
    pack.functions = functions->script("lua");
    translator = Translator(functions->string("lua"));
  }
  if (const auto lets = top.table("let")) read_lets(*lets, pack);
  for (const PackTable& table : top.tables("rule")) read_rule(table, book);
  const bool rounded = top.boolean("rounded", true);
  for (const PackTable& table : top.tables("check")) {
    pack.checks.push_back(read_check(table, pack, book));
    pack.checks.back().rounded = table.boolean("rounded", rounded);
  }
  for (const PackTable& table : top.tables("series")) pack.series.push_back(read_series(table));
  for (const PackTable& table : top.tables("failure"))
    pack.failures.push_back(read_failure(table, pack, book));
  for (const PackTable& table : top.tables("replay")) pack.replays.push_back(read_replay(table));
  return pack;
}

/// Every table of `text` that has this heading, each up to the next line that starts with '['.
std::string sections(std::string_view text, std::string_view heading) {
  std::string found;
  for (std::size_t start = text.find(heading); start != std::string_view::npos;
       start = text.find(heading, start + 1))
    found += text.substr(start, text.find("\n[", start + 1) - start);
  return found;
}

}  // namespace

Pack read_user_pack(const std::string& file, std::string_view text, RuleBook& book) {
  Pack pack = read_pack(file, text, false, book);
  check_syntax(pack);
  return pack;
}

Pack read_builtin_pack(const std::string& file, std::string_view text, RuleBook& book) {
  return read_pack(file, text, true, book);
}

Match read_builtin_match(const std::string& file, std::string_view text) {
  Pack pack{.file = file, .builtin = true};
  const Translator translator;
  const PackTable top = PackTable::parse(sections(text, "\n[match]"), pack, translator);
  top.require("match");
  return read_match(*top.table("match"));
}

void read_builtin_rules(const std::string& file, std::string_view text, RuleBook& book) {
  const std::string rules = sections(text, "\n[[rule]]");
  if (rules.empty()) return;
  Pack pack{.file = file, .builtin = true};
  const Translator translator;
  for (const PackTable& table : PackTable::parse(rules, pack, translator).tables("rule"))
    read_rule(table, book);
}

}  // namespace benchaudit::packs
