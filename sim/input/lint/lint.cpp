#include "sim/input/lint/lint.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::lint {
namespace {

/// Whether the word is a value, a key or a part of a dotted path, at or below `node`.
bool mentions(const Node& node, std::string_view word) {
  for (const auto part : std::views::split(node.key, '.')) {
    if (std::ranges::equal(part, word)) return true;
  }
  return lower_case(node.text) == word ||
         std::ranges::any_of(node.children, [&](const Node& child) { return mentions(child, word); });
}

}  // namespace

const Node* Linter::find(std::string_view path) const {
  const std::size_t second_dot = path.find('.', path.find('.') + 1);
  const auto entry = entries.find(std::string{path.substr(0, second_dot)});
  const Node* node = entry != entries.end() && second_dot != std::string_view::npos
                         ? find_path(*entry->second, path.substr(second_dot + 1))
                         : find_path(*root, path);
  return node != nullptr && !node->is_null() ? node : nullptr;
}

void Linter::warn(const std::string& path, std::string_view problem) const {
  context->warn({.key = path}, problem);
}

bool Linter::sweeps(std::initializer_list<std::string_view> words) const {
  const Node* sweep = find("sweep");
  return sweep != nullptr &&
         std::ranges::any_of(words, [&](std::string_view word) { return mentions(*sweep, word); });
}

void Linter::idle(const std::string& path, std::string_view why,
                  std::initializer_list<std::string_view> unless_swept) const {
  if (!sweeps(unless_swept)) warn(path, fmt::format("has no effect, since {}", why));
}

void check(const Node& root, const Scenario& scenario, Context& context) {
  Linter linter{&root, &scenario, &context};
  for (const Node& section : root.children) {
    for (const Node& entry : section.children) linter.entries.emplace(section.key + "." + entry.key, &entry);
  }
  check_numbers(linter);
  check_idle_keys(linter);
  check_deletions(linter);
  check_pools(linter);
  check_faults(linter);
}

}  // namespace racksim::lint
