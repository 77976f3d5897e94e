#include "sim/run/memory_fit.hpp"

#include <map>
#include <set>

#include "models/engine/execution/placed_data.hpp"
#include "sim/core/text.hpp"

namespace racksim {
namespace {

/// Each node with the rank of a shard that it holds.
std::set<std::pair<NodeId, std::size_t>> shards_of(const DeploymentSpec& spec, const PlacedSpec& placed,
                                                   const Topology& topology, Fabric& fabric) {
  std::set<std::pair<NodeId, std::size_t>> shards;
  for (const std::vector<NodeId>& devices : spec.replicas) {
    for (std::size_t rank = 0; rank < devices.size(); ++rank) {
      const std::optional<NodeId> node = memory_node(fabric, devices[rank], placed.tier);
      if (!node) {
        throw LayoutError{placed.origin, "no {} reaches {}; add one with links to it, or choose another tier",
                          placed.tier == MemoryTier::host ? "host" : "node of kind memory",
                          topology.nodes[devices[rank]].name};
      }
      shards.emplace(*node, rank);
    }
  }
  return shards;
}

void check_room(const std::map<NodeId, Bytes>& used, const Origin& origin, const Topology& topology) {
  for (const auto& [node, bytes] : used) {
    const NodeSpec& spec = topology.nodes[node];
    const Bytes capacity = spec.memory.value_or(MemorySpec{}).capacity;
    if (bytes <= capacity) continue;
    throw LayoutError(origin, "{} would hold {} and has {}; place less there, or raise its '{}'", spec.name,
                      format_bytes(bytes), format_bytes(capacity),
                      spec.kind == NodeKind::host ? "model.memory" : "capacity");
  }
}

}  // namespace

void check_memory_fit(const Scenario& scenario, Fabric& fabric) {
  const Topology& topology = scenario.topology;
  std::map<NodeId, Bytes> used;
  for (const DeploymentSpec& spec : scenario.deployments) {
    if (spec.placed && spec.placed->tier != MemoryTier::hbm) {
      for (const auto& [node, rank] : shards_of(spec, *spec.placed, topology, fabric))
        used[node] += spec.placed->remote_shard;
      check_room(used, spec.placed->origin, topology);
    }
    if (spec.llm() == nullptr) continue;
    const auto add_to_each_node = [&](const PlacedSpec& placed, Bytes bytes) {
      std::set<NodeId> nodes;
      for (const auto& [node, rank] : shards_of(spec, placed, topology, fabric)) nodes.insert(node);
      for (const NodeId node : nodes) used[node] += bytes;
      check_room(used, placed.origin, topology);
    };
    if (const Bytes tables = host_table_bytes(spec.llm()->shard); tables > Bytes{})
      add_to_each_node({spec.origin, MemoryTier::host}, tables);
    if (const std::optional<OffloadSpec>& offload = spec.llm()->offload)
      add_to_each_node({offload->origin, offload->tier}, offload->capacity);
  }
}

}  // namespace racksim
