#include "sim/study/size/winning_scenario.hpp"

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::sizing {
namespace {

namespace fs = std::filesystem;

void forget_overrides(Node& node) {
  node.overrides = false;
  for (Node& child : node.children) forget_overrides(child);
}

/// What `--set` puts in place of a preset's map would merge with it, once it is written in a file.
bool reads_the_same(const Question& question, Node tree, const std::string& resolved) {
  forget_overrides(tree);
  SweepPoint point;
  for (const Node& key : tree.children) point.changes.push_back({key.key, key, key.key_origin});
  try {
    return question.file->read(point).resolved == resolved;
  } catch (const InputError&) {
    return false;
  }
}

void name_files_from(Node& node, const fs::path& folder) {
  for (Node& child : node.children) name_files_from(child, folder);
  const bool is_config =
      (node.key == "model" || node.key == "base") && lower_case(node.text).ends_with(".json");
  if (!node.is_scalar() || !(is_config || node.key == "file" || node.key == "miopen_log")) return;
  if (const fs::path file = node.folder / node.text; fs::path{node.text}.is_relative() && fs::exists(file))
    node.text = fs::proximate(fs::absolute(file), folder).string();
}

}  // namespace

std::string winning_scenario(const Question& question, const Evaluation& winner, const fs::path& folder,
                             const fs::path& destination) {
  Node tree = question.written;
  tree.erase("sweep");
  for (const Change& change : winner.changes) set_path(tree, change.path, change.value, change.origin);
  const std::string resolved = question.file->read({.changes = winner.changes}).resolved;
  if (!reads_the_same(question, tree, resolved)) {
    tree = parse_yaml(resolved, "the resolved scenario", folder);
    tree.erase("sweep");
  }
  name_files_from(tree, fs::absolute(destination).parent_path());
  return fmt::format("# The fewest {} that meet the SLOs, as `racksim size` found them:\n# {}\n{}",
                     cost_names.at(static_cast<std::size_t>(question.options.cost)), describe(winner.layout),
                     to_yaml(tree));
}

}  // namespace racksim::sizing
