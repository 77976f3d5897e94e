#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "models/fabric/graph/known_paths.hpp"
#include "sim/core/random.hpp"
#include "tests/fabric/bench.hpp"
#include "tests/support/near.hpp"

namespace racksim::testing {
namespace {

/// Accelerators 2i on one leaf and 2i + 1 on another, each by `adapters` links. Each leaf has 4 links to each
/// of 2 spines. All are hashed, at 100 GB/s.
System leaf_spine(int pairs, int adapters) {
  System system;
  const std::vector<NodeId> gpus = system.add_gpus(2 * pairs);
  const std::vector<NodeId> leaves = system.add_nodes("leaf", 2, NodeKind::network_switch);
  const auto join = [&](NodeId a, NodeId b, int count) {
    LinkSpec& link = system.links[system.join(a, b, 100)];
    link.count = count;
    link.hashed = true;
  };
  for (const NodeId spine : system.add_nodes("spine", 2, NodeKind::network_switch)) {
    for (const NodeId leaf : leaves) join(leaf, spine, 4);
  }
  for (const NodeId gpu : gpus) join(gpu, leaves[gpu % 2], adapters);
  return system;
}

std::vector<std::string> used_links(const Fabric& fabric) {
  std::vector<std::string> names;
  for (const LinkUsage& link : fabric.usage()) {
    if (link.carried.value > 0) names.push_back(link.name);
  }
  return names;
}

/// The links that one flow from each of 8 accelerators takes.
std::vector<std::string> links_of_eight_flows(std::uint64_t seed) {
  Bench bench{leaf_spine(8, 1)};
  Fabric fabric{bench.topology, bench.events, {.seed = seed}};
  for (NodeId pair = 0; pair < 8; ++pair) fabric.send({2 * pair, 2 * pair + 1, gigabytes(1)}, bench, pair);
  bench.run();
  return used_links(fabric);
}

TEST_CASE("a lone hashed transfer gets one link at each hop, and that is its unloaded time") {
  Bench bench{leaf_spine(1, 3)};
  const FabricTime time = bench.time_of({0, 1, gigabytes(100)});
  CHECK(time.unloaded.seconds() == near(1));
  CHECK(time.total() == time.unloaded);
  CHECK(used_links(bench.fabric).size() == 4);
  CHECK(bench.usage_of("leaf0 > spine1 #3").capacity.value == 100 * giga);
}

TEST_CASE("hashed flows collide as birthdays do") {
  constexpr int seeds = 300;
  double uplinks = 0;
  double downlinks = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    for (const std::string& name : links_of_eight_flows(seed)) {
      uplinks += name.starts_with("leaf0") ? 1 : 0;
      downlinks += name.starts_with("spine") ? 1 : 0;
    }
  }
  // 8 flows use 8 (1 - (7/8)^8) = 5.25 of 8 links. The standard error is 0.9 / sqrt(300), or 1%.
  CHECK(uplinks / seeds == near(8 * (1 - std::pow(7.0 / 8, 8)), 0.03));
  CHECK(downlinks / seeds == near(8 * (1 - std::pow(7.0 / 8, 8)), 0.03));
  CHECK(links_of_eight_flows(1) == links_of_eight_flows(1));
}

TEST_CASE("transfers between one pair are hashed apart") {
  Bench bench{leaf_spine(1, 3)};
  for (int flow = 0; flow < 100; ++flow) bench.send({0, 1, gigabytes(1)});
  bench.run();
  CHECK(used_links(bench.fabric).size() == 3 + 8 + 8 + 3);
}

TEST_CASE("a degraded hashed link keeps its flow") {
  Bench bench{leaf_spine(1, 1)};
  const auto tag = bench.send_at(0, {0, 1, gigabytes(100)});
  bench.run_until(0.5);
  const std::vector<std::string> before = used_links(bench.fabric);
  // Links 0 and 2 join leaf0 to the spines.
  bench.set_bandwidth_at(0.5, before.front().starts_with("leaf0 > spine0") ? 0 : 2, 4 * 25);
  bench.run();
  CHECK(bench.finish_s(tag) == near(2.5));  // The last 50 GB at 25 GB/s.
  CHECK(bench.delivered.at(tag).time.fault.seconds() == near(1.5));
  CHECK(used_links(bench.fabric) == before);
}

TEST_CASE("a leg is a flow on each adapter, and its cost includes its own collisions") {
  Bench bench{leaf_spine(2, 2)};
  CHECK(bench.fabric.healthy_cost(std::array{Leg{0, 2}}).rate.value == near(200 * giga));

  // Across the spines, its two flows sometimes meet on one link.
  const std::array legs{Leg{0, 1}};
  std::set<double> rates;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Fabric fabric{bench.topology, bench.events, {.seed = seed}};
    rates.insert(fabric.healthy_cost(legs).rate.value / giga);
    const DemandId demand = fabric.add_demand(legs, bench);
    CHECK(fabric.slowdown(demand).fault == 0);
  }
  CHECK(rates == std::set<double>{100, 200});
}

System random_system(RandomStream& random, NodeId nodes) {
  System system;
  for (NodeId node = 0; node < nodes; ++node) {
    system.add_node("node", random.below(2) == 0 ? NodeKind::accelerator : NodeKind::host);
    for (std::size_t links = node == 0 ? 0 : random.below(3); links > 0; --links) {
      system.join(node, static_cast<NodeId>(random.below(std::min(node, 5U))), 1);
    }
  }
  return system;
}

template <class Search>
std::set<std::pair<LinkId, std::uint32_t>> hops_by(Search& search, VertexId from, VertexId to) {
  std::vector<Hop> hops;
  std::set<std::pair<LinkId, std::uint32_t>> found;
  if (!search.shortest_paths(from, to, TierSet::all(), hops)) return found;
  for (const Hop& hop : hops) found.emplace(hop.link, hop.depth);
  return found;
}

TEST_CASE("paths that are reused for like ends are those of a fresh search") {
  constexpr NodeId nodes = 14;
  RandomStream random{1, "graphs"};
  int wrong = 0;
  for (int trial = 0; trial < 50; ++trial) {
    const System system = random_system(random, nodes);
    const Graph graph{system, {}};
    KnownPaths known{graph};
    PathSearch fresh{graph};
    for (VertexId pair = 0; pair < nodes * nodes; ++pair) {
      const VertexId from = pair / nodes;
      const VertexId to = pair % nodes;
      if (from != to && hops_by(known, from, to) != hops_by(fresh, from, to)) ++wrong;
    }
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace racksim::testing
