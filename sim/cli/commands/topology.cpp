#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/input/system/system_reader.hpp"
#include "sim/input/yaml/merge.hpp"
#include "sim/output/dot_writer.hpp"
#include "sim/output/json.hpp"

namespace racksim::cli {
namespace {

/// Reads nothing but `system`, so that hardware can be drawn before there is anything to run on it.
System read_only_system(const Arguments& arguments, Context& context) {
  Node root = load_with_extends(arguments.operands.front());
  for (const std::string& text : arguments.all("set")) {
    Change change = parse_change(text, "--set");
    if (change.path != "system" && !change.path.starts_with("system."))
      throw InputError{change.origin, "only paths within 'system' change the graph"};
    set_path(root, change.path, std::move(change.value), change.origin);
  }
  System system = read_system(MapReader{{&root, ""}, scenario_section()}.field("system"), context);
  if (system.misfit) throw LayoutError{*system.misfit};
  return system;
}

Json graph_json(const Topology& topology) {
  Json nodes = Json::array();
  for (const NodeSpec& node : topology.nodes) {
    nodes.push_back({{"name", node.name}, {"kind", node_kind_names.at(static_cast<std::size_t>(node.kind))}});
    if (node.device) nodes.back()["model"] = node.device->name;
    if (node.host) nodes.back()["model"] = node.host->name;
  }
  Json links = Json::array();
  for (const LinkSpec& link : topology.links) {
    links.push_back({{"from", topology.nodes[link.a].name},
                     {"to", topology.nodes[link.b].name},
                     {"group", link.group},
                     {"type", link.type.empty() ? Json{} : Json(link.type)},
                     {"tier", tier_names.at(static_cast<std::size_t>(link.tier))},
                     {"count", link.count},
                     {"bytes_per_s", link.bandwidth.value},
                     {"latency_s", link.latency.seconds()}});
  }
  Json json = json_document("topology");
  json["nodes"] = std::move(nodes);
  json["links"] = std::move(links);
  return json;
}

ExitStatus draw(const Arguments& arguments) {
  if (arguments.has("json") && arguments.has("compact"))
    throw InputError{{"--compact"}, "changes only the drawing; remove it or --json"};
  const Catalog catalog = open_catalog(arguments);
  Context context{&catalog};
  const System system = read_only_system(arguments, context);
  print_warnings(arguments, context.warnings);
  print(arguments.has("json") ? json_text(graph_json(system.topology))
                              : to_dot(system.topology, system.name,
                                       arguments.has("compact") ? Drawing::compact : Drawing::full));
  return ExitStatus::done;
}

}  // namespace

Command topology_command() {
  return {"topology",
          "SCENARIO",
          1,
          1,
          "Print the system's graph as Graphviz DOT.",
          {option::set,
           option::json,
           option::catalog,
           option::quiet,
           {"compact", "", "Draw nodes that are wired alike, such as parallel switches, as one."}},
          draw};
}

}  // namespace racksim::cli
