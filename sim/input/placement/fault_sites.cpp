#include "sim/input/placement/fault_sites.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

namespace racksim::placement {
namespace {

using Neighbours = std::vector<std::vector<NodeId>>;

void add_nearest_devices(std::set<NodeId> ring, const Neighbours& neighbours, const Topology& topology,
                         std::set<NodeId>& found) {
  const auto is_device = [&](NodeId node) { return topology.nodes[node].kind == NodeKind::accelerator; };
  std::set<NodeId> seen = ring;
  while (!ring.empty() && std::ranges::none_of(ring, is_device)) {
    std::set<NodeId> next;
    for (const NodeId node : ring) {
      for (const NodeId other : neighbours[node]) {
        if (seen.insert(other).second) next.insert(other);
      }
    }
    ring = std::move(next);
  }
  std::ranges::copy_if(ring, std::inserter(found, found.end()), is_device);
}

/// Where a packed deployment would have a replica around the device: within its copy, if that has room.
std::vector<NodeId> block_around(NodeId device, std::size_t width, const std::vector<NodeId>& available,
                                 const Topology& topology) {
  std::vector<NodeId> room = available;
  std::erase_if(room,
                [&](NodeId other) { return topology.nodes[other].copy != topology.nodes[device].copy; });
  if (room.size() < width) room = available;
  const auto place = static_cast<std::size_t>(std::ranges::find(room, device) - room.begin());
  const auto block = std::span{room}.subspan(std::min(place / width * width, room.size() - width), width);
  return {block.begin(), block.end()};
}

struct FaultSite {
  std::size_t replicas_met = 0;
  std::set<NodeId> free;  ///< Of the devices that it touches.
};

}  // namespace

std::vector<NodeId> touched_devices(const FaultSpec& fault, const Topology& topology) {
  Neighbours neighbours(topology.nodes.size());
  for (const LinkSpec& link : topology.links) {
    neighbours[link.a].push_back(link.b);
    neighbours[link.b].push_back(link.a);
  }
  std::set<NodeId> found;
  for (const NodeId node : fault.nodes) add_nearest_devices({node}, neighbours, topology, found);
  for (const LinkSpan& span : fault.links)
    add_nearest_devices({topology.links[span.link].a, topology.links[span.link].b}, neighbours, topology,
                        found);
  return {found.begin(), found.end()};
}

std::vector<std::vector<NodeId>> replicas_on_faults(const FaultClaim& claim, std::vector<NodeId> available,
                                                    std::span<const FaultSpec> faults,
                                                    const Topology& topology) {
  std::vector<FaultSite> sites;
  for (const FaultSpec& fault : faults) {
    const std::vector<NodeId> touched = touched_devices(fault, topology);
    FaultSite site;
    for (const NodeId device : available) {
      if (std::ranges::binary_search(touched, device)) site.free.insert(device);
    }
    if (site.free.size() < available.size()) sites.push_back(std::move(site));
  }
  std::vector<std::vector<NodeId>> replicas;
  while (replicas.size() < claim.replicas && available.size() >= claim.devices_each) {
    std::erase_if(sites, [&](const FaultSite& site) {
      return site.free.empty() || (claim.one_per_fault && site.replicas_met > 0);
    });
    if (sites.empty()) break;
    // The narrower of two faults may lie within the wider, and then one replica meets both.
    const auto next = std::ranges::min_element(
        sites, {}, [](const FaultSite& site) { return std::tuple{site.replicas_met, site.free.size()}; });
    const std::vector<NodeId>& block =
        replicas.emplace_back(block_around(*next->free.begin(), claim.devices_each, available, topology));
    const auto is_in_block = [&](NodeId device) { return std::ranges::count(block, device) > 0; };
    std::erase_if(available, is_in_block);
    for (FaultSite& site : sites) site.replicas_met += std::erase_if(site.free, is_in_block) > 0 ? 1U : 0U;
  }
  return replicas;
}

}  // namespace racksim::placement
