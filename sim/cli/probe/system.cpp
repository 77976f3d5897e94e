#include "sim/cli/probe/system.hpp"

#include "models/fabric/fabric.hpp"
#include "sim/cli/option_values.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/input/values/quantity.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::cli {
namespace {

/// A tree whose `system` is the one asked for.
Node system_tree(const Arguments& arguments) {
  const Origin flag{"--system"};
  const std::string name = option_text(arguments, "system");
  const std::filesystem::path extension = std::filesystem::path{name}.extension();
  Node root = Node::map(flag);
  if (extension == ".yaml" || extension == ".yml" || extension == ".json") {
    root = load_with_extends(name);
  } else {
    root.set("system", Node::scalar(name, flag));
  }
  std::vector<Change> changes;
  for (const std::string& text : arguments.all("set")) changes.push_back(parse_change(text, "--set"));
  check_changes(changes);
  for (const Change& change : changes) {
    if (change.path != "system" && !change.path.starts_with("system.")) {
      throw InputError{change.origin, "a probe reads only the system; start '{}' with 'system.'",
                       change.path};
    }
    set_path(root, change.path, change.value, change.origin);
  }
  if (const auto seed = arguments.value("seed")) root.set("seed", Node::scalar(*seed, {"--seed"}));
  if (find_at(root, {"system"}) == nullptr)
    throw InputError{{name}, "has no 'system', such as `system: {preset: helios}`"};
  return root;
}

ProbedSystem read(Node root, const Catalog& catalog) {
  Context context{&catalog};
  ProbedSystem probed{read_system({root.find("system"), "system"}, context)};
  if (probed.system.misfit) throw LayoutError{*probed.system.misfit};
  const std::vector<NodeSpec>& nodes = probed.system.topology.nodes;
  for (NodeId node = 0; node < nodes.size(); ++node) {
    if (nodes[node].kind == NodeKind::accelerator) probed.accelerators.push_back(node);
  }
  if (const Node* seed = find_at(root, {"seed"})) probed.seed = parse_seed(seed->text, seed->origin);
  probed.warnings = std::move(context.warnings);
  return probed;
}

}  // namespace

ProbedSystem open_system(const Arguments& arguments, std::size_t accelerators) {
  const Catalog catalog = open_catalog(arguments);
  Node root = system_tree(arguments);
  ProbedSystem probed = read(root, catalog);
  const std::size_t has = probed.accelerators.size();
  if (has >= accelerators) return probed;

  const Origin flag{"--ranks"};
  if (has == 0) throw InputError{flag, "the system has no accelerators"};
  const std::size_t in_copy = has / probed.system.copies;
  const std::size_t copies = (accelerators + in_copy - 1) / in_copy;
  if (root.find("system")->find("copies") != nullptr) {
    throw InputError{flag, "the system has {} accelerators; system.copies: {} would hold {} ranks", has,
                     copies, accelerators};
  }
  set_path(root, "system.copies", Node::scalar(std::to_string(copies), flag), flag);
  return read(std::move(root), catalog);
}

void require_route(Fabric& fabric, const Topology& topology, NodeId from, NodeId to) {
  if (fabric.connected(from, to)) return;
  throw InputError{{"--system"},
                   "no route leads from {} to {}; join them by links, switches or 'scale_out'",
                   topology.nodes[from].name,
                   topology.nodes[to].name};
}

// Copies are alike, so past the first few hundred ranks it is enough that each reaches the first.
void require_routes(Fabric& fabric, const Topology& topology, std::span<const NodeId> ranks) {
  constexpr std::size_t checked_in_pairs = 256;
  for (std::size_t to = 1; to < ranks.size(); ++to) {
    for (const NodeId from : ranks.first(to < checked_in_pairs ? to : 1))
      require_route(fabric, topology, from, ranks[to]);
  }
}

}  // namespace racksim::cli
