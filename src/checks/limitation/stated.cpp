#include "checks/limitation/stated.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "claims/run.h"
#include "source/source_cache.h"
#include "util/path.h"
#include "util/text.h"

namespace benchaudit::limitation {
namespace {

const WordList k_stated_keys("limitation.stated");
const WordList k_remark_keys("limitation.remark");

const BuiltinRule k_placeholder({
    .id = "limitation/placeholder",
    .severity = Severity::warning,
    .summary = "The limitations are empty or a placeholder",
    .explanation = "`\"limitations\": [\"TODO\"]`, `\"n/a\"` and `[]` look like a statement and say nothing. "
                   "Every benchmark "
                   "leaves something out. Beside real entries, only a mark such as `TODO` counts.",
    .remedy = "Say what the run does not show, or remove the field.",
});

const BuiltinRule k_missing({
    .id = "limitation/missing",
    .severity = Severity::note,
    .summary = "No limitations are stated",
    .explanation =
        R"(The receipt has no `limitations`, `caveats` or like field, and neither the description nor the README of its run states any, as with `{"samples_ms": [4, 5, 6], "median_ms": 5}`. With `require_limitations = true` this is an error.)",
    .remedy = "Add a `limitations` list that says what the run does not show.",
});

constexpr std::size_t k_most_sentences = 400;
constexpr std::size_t k_most_shared = 40;
constexpr std::size_t k_longest_prose = 300;
constexpr std::size_t k_longest_shared = 1000;
constexpr std::uint64_t k_largest_file = 1U << 18U;

std::string_view without_decoration(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n<[(*_-"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\n>])*_.!") + 1);
}

bool is_unfinished(std::string_view text) {
  const std::string start = to_lower(without_decoration(text).substr(0, 24));
  return std::ranges::any_of(phrases("limitation.unfinished"), [&](const std::string& marker) {
    return start.starts_with(marker) && (start.size() == marker.size() || !is_letter(start[marker.size()]));
  });
}

bool is_placeholder(std::string_view text) {
  const auto is_word_byte = [](char c) {
    return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) >= 0xC3;
  };
  return std::ranges::none_of(text, is_word_byte) ||
         is_phrase(without_decoration(text), "limitation.placeholder") || is_unfinished(text);
}

bool restricts(const Sentence& sentence) {
  const auto mentions_any = [&](std::string_view list) {
    const auto entries = phrases(list);
    return std::any_of(entries.begin(), entries.end(),
                       [&](const std::string& entry) { return sentence.mentions(entry); });
  };
  const auto weaknesses = phrases("weakness.all");
  return mentions_any("limitation.restricting") ||
         std::any_of(weaknesses.begin(), weaknesses.end(),
                     [&](const std::string& name) { return mentions_any("weakness." + name + ".phrases"); });
}

/// The paragraphs and list items of a Markdown file, without its headings, tables and code.
std::vector<std::string> paragraphs_of(std::string_view markdown) {
  std::vector<std::string> paragraphs(1);
  bool in_code = false;
  for (std::string_view line : split(markdown, '\n')) {
    line = trim(line);
    const bool is_fence = line.starts_with("```");
    in_code ^= is_fence;
    if (in_code || is_fence || line.starts_with('|')) line = {};
    const bool is_item = line.starts_with("- ") || line.starts_with("* ");
    if ((line.empty() || is_item || line.starts_with('#')) && !paragraphs.back().empty())
      paragraphs.emplace_back();
    if (line.empty() || line.starts_with('#')) continue;
    if (!paragraphs.back().empty()) paragraphs.back() += ' ';
    paragraphs.back() += line.substr(is_item ? 2 : 0);
  }
  std::erase_if(paragraphs, [](const std::string& paragraph) { return paragraph.empty(); });
  return paragraphs;
}

/// What a file of the run states for all its receipts.
struct SharedLimitations {
  std::vector<std::string> texts;

  void add(std::string_view text) {
    if (!is_placeholder(text) && texts.size() < k_most_shared) texts.push_back(clip(text, k_longest_shared));
  }
};

SharedLimitations read_page(const Source& source, const std::string& path) {
  SharedLimitations shared;
  const std::string text = source.read(path, k_largest_file).value_or("");
  for (const std::string& paragraph : paragraphs_of(text)) {
    if (is_phrase(file_name(path), "limitation.page")) {
      shared.add(paragraph);
      continue;
    }
    for (const std::string_view sentence : split_sentences(paragraph)) {
      // A harness's output that was pasted into the page is no sentence.
      const bool is_prose = sentence.ends_with('.') && sentence.size() <= k_longest_prose;
      if (is_prose && restricts(Sentence(sentence))) shared.add(sentence);
    }
  }
  return shared;
}

SharedLimitations read_description(const Receipt& receipt, const std::string& path) {
  SharedLimitations shared;
  const auto description = run_description(receipt, path);
  for (const Value field : Fields(description ? (*description)->root() : Value())) {
    if (!receipt.name(field).ends_with(k_stated_keys)) continue;
    shared.add(field.text());
    for (const Value item : field) shared.add(item.text());
  }
  return shared;
}

/// A checksum list or an attestation claims nothing that could need a limitation.
bool reports_measurements(const Receipt& receipt) {
  if (!receipt.facts.series.empty() || !receipt.facts.summaries.empty()) return true;
  const auto measures = [](const Name& key) {
    const Dimension dimension = key.unit.dimension;
    return dimension == Dimension::time || dimension == Dimension::rate || !is_plain_or_sum(key.statistic);
  };
  const auto& claims = receipt.ledger.claims();
  const auto is_of_figure = [&](const Ledger::Claim& claim) {
    return receipt.document.value(claim.node).is_number() && family_of(claim.rule->id) != "manifest";
  };
  return std::any_of(claims.begin(), claims.end(), is_of_figure) || !receipt.members(measures).empty();
}

class StatementReader {
 public:
  explicit StatementReader(Receipt& receipt) : receipt_(receipt) {}

  std::vector<Statement> read() && {
    for (const Value limitation : std::exchange(receipt_.facts.limitations, {})) take_stated(limitation, {});
    for (const Value field : receipt_.members([](const Name& key) { return key.ends_with(k_stated_keys); }))
      read_stated(field);
    for (const Value field : receipt_.members([](const Name& key) { return key.ends_with(k_remark_keys); })) {
      take_remark(field, enclosing_item(field));
      for (const Value item : field) take_remark(item, enclosing_item(field));
    }
    read_run();
    report_absence();
    placeholders_.report(receipt_.ledger);
    return std::move(statements_);
  }

 private:
  void read_stated(Value field) {
    const Value row = enclosing_item(field);
    const bool blank = field.is_null() || (field.is_container() && field.size() == 0) ||
                       (field.is_string() && field.text().empty());
    // A column of caveats is blank in the rows that have none.
    if (blank && (row || receipt_.name(field).words.size() > 1)) return;
    if (blank) return add_placeholder(field);
    take_stated(field, row);
  }

  void take_stated(Value value, Value row) {
    if (!seen_.insert(value.id()).second) return;
    // Beside an entry that says something, only one that promises more is worth mending.
    bool says_something = false;
    for (const Value child : value) says_something |= !is_placeholder(child.text());
    for (const Value child : value) {
      if (!says_something || !child.is_string() || !is_placeholder(child.text()) ||
          is_unfinished(child.text()))
        take_stated(child, row);
    }
    if (!value.is_string()) return;
    if (is_placeholder(value.text())) return add_placeholder(value);
    take(value, row);
  }

  void take_remark(Value value, Value row) {
    if (!value.is_string() || seen_.contains(value.id()) || !contains(value.text(), " ") ||
        remarks_read_ >= k_most_sentences)
      return;
    ++remarks_read_;
    if (restricts(Sentence(value.text()))) take(value, row);
  }

  void take(Value text, Value row) {
    if (shown_.insert(text.text()).second) receipt_.facts.limitations.push_back(text);
    add_sentences(text.text(), text, row);
  }

  void add_sentences(std::string_view text, Value source, Value row) {
    for (const std::string_view sentence : split_sentences(text)) {
      if (statements_.size() < k_most_sentences) statements_.push_back({Sentence(sentence), source, row});
    }
  }

  void add_placeholder(Value value) {
    placeholders_.add(value, 0, [&] {
      return Detail{.message = value.text().empty() ? fmt::format("{} is empty", case_label(receipt_, value))
                                                    : fmt::format("the limitation {} is a placeholder",
                                                                  clip(show(value), 60))};
    });
  }

  void read_run() {
    const Run run = run_of(receipt_.source, receipt_.path);
    Memo<SharedLimitations>& memo = receipt_.source.cache().memo<SharedLimitations>();
    for (const std::string& path : run.descriptions) {
      if (path != receipt_.path)
        take_shared(memo.get(path, [&] { return read_description(receipt_, path); }));
    }
    for (const std::string& path : run.pages) {
      const SharedLimitations& page = memo.get(path, [&] { return read_page(receipt_.source, path); });
      take_shared(page);
      if (!page.texts.empty() || !is_phrase(file_name(path), "limitation.page")) continue;
      placeholders_.add(receipt_.root(), 0, [&] {
        return Detail{.message =
                          fmt::format("{} beside the receipt is empty or a placeholder", file_name(path))};
      });
    }
  }

  void take_shared(const SharedLimitations& shared) {
    for (const std::string& text : shared.texts) {
      add_sentences(text, {}, {});
      if (!shown_.contains(text)) receipt_.facts.limitations_beside.push_back(text);
    }
  }

  void report_absence() {
    const bool required = receipt_.settings.require_limitations;
    if (!statements_.empty() || (!required && !placeholders_.empty()) || !reports_measurements(receipt_))
      return;
    receipt_.ledger.report(k_missing, receipt_.root(),
                           {.message = required ? "no limitations are stated, and the settings require them"
                                                : "no limitations are stated",
                            .severity = required ? Severity::error : Severity::note});
  }

  Receipt& receipt_;
  std::vector<Statement> statements_;
  Offenders placeholders_{k_placeholder};
  std::unordered_set<NodeId> seen_;
  std::unordered_set<std::string_view> shown_;
  std::size_t remarks_read_ = 0;
};

}  // namespace

std::vector<Statement> read_statements(Receipt& receipt) {
  return StatementReader(receipt).read();
}

}  // namespace benchaudit::limitation
