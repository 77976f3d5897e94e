// Small systems to test on.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/hardware/topology.hpp"

namespace racksim::testing {

inline constexpr double giga = 1e9;

inline Duration microseconds(double count) { return Duration::from_seconds(count * 1e-6); }
inline Duration milliseconds(double count) { return Duration::from_seconds(count * 1e-3); }

struct System : Topology {
  /// Only accelerators do not forward.
  NodeId add_node(std::string name, NodeKind kind = NodeKind::network_switch, Duration latency = {}) {
    nodes.push_back({std::move(name), kind, kind != NodeKind::accelerator, latency});
    return static_cast<NodeId>(nodes.size() - 1);
  }

  std::vector<NodeId> add_nodes(const std::string& stem, int count, NodeKind kind, Duration latency = {}) {
    std::vector<NodeId> added;
    added.reserve(static_cast<std::size_t>(count));
    for (int index = 0; index < count; ++index) {
      added.push_back(add_node(stem + std::to_string(index), kind, latency));
    }
    return added;
  }

  std::vector<NodeId> add_gpus(int count) { return add_nodes("gpu", count, NodeKind::accelerator); }

  /// Returns the link's index.
  std::size_t join(NodeId a, NodeId b, double gigabytes_per_s, Duration latency = {},
                   Tier tier = Tier::scale_up) {
    links.push_back(
        {.a = a, .b = b, .bandwidth = Bandwidth{gigabytes_per_s * giga}, .latency = latency, .tier = tier});
    return links.size() - 1;
  }
};

/// In all of these, accelerator i is node i. Here link i is its port.
inline System star(int gpus, double gigabytes_per_s, Duration latency = {}) {
  System system;
  system.add_gpus(gpus);
  const NodeId hub = system.add_node("switch");
  for (NodeId gpu = 0; gpu < hub; ++gpu) system.join(gpu, hub, gigabytes_per_s, latency);
  return system;
}

inline System mesh(int gpus, double gigabytes_per_s, Duration latency = {}) {
  System system;
  for (const NodeId gpu : system.add_gpus(gpus)) {
    for (NodeId peer = 0; peer < gpu; ++peer) system.join(peer, gpu, gigabytes_per_s, latency);
  }
  return system;
}

/// Accelerators 2i on one switch and 2i + 1 on another; link 0 is the uplink between the switches.
inline System dumbbell(int pairs, double port_gigabytes_per_s, double uplink_gigabytes_per_s) {
  System system;
  const std::vector<NodeId> gpus = system.add_gpus(2 * pairs);
  const NodeId left = system.add_node("left");
  const NodeId right = system.add_node("right");
  system.join(left, right, uplink_gigabytes_per_s);
  for (const NodeId gpu : gpus) system.join(gpu, gpu % 2 == 0 ? left : right, port_gigabytes_per_s);
  return system;
}

/// 72 accelerators with 3 links of 50 GB/s to each of 12 switches, and a 128 GB/s link to one of 18 hosts.
/// Link 12g + s joins accelerator g to switch s.
struct Rack : System {
  static constexpr NodeId first_switch = 72;
  static constexpr NodeId first_host = 84;

  Rack() {
    const std::vector<NodeId> gpus = add_gpus(72);
    const std::vector<NodeId> switches = add_nodes("switch", 12, NodeKind::network_switch);
    const std::vector<NodeId> hosts = add_nodes("host", 18, NodeKind::host);
    for (const NodeId gpu : gpus) {
      for (const NodeId plane : switches) {
        join(gpu, plane, 50);
        links.back().count = 3;
      }
    }
    for (const NodeId gpu : gpus) join(hosts[gpu / 4], gpu, 128, {}, Tier::host);
  }
};

}  // namespace racksim::testing
