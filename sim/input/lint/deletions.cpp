// A misspelt name under `null` leaves in place what its author meant to take out.
// Unlike the other rules, this one depends on how the tree was merged, which a resolved scenario forgets.
#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/lint/lint.hpp"

namespace racksim::lint {
namespace {

/// Whether a key or a dotted path with `name` in it has a value other than null, at or below `node`.
bool gives_value(const Node& node, std::string_view name) {
  const bool names_it = std::ranges::any_of(std::views::split(node.key, '.'),
                                            [&](const auto& part) { return std::ranges::equal(part, name); });
  if (names_it) return node.is_list() ? !std::ranges::all_of(node.children, &Node::is_null) : !node.is_null();
  return std::ranges::any_of(node.children, [&](const Node& child) { return gives_value(child, name); });
}

void check_names(const Linter& linter, std::string_view path) {
  const Node* section = linter.find(path);
  if (section == nullptr) return;
  std::vector<std::string> kept;
  for (const Node& entry : section->children) {
    if (!entry.is_null()) kept.push_back(entry.key);
  }
  if (kept.empty()) return;
  const Node* sweep = linter.find("sweep");
  for (const Node& entry : section->children) {
    if (entry.deletion != Node::Deletion::missed) continue;
    // A sweep may set an entry at some points and leave it out at others.
    if (sweep != nullptr && gives_value(*sweep, entry.key)) continue;
    linter.warn(fmt::format("{}.{}", path, entry.key),
                "null deletes nothing, since no entry has this name; " + suggest(entry.key, kept));
  }
}

}  // namespace

void check_deletions(const Linter& linter) {
  for (const char* path :
       {"system.nodes", "system.links", "system.qos", "deployments", "workloads", "traffic", "faults"})
    check_names(linter, path);
}

}  // namespace racksim::lint
