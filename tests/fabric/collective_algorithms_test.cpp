#include <cmath>
#include <numeric>
#include <vector>

#include <doctest/doctest.h>

#include "models/fabric/collectives/collective.hpp"
#include "models/fabric/collectives/patterns.hpp"
#include "tests/fabric/bench.hpp"
#include "tests/support/near.hpp"

namespace racksim::testing::collective_algorithms_test {
namespace {

using enum CollectiveOp;
using enum CollectiveAlgorithm;

std::vector<NodeId> first(int ranks) {
  std::vector<NodeId> nodes(static_cast<std::size_t>(ranks));
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

Collective plan(Bench& bench, CollectiveOp op, int ranks, const CollectiveOptions& options = {}) {
  return Collective::plan(bench.fabric, bench.topology, op, first(ranks), options);
}

double seconds(const Collective& collective, Bytes bytes = gigabytes(1)) {
  const CollectiveTime time = collective.time(bytes);
  return time.latency_s + time.burst_s;
}

/// Domains of `size` on reducing switches with 100 GB/s ports, and a 10 GB/s network port for each rank.
System pods(int gpus, NodeId size, Duration latency = {}) {
  System system;
  const std::vector<NodeId> ranks = system.add_gpus(gpus);
  const NodeId network = system.add_node("network");
  NodeId hub = 0;
  for (const NodeId gpu : ranks) {
    if (gpu % size == 0) hub = system.add_node("switch" + std::to_string(gpu / size));
    system.nodes[hub].reduces = true;
    system.join(gpu, hub, 100, latency);
    system.join(gpu, network, 10, latency, Tier::scale_out);
  }
  return system;
}

System with_library(System system, const CollectiveLibrary& library) {
  system.library = std::make_shared<CollectiveLibrary>(library);
  return system;
}

double seconds_as_flows(Bench& bench, const Collective& collective, Bytes bytes) {
  double total_s = 0;
  for (const CollectiveStage& stage : collective.stages(bytes)) {
    const Instant start = bench.events.now();
    for (const Leg& leg : stage.legs) bench.send({leg.from, leg.to, Bytes{leg.share}});
    while (bench.events.fire_next()) {
    }
    total_s += (bench.events.now() - start).seconds() + stage.latency_s;
  }
  return total_s;
}

void check_possible(Bench& bench, CollectiveOp op, int ranks, CollectiveAlgorithm algorithm) {
  const Collective collective = plan(bench, op, ranks, {.algorithm = algorithm});
  const double others = (ranks - 1.0) / ranks;
  // What a rank must send or receive, over both its ports.
  const double volume = op == all_reduce && algorithm != in_switch ? 2 * others : others;
  CHECK(seconds(collective) >= volume / 110);
  CHECK(std::isfinite(seconds(collective)));
  CHECK((seconds(collective, Bytes{0}) > 0) == (ranks > 1));
  if (ranks < 72) CHECK(seconds_as_flows(bench, collective, gigabytes(1)) == near(seconds(collective), 1e-3));
}

TEST_CASE("every op by every algorithm respects the wire, and takes the same time as flows") {
  int possible = 0;
  for (const NodeId size : {4U, 72U}) {
    Bench bench{pods(72, size, microseconds(1))};
    for (const int ranks : {1, 2, 3, 6, 72}) {
      const std::vector<NodeId> nodes = first(ranks);
      for (const CollectiveOp op : {all_reduce, all_gather, reduce_scatter, all_to_all, broadcast}) {
        for (const CollectiveAlgorithm algorithm : {ring, tree, direct, hierarchical, in_switch}) {
          if (obstacle(algorithm, {op, nodes, ScaleUpWiring{bench.topology}.domains(nodes)})) continue;
          INFO(size, " a domain, ", ranks, " ranks, op ", op, ", algorithm ", algorithm);
          check_possible(bench, op, ranks, algorithm);
          ++possible;
        }
      }
    }
  }
  CHECK(possible == 2 * 5 * (5 + 4 + 4 + 1 + 5));
}

TEST_CASE("on a switch, each op puts on a port what rccl-tests' bus bandwidth assumes") {
  Bench bench{star(8, 50)};
  for (const CollectiveOp op : {all_gather, reduce_scatter, all_to_all})
    CHECK(seconds(plan(bench, op, 8)) == near(7.0 / 8 / 50));
  CHECK(seconds(plan(bench, broadcast, 8)) == near(1.0 / 50));
}

TEST_CASE("the busiest rank of a skewed all-to-all sets its time") {
  Bench bench{star(200, 50)};
  for (const int ranks : {8, 200})
    CHECK(seconds(plan(bench, all_to_all, ranks, {.skew = 3})) == near(3 * (ranks - 1.0) / ranks / 50));
}

TEST_CASE("a switch that reduces carries 1 + 1/n of the buffer where a ring carries 2(n - 1)/n") {
  Bench bench{pods(8, 8)};
  CHECK(seconds(plan(bench, all_reduce, 8)) == near(1.125 / 100));
  CHECK(plan(bench, all_reduce, 8).method(gigabytes(1))->algorithm == in_switch);
  CHECK(seconds(plan(bench, all_reduce, 2)) == near(1.0 / 100));
}

TEST_CASE("rings follow a partial mesh, and fill its narrowest cut") {
  // Frontier's dies. Every ring takes two of the four single links among the odd dies: two rings each way.
  System system;
  system.add_gpus(8);
  for (NodeSpec& node : system.nodes) node.forwards = true;
  for (const NodeId die : {0U, 2U, 4U, 6U}) system.join(die, die + 1, 200);
  for (const auto& [a, b] : {std::pair{0U, 6U}, {2U, 4U}}) system.join(a, b, 100);
  for (const auto& [a, b] : {std::pair{0U, 2U}, {1U, 3U}, {1U, 5U}, {3U, 7U}, {4U, 6U}, {5U, 7U}})
    system.join(a, b, 50);
  Bench bench{system};
  CHECK(seconds(plan(bench, all_reduce, 8, {.algorithm = ring})) == near(1.75 / (4 * 50)));
}

TEST_CASE("a ring of four is used both ways, in the order of its links") {
  System system;
  system.add_gpus(4);
  for (const auto& [a, b] : {std::pair{0U, 1U}, {1U, 3U}, {3U, 2U}, {2U, 0U}})
    system.join(a, b, 50, microseconds(1));
  Bench bench{system};  // No accelerator forwards, so only neighbours have a route.
  const CollectiveTime time = plan(bench, all_reduce, 4, {.algorithm = ring}).time(gigabytes(1));
  CHECK(time.burst_s == near(1.5 / (2 * 50)));
  CHECK(time.latency_s == near(6e-6));
  CHECK(time.crossings == 6);
}

TEST_CASE("between unequal domains, the smaller one's ports set the time") {
  Bench bench{pods(6, 4)};
  // Two ports of 10 GB/s carry the buffer once; a flat ring puts 2 x 5/6 of it on them.
  CHECK(seconds(plan(bench, all_reduce, 6, {.algorithm = hierarchical})) == near(1.0 / 20));
  CHECK(seconds(plan(bench, all_reduce, 6, {.algorithm = ring})) == near(10.0 / 6 / 20));
  CHECK(seconds(plan(bench, all_gather, 6, {.algorithm = hierarchical})) == near(4.0 / 6 / 20));
}

TEST_CASE("over many domains, small buffers take the tree and large ones the ring") {
  CollectiveLibrary library;
  for (const CollectiveAlgorithm unused : {hierarchical, in_switch})
    library.algorithms.at(static_cast<std::size_t>(unused)).enabled = false;
  Bench bench{with_library(pods(64, 4, microseconds(1)), library)};
  const Collective collective = plan(bench, all_reduce, 64);
  CHECK(collective.method(Bytes{1})->algorithm == tree);
  CHECK(seconds(collective, Bytes{0}) == near(2 * (3 + 4) * 2e-6));  // Chains of 4, and 16 domains.
  CHECK(collective.method(gigabytes(100))->algorithm == ring);
  CHECK(collective.time(gigabytes(100)).burst_s == near(100 * 2 * 63.0 / 64 / 40));
}

CollectiveLibrary two_protocols() {
  CollectiveLibrary library{.launch_s = 5e-6, .peer_s = 1e-6, .all_to_all_ll_limit = Bytes{1000}};
  library.protocols = {ProtocolCosts{.setup_s = 2e-6, .step_s = 3e-6, .efficiency = 0.8}, std::nullopt,
                       ProtocolCosts{.step_s = 1e-6, .efficiency = 0.5}};
  library.algorithms.at(static_cast<std::size_t>(direct)).enabled = false;
  return library;
}

TEST_CASE("a library takes LL for small buffers and Simple for large ones") {
  Bench bench{with_library(star(4, 100), two_protocols())};
  const Collective collective = plan(bench, all_reduce, 4);
  CHECK(seconds(collective, Bytes{1e5}) == near(5e-6 + 6 * 1e-6 + 1.5e5 / 50e9));
  CHECK(seconds(collective) == near(5e-6 + 2e-6 + 6 * 3e-6 + 1.5 / 80));
  CHECK(seconds_as_flows(bench, collective, Bytes{1e5}) == near(14e-6, 1e-6));
}

TEST_CASE("an all-to-all pays for each peer, and leaves LL past its limit") {
  Bench bench{with_library(star(4, 100), two_protocols())};
  const Collective collective = plan(bench, all_to_all, 4);
  CHECK(seconds(collective, Bytes{4000}) == near(5e-6 + 3e-6 + 1e-6 + 3000 / 50e9));
  CHECK(seconds(collective, Bytes{4004}) == near(5e-6 + 3e-6 + 3e-6 + 3003 / 80e9));
}

TEST_CASE("an engine's own kernel serves only within one scale-up domain") {
  Bench bench{with_library(pods(8, 4, microseconds(1)), two_protocols())};
  const CollectiveOptions own{.own_kernel_s = 3e-6};
  CHECK(seconds(plan(bench, all_reduce, 4, own), Bytes{1e4}) == near(3e-6 + 2 * 2e-6 + 1.5e4 / 100e9));
  CHECK(seconds(plan(bench, all_reduce, 8, own)) == seconds(plan(bench, all_reduce, 8)));
}

}  // namespace
}  // namespace racksim::testing::collective_algorithms_test
