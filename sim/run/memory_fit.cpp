#include "sim/run/memory_fit.hpp"

#include <map>
#include <set>

#include <fmt/core.h>

#include "models/serving/placed_data.hpp"
#include "sim/core/text.hpp"

namespace racksim {
namespace {

/// Each node with the rank of a shard that it holds.
std::set<std::pair<NodeId, std::size_t>> shards_of(const DeploymentSpec& spec, const Topology& topology,
                                                   Fabric& fabric) {
  const PlacedSpec& placed = *spec.placed;
  std::set<std::pair<NodeId, std::size_t>> shards;
  for (const std::vector<NodeId>& devices : spec.replicas) {
    for (std::size_t rank = 0; rank < devices.size(); ++rank) {
      const std::optional<NodeId> node = memory_node(fabric, devices[rank], placed.tier);
      if (!node) {
        throw LayoutError{placed.origin,
                          fmt::format("no {} reaches {}; add one with links to it, or choose another tier",
                                      placed.tier == MemoryTier::host ? "host" : "node of kind memory",
                                      topology.nodes[devices[rank]].name)};
      }
      shards.emplace(*node, rank);
    }
  }
  return shards;
}

}  // namespace

void check_memory_fit(const Scenario& scenario, Fabric& fabric) {
  const Topology& topology = scenario.topology;
  std::map<NodeId, Bytes> used;
  for (const DeploymentSpec& spec : scenario.deployments) {
    if (!spec.placed || spec.placed->tier == MemoryTier::hbm) continue;
    const PlacedSpec& placed = *spec.placed;
    for (const auto& [node, rank] : shards_of(spec, topology, fabric)) used[node] += placed.remote_shard;
    for (const auto& [node, bytes] : used) {
      const Bytes capacity = topology.nodes[node].memory.value_or(MemorySpec{}).capacity;
      if (bytes <= capacity) continue;
      throw LayoutError{placed.origin,
                        fmt::format("{} would hold {} and has {}; place less there, or raise its '{}'",
                                    topology.nodes[node].name, format_bytes(bytes), format_bytes(capacity),
                                    placed.tier == MemoryTier::host ? "model.memory" : "capacity")};
    }
  }
}

}  // namespace racksim
