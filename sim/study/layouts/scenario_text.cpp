#include "sim/study/layouts/scenario_text.hpp"

#include "sim/core/text.hpp"
#include "sim/input/sweep_reader.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::layouts {
namespace {

namespace fs = std::filesystem;

void forget_overrides(Node& node) {
  node.overrides = false;
  for (Node& child : node.children) forget_overrides(child);
}

/// What `--set` puts in place of a preset's map would merge with it, once it is written in a file.
bool reads_the_same(const ScenarioFile& file, Node tree, const std::string& resolved) {
  forget_overrides(tree);
  SweepPoint point;
  for (const Node& key : tree.children) point.changes.push_back({key.key, key, key.key_origin});
  try {
    return file.read(point).resolved() == resolved;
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

std::string scenario_text(const ScenarioFile& file, const std::vector<Change>& changes,
                          const fs::path& destination) {
  Node tree = file.written();
  tree.erase("sweep");
  apply_changes(tree, changes);
  const std::string resolved = file.read({.changes = changes}).resolved();
  if (!reads_the_same(file, tree, resolved)) {
    tree = parse_yaml(resolved, "the resolved scenario", file.folder());
    tree.erase("sweep");
  }
  name_files_from(tree, fs::absolute(destination).parent_path());
  return to_yaml(tree);
}

}  // namespace racksim::layouts
