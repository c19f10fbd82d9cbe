#include "learn/pack_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "claims/rule.h"
#include "learn/notation.h"
#include "util/text.h"

namespace benchaudit::learn {
namespace {

constexpr std::size_t k_line_width = 110;
constexpr std::size_t k_most_listed_paths = 8;

struct Section {
  std::string_view id, title, summary, remedy;
};

/// By `Topic`.
constexpr std::array<Section, 5> k_sections{{
    {"input/learned-field", "Required fields", "A field that every trusted receipt has is missing",
     "Record the field"},
    {"count/learned", "Counts", "A count does not hold as it does in every trusted receipt",
     "Complete the run"},
    {"stats/learned", "Statistics of samples",
     "A statistic is not computed as it is in every trusted receipt", "Recompute it from its samples"},
    {"derived/learned", "Derived values", "A derived value is not computed as it is in every trusted receipt",
     "Recompute it from its operands"},
    {"pattern/learned", "Identities", "A row breaks an identity that every trusted row keeps",
     "Regenerate the row"},
}};

constexpr std::string_view k_functions = R"([functions]
lua = '''
-- A receipt has a shape if it has half of its landmarks, or lacks one top-level field and has no strange one.
function learned_match(landmarks, sections)
  local found = 0
  for _, selector in ipairs(landmarks) do
    if #select(root, selector) > 0 then found = found + 1 end
  end
  if found > 0 and 2 * found >= #landmarks then return true end
  if kind(root) ~= 'object' or #sections < 2 or #keys(root) ~= #sections - 1 then return false end
  return all(keys(root), function(name) return contains(sections, name) end)
end
'''
)";

const Section& section_of(Topic topic) {
  return k_sections[static_cast<std::size_t>(topic)];
}

std::string shape_name(std::size_t shape, std::size_t shapes) {
  return fmt::format("{}shape{}", k_own_prefix, shapes == 1 ? "" : fmt::format("_{}", shape + 1));
}

/// The items after `start`, on as many lines as they need.
std::string wrapped(std::string start, const std::vector<std::string>& items, std::string_view end) {
  const std::string indent(start.size() - std::min(start.size(), start.rfind('\n') + 1), ' ');
  std::size_t column = indent.size();
  for (std::size_t i = 0; i < items.size(); ++i) {
    const bool breaks = i > 0 && column + items[i].size() + 3 > k_line_width;
    if (i > 0) start += breaks ? ",\n" + indent : ", ";
    column = (breaks ? indent.size() : column + 2) + items[i].size();
    start += items[i];
  }
  return start.append(end);
}

template <typename Texts, typename Quote>
std::vector<std::string> each_quoted(const Texts& texts, Quote quote) {
  std::vector<std::string> quoted(texts.size());
  std::ranges::transform(texts, quoted.begin(), quote);
  return quoted;
}

std::string shape_definitions(const std::vector<Shape>& shapes) {
  std::string text = "[let]\n";
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const std::vector<std::string> landmarks = shapes[i].outline.landmarks();
    // Inside a multi-line basic string, a backslash and a double quote need one more escape.
    const auto quote = [](const std::string& item) {
      std::string escaped;
      for (const char c : lua_string(item))
        escaped += c == '\\' || c == '"' ? std::string{'\\', c} : std::string(1, c);
      return escaped;
    };
    text += fmt::format("{} = \"\"\"learned_match(\n{}{}\"\"\"\n", shape_name(i, shapes.size()),
                        wrapped("  {", each_quoted(landmarks, quote), "},\n"),
                        wrapped("  {", each_quoted(shapes[i].outline.sections(), quote), "})"));
  }
  return text + "\n" + std::string(k_functions);
}

std::string check_text(const Check& check, std::string_view id, const std::string& shape) {
  std::string text = "[[check]]\n";
  const auto line = [&](std::string_view key, std::string_view value) {
    text += fmt::format("{:<8} = {}\n", key, value);
  };
  line("id", toml_string(id));
  const bool may_select_others = check.topic == Topic::required && check.optional;
  line("when", toml_string(may_select_others ? shape + " and kind(it) == 'object'"
                           : check.optional  ? shape + " and finite(stated())"
                                             : shape));
  if (check.each != "$") line("each", toml_string(check.each));
  if (!check.field.empty()) line("field", toml_string(check.field));
  for (const auto& [key, lua] : check.tests) line(key, toml_string(lua));
  if (!check.required.empty())
    text += wrapped("requires = [", each_quoted(check.required, toml_string), "]\n");
  if (check.optional && check.makes_claims()) text += "optional = true\ntolerance = { relative = 1e-6 }\n";
  if (!check.message.empty()) line("message", toml_string(check.message));
  return text;
}

std::string support_comment(const Check& check, std::size_t receipts) {
  const std::string where = counted(receipts, "receipt");
  if (check.topic == Topic::required)
    return fmt::format("# Present in {} of {}.\n", counted(check.support, "object"), where);
  if (!check.makes_claims())
    return fmt::format("# No count is declared, but every such list in {} is that long.\n", where);
  return fmt::format("# Holds for {0} of {1} in {2}.\n", check.support, counted(check.support, "value"),
                     where);
}

std::string shape_text(const Shape& shape, const std::string& name) {
  std::string text = fmt::format("\n# {}\n# {}, learnt from:\n", std::string(k_line_width - 2, '='), name);
  for (std::size_t i = 0; i < std::min(shape.paths.size(), k_most_listed_paths); ++i)
    text += fmt::format("#   {}\n", comment_text(shape.paths[i]));
  if (shape.paths.size() > k_most_listed_paths)
    text += fmt::format("#   and {} more\n", shape.paths.size() - k_most_listed_paths);
  const Section* section = nullptr;
  for (const Check& check : shape.checks) {
    if (section != &section_of(check.topic)) {
      section = &section_of(check.topic);
      text += fmt::format("\n# ---- {} ----\n", section->title);
    }
    text += "\n" + support_comment(check, shape.paths.size()) + check_text(check, section->id, name);
  }
  return text;
}

std::string rules_text(const std::vector<Shape>& shapes) {
  std::string text = fmt::format("\n# {}\n# What `benchaudit explain` says about these checks.\n",
                                 std::string(k_line_width - 2, '='));
  for (const Section& section : k_sections) {
    const auto uses = [&](const Shape& shape) {
      return std::ranges::any_of(shape.checks,
                                 [&](const Check& c) { return &section_of(c.topic) == &section; });
    };
    if (std::ranges::none_of(shapes, uses)) continue;
    text += fmt::format(
        "\n[[rule]]\nid          = \"{}\"\nsummary     = \"{}\"\n"
        "explanation = \"`benchaudit learn` found this to hold in all the receipts that it was given.\"\n"
        "remedy      = \"{}. If the change is intended, edit the pack or learn it again.\"\n",
        section.id, section.summary, section.remedy);
  }
  return text;
}

}  // namespace

std::string pack_text(const std::vector<Shape>& shapes, const std::string& name) {
  std::size_t receipts = 0;
  for (const Shape& shape : shapes) receipts += shape.paths.size();
  std::string text = fmt::format(
      "# Written by `benchaudit learn` from {}. Each check held in all receipts of its shape.\n"
      "# Delete what holds only by accident, commit the file, and audit with `benchaudit check --rules "
      "FILE`.\n\n"
      "version = 1\nname    = {}\n",
      counted(receipts, "trusted receipt"), toml_string(name));
  const std::vector<std::string> selectors =
      shapes.size() == 1 ? shapes[0].outline.match_selectors() : std::vector<std::string>();
  if (!selectors.empty()) {
    text +=
        "\n# Each selector needs only one of its keys, so that a receipt which drops a field is still "
        "recognised.\n";
    text += wrapped("[match]\nhas = [", each_quoted(selectors, toml_string), "]\n");
  }
  text += "\n# The checks apply to receipts of these shapes only.\n" + shape_definitions(shapes);
  for (std::size_t i = 0; i < shapes.size(); ++i) text += shape_text(shapes[i], shape_name(i, shapes.size()));
  return text + rules_text(shapes);
}

std::string trial_pack_text(const std::vector<Shape>& shapes, const std::vector<Attempt>& attempts) {
  std::string text = "[match]\nhas = [\"$\"]\n" + shape_definitions(shapes);
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const Check& check = attempts[i].check;
    text += check_text(check, fmt::format("{}{}{}", family_of(section_of(check.topic).id), k_trial_name, i),
                       shape_name(attempts[i].shape, shapes.size()));
  }
  return text;
}

}  // namespace benchaudit::learn
