// Faults that can change nothing, where they are or as the run is set up.
#include <algorithm>
#include <set>

#include "sim/input/lint/lint.hpp"

namespace racksim::lint {
namespace {

/// The replicas' devices, and the hosts that may be theirs.
std::set<NodeId> serving_nodes(const Scenario& scenario) {
  const Topology& topology = scenario.topology;
  std::set<NodeId> devices;
  for (const DeploymentSpec& spec : scenario.deployments) {
    for (const std::vector<NodeId>& replica : spec.replicas) devices.insert(replica.begin(), replica.end());
  }
  std::set<NodeId> nodes = devices;
  std::set<NodeId> with_own_host;
  const auto note = [&](NodeId device, NodeId host) {
    if (!devices.contains(device) || !topology.nodes[host].host) return;
    nodes.insert(host);
    with_own_host.insert(device);
  };
  for (const LinkSpec& link : topology.links) {
    note(link.a, link.b);
    note(link.b, link.a);
  }
  // Behind a switch, only the routes say which host is the nearest.
  for (NodeId node = 0; with_own_host.size() < devices.size() && node < topology.nodes.size(); ++node) {
    if (topology.nodes[node].host) nodes.insert(node);
  }
  return nodes;
}

std::set<NodeId> training_nodes(const Scenario& scenario) {
  std::set<NodeId> nodes;
  for (const TrafficSpec& traffic : scenario.traffic) {
    if (const auto* training = std::get_if<Training>(&traffic.pattern))
      nodes.insert(training->devices.begin(), training->devices.end());
  }
  return nodes;
}

}  // namespace

void check_faults(const Linter& linter) {
  const Scenario& scenario = *linter.scenario;
  if (scenario.faults.empty()) return;
  const std::vector<NodeSpec>& specs = scenario.topology.nodes;
  const std::set<NodeId> serving = serving_nodes(scenario);
  const std::set<NodeId> training = training_nodes(scenario);
  const auto serves_nothing = [&](NodeId node) {
    return (specs[node].device || specs[node].host) && !serving.contains(node);
  };
  const auto runs_nothing = [&](NodeId node) { return serves_nothing(node) && !training.contains(node); };

  for (const FaultSpec& fault : scenario.faults) {
    const std::string& path = fault.origin.key;
    const bool throttles = fault.kind == "power_cap" || fault.kind == "cooling_loss";
    const bool slows = throttles || fault.kind == "straggler" || fault.kind == "ecc_errors";
    if (throttles && scenario.heat == HeatMode::off) {
      if (!linter.sweeps({"heat"})) linter.warn(path, "has no effect on speed, since run.heat is off");
    } else if (fault.kind == "drain" && std::ranges::all_of(fault.nodes, serves_nothing)) {
      linter.idle(path, "no replica runs there, and a drain leaves traffic and training jobs alone");
    } else if (slows && std::ranges::all_of(fault.nodes, runs_nothing) &&
               std::ranges::none_of(fault.nodes, [&](NodeId node) { return specs[node].host != nullptr; })) {
      linter.warn(path, "slows nothing, since no replica or training job runs there");
    }
  }
}

}  // namespace racksim::lint
