// Numbers with grouped thousands or a decimal comma, where YAML reads them as other valid numbers.
#include <algorithm>

#include <fmt/core.h>

#include "sim/input/files/decimal.hpp"
#include "sim/input/files/line_reader.hpp"
#include "sim/input/lint/lint.hpp"

namespace racksim::lint {
namespace {

bool is_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

/// `[1,500, 2,500]` has a space after some commas and digits on both sides of the others.
bool has_split_number(const Node& list) {
  bool split = false;
  bool spaced = false;
  for (std::size_t i = 1; i < list.children.size(); ++i) {
    const Node& before = list.children[i - 1];
    const Node& item = list.children[i];
    const bool touches = item.origin.line == before.origin.line &&
                         item.origin.column == before.origin.column + std::ssize(before.text) + 1;
    split = split || (touches && is_digits(before.text) && is_digits(item.text));
    spaced = spaced || !touches;
  }
  return split && spaced;
}

void check(const Linter& linter, const Node& node, const std::string& path) {
  if (node.is_list() && has_split_number(node)) {
    linter.warn(path, fmt::format("is read as the {} values {}; write numbers without commas, as 1500 or 1.5",
                                  node.children.size(), in_quotes(to_inline_yaml(node))));
  }
  if (const std::string_view whole = std::string_view{node.text}.substr(0, node.text.find('.'));
      node.text.ends_with(".000") && node.text.size() == whole.size() + 4 && whole.size() <= 3 &&
      is_digits(whole) && whole.front() != '0') {
    linter.warn(path, fmt::format("'{0}.000' is read as {0}; write it as {0} or {0}000", whole));
  }
  for (const Node& child : node.children)
    check(linter, child, node.is_map() ? fmt::format("{}.{}", path, child.key) : path);
}

}  // namespace

void check_numbers(const Linter& linter) {
  // The system is mostly catalog figures, and by far the largest part of the tree.
  for (const Node& section : linter.root->children) {
    if (section.key != "system") check(linter, section, section.key);
  }
}

}  // namespace racksim::lint
