#include <string>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include "tests/fabric/bench.hpp"
#include "tests/support/near.hpp"

namespace racksim::testing {
namespace {

double gigabytes_per_s(Bench& bench, NodeId from, NodeId to) {
  return 1000 / bench.time_of({from, to, gigabytes(1000)}).total().seconds();
}

std::vector<std::string> links_used(const Bench& bench) {
  std::vector<std::string> names;
  for (const LinkUsage& link : bench.fabric.usage()) {
    if (link.carried.value > 0) names.push_back(link.name);
  }
  return names;
}

TEST_CASE("twin switches are one link with their summed capacity") {
  Bench bench{Rack{}};
  CHECK(gigabytes_per_s(bench, 0, 1) == near(12 * 3 * 50));
  CHECK(links_used(bench) == std::vector<std::string>{"gpu0 > switch0..11", "switch0..11 > gpu1"});
}

TEST_CASE("a distinct switch has links of its own and takes its share") {
  Bench bench{Rack{}, {Rack::first_switch + 3}};
  CHECK(gigabytes_per_s(bench, 0, 1) == near(1800));
  CHECK(bench.usage_of("gpu0 > switch3").carried / gigabytes(1000) == near(1.0 / 12));
  CHECK(bench.usage_of("gpu0 > switch0..2+switch4..11").capacity.value == near(1650 * giga));
  CHECK(gigabytes_per_s(bench, 0, Rack::first_switch + 3) == near(150));
}

TEST_CASE("a merged switch cannot be an end of traffic or of a fault") {
  Bench bench{Rack{}};
  CHECK_THROWS_AS(bench.fabric.set_bandwidth(0, Bandwidth{giga}), Bug);
  CHECK_THROWS_AS(bench.send({0, Rack::first_switch, Bytes{1}}), Bug);
}

TEST_CASE("switches wired alike are not twins if their links or latencies differ") {
  System system;
  system.add_gpus(2);
  for (const auto& [rate, latency_us] : {std::pair{10, 0}, std::pair{30, 0}, std::pair{10, 7}}) {
    const NodeId hub = system.add_node("switch" + std::to_string(system.nodes.size() - 2),
                                       NodeKind::network_switch, microseconds(latency_us));
    system.join(0, hub, rate);
    system.join(1, hub, rate);
  }
  Bench bench{system};
  // 50 GB over 10 + 30 + 10 GB/s; the last byte comes by the slowest switch.
  CHECK(bench.time_of({0, 1, gigabytes(50)}).total() == milliseconds(1000) + microseconds(7));
  CHECK(bench.usage_of("gpu0 > switch1").carried.value == near(30 * giga));
}

TEST_CASE("one of 36 links at a quarter costs 0.75/36 of the rate, as source and as destination") {
  Bench bench{Rack{}, {Rack::first_switch}};
  bench.fabric.set_bandwidth(std::size_t{3} * 12, Bandwidth{2.25 * 50 * giga});
  CHECK(gigabytes_per_s(bench, 3, 9) == near(1800 * (1 - 0.75 / 36)));
  CHECK(gigabytes_per_s(bench, 9, 3) == near(1800 * (1 - 0.75 / 36)));
  CHECK(gigabytes_per_s(bench, 8, 9) == near(1800));
}

/// Two accelerators on 50 GB/s ports, under two leaves with links to 4 spines. Link 2 is leaf0 to spine0.
System leaves_and_spines(double uplink_gigabytes_per_s) {
  System system;
  system.add_gpus(2);
  const std::vector<NodeId> leaves = system.add_nodes("leaf", 2, NodeKind::network_switch);
  const std::vector<NodeId> spines = system.add_nodes("spine", 4, NodeKind::network_switch);
  system.join(0, leaves[0], 50, {}, Tier::scale_out);
  system.join(1, leaves[1], 50, {}, Tier::scale_out);
  for (const NodeId leaf : leaves) {
    for (const NodeId spine : spines) system.join(leaf, spine, uplink_gigabytes_per_s, {}, Tier::scale_out);
  }
  return system;
}

TEST_CASE("stripes follow the spines' capacity even where the ports are the bottleneck") {
  constexpr NodeId spine0 = 4;
  Bench bench{leaves_and_spines(400), {spine0}};
  bench.fabric.set_bandwidth(2, Bandwidth{100 * giga});
  CHECK(gigabytes_per_s(bench, 0, 1) == near(50));
  CHECK(bench.usage_of("spine0 > leaf1").carried / gigabytes(1000) == near(100.0 / (100 + 3 * 400)));
}

TEST_CASE("merging twins changes no rate") {
  // Two rails at each end, so that no node is on every path.
  System system = leaves_and_spines(10);
  for (const NodeId gpu : {0U, 1U}) {
    const NodeId rail = system.add_node("rail" + std::to_string(gpu));
    system.join(gpu, rail, 5, {}, Tier::scale_out);
    for (NodeId spine = 4; spine < 8; ++spine) system.join(rail, spine, 20, {}, Tier::scale_out);
  }
  Bench merged{system, {4}};
  Bench apart{system, {4, 5, 6, 7}};
  CHECK(gigabytes_per_s(merged, 0, 1) == near(gigabytes_per_s(apart, 0, 1)));
  CHECK(merged.usage_of("leaf0 > spine0").carried.value ==
        near(apart.usage_of("leaf0 > spine0").carried.value));
}

TEST_CASE("accelerators use scale-up links, then scale-out links, then the host, whatever the hops") {
  System system;
  system.add_gpus(4);
  const NodeId host = system.add_node("host", NodeKind::host);
  for (NodeId gpu = 0; gpu < 4; ++gpu) system.join(host, gpu, 1, {}, Tier::host);
  const NodeId first = system.add_node("first");
  const NodeId second = system.add_node("second");
  system.join(0, first, 100);
  system.join(first, second, 100);
  system.join(second, 1, 100);
  system.join(0, 1, 20, {}, Tier::scale_out);
  system.join(second, 2, 10, {}, Tier::scale_out);

  Bench bench{system};
  CHECK(gigabytes_per_s(bench, 0, 1) == near(100));
  CHECK(gigabytes_per_s(bench, 0, 2) == near(10));
  CHECK(gigabytes_per_s(bench, 0, 3) == near(1));
  CHECK(gigabytes_per_s(bench, host, 1) == near(1));
}

TEST_CASE("traffic passes only through nodes that forward, and pays their latency") {
  System system;
  system.add_nodes("gpu", 3, NodeKind::accelerator, microseconds(5));
  system.join(0, 1, 50, microseconds(1));
  system.join(1, 2, 50, microseconds(2));
  CHECK_FALSE(Bench{system}.fabric.connected(0, 2));
  CHECK(Bench{system}.fabric.connected(2, 1));

  system.nodes[1].forwards = true;
  CHECK(Bench{system}.time_of({0, 2, Bytes{0}}).total() == microseconds(1 + 5 + 2));
}

TEST_CASE("a grid's many equal paths use both links of a corner") {
  // 48,620 shortest paths join the corners of a 10 x 10 grid.
  constexpr NodeId side = 10;
  System system;
  for (const NodeId node : system.add_gpus(side * side)) {
    system.nodes[node].forwards = true;
    if (node % side > 0) system.join(node - 1, node, 50, microseconds(1));
    if (node >= side) system.join(node - side, node, 50, microseconds(1));
  }
  Bench bench{system};
  CHECK(bench.time_of({0, side * side - 1, gigabytes(100)}).total() == milliseconds(1000) + microseconds(18));
}

TEST_CASE("several links between one pair add up, and degrade one by one") {
  System system;
  system.add_gpus(2);
  system.join(0, 1, 50);
  const std::size_t reversed = system.join(1, 0, 30);
  system.join(0, 1, 20, microseconds(1));
  system.links.front().group = "main";
  system.links.back().group = "spare";
  Bench bench{system};
  CHECK(bench.time_of({0, 1, gigabytes(100)}).total() == milliseconds(1000) + microseconds(1));
  CHECK(links_used(bench) == std::vector<std::string>{"gpu0 > gpu1 (main)", "gpu0 > gpu1 (spare)"});

  bench.fabric.set_bandwidth(reversed, Bandwidth{10 * giga});
  CHECK(bench.time_of({0, 1, gigabytes(80)}).total() == milliseconds(1000) + microseconds(1));
}

TEST_CASE("the nearest host is the lowest-numbered of those fewest hops away") {
  System system;
  system.add_gpus(3);
  const std::vector<NodeId> hosts = system.add_nodes("host", 3, NodeKind::host);
  const NodeId hub = system.add_node("switch");
  system.join(0, hub, 1);
  system.join(hub, hosts[0], 1);
  system.join(0, hosts[2], 1);
  system.join(0, hosts[1], 1);
  system.join(1, hub, 1);
  system.join(2, 0, 1);

  Bench bench{system};
  CHECK(bench.fabric.nearest(NodeKind::host, 0) == hosts[1]);
  CHECK(bench.fabric.nearest(NodeKind::host, 1) == hosts[0]);
  CHECK(bench.fabric.nearest(NodeKind::host, hosts[2]) == hosts[2]);
  CHECK_FALSE(bench.fabric.nearest(NodeKind::host, 2).has_value());  // gpu0 does not forward.
}

}  // namespace
}  // namespace racksim::testing
