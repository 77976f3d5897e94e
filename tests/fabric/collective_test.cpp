#include "models/fabric/collectives/collective.hpp"

#include <numeric>
#include <vector>

#include <doctest/doctest.h>

#include "tests/fabric/bench.hpp"
#include "tests/support/near.hpp"

namespace racksim::testing::collective_test {
namespace {

Collective all_reduce(Bench& bench, int ranks, NodeId first = 0) {
  std::vector<NodeId> nodes(static_cast<std::size_t>(ranks));
  std::iota(nodes.begin(), nodes.end(), first);
  return Collective::plan(bench.fabric, bench.topology, CollectiveOp::all_reduce, nodes);
}

double seconds(const Collective& collective, Bytes bytes) {
  const CollectiveTime time = collective.time(bytes);
  return time.latency_s + time.burst_s;
}

TEST_CASE("8 ranks on 50 GB/s ports reduce 800 MB in 28 ms, with one flow a rank") {
  Bench bench{star(8, 50)};
  const Collective collective = all_reduce(bench, 8);
  CHECK(seconds(collective, Bytes{800e6}) == near(0.028));  // 2 x 7/8 x 800 MB / 50 GB/s
  CHECK(collective.legs().size() == 8);
}

TEST_CASE("one rank costs nothing") {
  Bench bench{star(8, 50, microseconds(1))};
  const Collective collective = all_reduce(bench, 1);
  CHECK(seconds(collective, gigabytes(1)) == 0);
  CHECK(collective.legs().empty());
}

TEST_CASE("on a switch each port carries 2(n - 1)/n of the buffer, and half the bandwidth doubles the time") {
  for (const int ranks : {2, 3, 6, 8, 11, 72}) {
    for (const double rate : {50.0, 25.0}) {
      CAPTURE(ranks);
      Bench bench{star(72, rate, microseconds(1))};
      const Collective collective = all_reduce(bench, ranks);
      CHECK(collective.time(gigabytes(1)).burst_s == near(2.0 * (ranks - 1) / ranks / rate));
      CHECK(collective.time(gigabytes(1)).latency_s == near(2 * 2e-6));  // Two phases of two links.
      CHECK(collective.legs().size() == static_cast<std::size_t>(ranks));
    }
  }
}

TEST_CASE("on a full mesh n ranks use n - 1 links each") {
  Bench bench{mesh(8, 64)};
  for (const int ranks : {2, 3, 4, 8}) {
    CAPTURE(ranks);
    const Collective collective = all_reduce(bench, ranks);
    CHECK(seconds(collective, gigabytes(1)) == near(2.0 / ranks / 64));
    CHECK(collective.legs().size() == static_cast<std::size_t>(ranks * (ranks - 1)));
  }
}

System ring_of_four(double last_link_us) {
  System system;
  for (const NodeId gpu : system.add_gpus(4)) {
    system.nodes[gpu].forwards = true;
    system.join(gpu, (gpu + 1) % 4, 50, microseconds(gpu == 3 ? last_link_us : 1));
  }
  return system;
}

TEST_CASE("one slow link in a ring delays every phase") {
  Bench uniform{ring_of_four(1)};
  Bench uneven{ring_of_four(50)};
  // Two direct phases, each as slow as a path of two links.
  CHECK(seconds(all_reduce(uniform, 4), Bytes{0}) == near(2 * 2e-6));
  CHECK(seconds(all_reduce(uneven, 4), Bytes{0}) == near(2 * 51e-6));
}

TEST_CASE("across a thin uplink, small buffers go direct and large ones round the ring") {
  System system = dumbbell(4, 100, 10);
  system.links[0].latency = microseconds(5);
  Bench bench{system};
  // The ranks alternate between the switches; the ring must not.
  const Collective collective = all_reduce(bench, 8);
  // Direct: 2 phases, and 16 legs of 2/8 on the uplink. Ring: 14 phases, and one leg of 14/8.
  CHECK(seconds(collective, Bytes{1e3}) == near(2 * 5e-6 + 4 * 1e3 / 10e9));
  CHECK(seconds(collective, Bytes{1e9}) == near(14 * 5e-6 + 1.75 * 1e9 / 10e9));
  CHECK(collective.legs().size() == 8);
  for (int size = 1; size < 1 << 24; size *= 2) {
    CHECK(seconds(collective, Bytes{2.0 * size}) > seconds(collective, Bytes{1.0 * size}));
  }
}

TEST_CASE("a collective's time is for healthy links, whenever it is planned") {
  Bench bench{star(8, 50)};
  bench.fabric.set_bandwidth(0, Bandwidth{giga});
  CHECK(seconds(all_reduce(bench, 8), Bytes{800e6}) == near(0.028));
}

TEST_CASE("the legs, sent as transfers, take the collective's time") {
  for (const Topology& system : {Topology{Rack{}}, Topology{mesh(8, 64)}, Topology{ring_of_four(1)}}) {
    Bench bench{system};
    const Collective collective = all_reduce(bench, 4);
    for (const Leg& leg : collective.legs()) bench.send({leg.from, leg.to, gigabytes(1000) * leg.share});
    bench.run();
    CHECK(bench.events.now().seconds() == near(collective.time(gigabytes(1000)).burst_s, 1e-6));
  }
}

TEST_CASE("groups that overlap share their common links") {
  Bench bench{star(6, 50)};
  const DemandId low = bench.fabric.add_demand(all_reduce(bench, 4, 0).legs(), bench);
  const DemandId high = bench.fabric.add_demand(all_reduce(bench, 4, 2).legs(), bench);
  bench.fabric.set_load(low, 1e-3, 0);
  bench.fabric.set_load(high, 1e-3, 0);
  bench.run();
  // Both use the ports of accelerators 2 and 3 all the time, so each takes twice as long.
  CHECK(bench.fabric.slowdown(low).congestion == near(1));
  CHECK(bench.fabric.slowdown(high).congestion == near(1));
}

TEST_CASE("collectives across 576 nodes use every network port") {
  constexpr int nodes = 576;
  System system;
  system.add_gpus(8 * nodes);
  const std::vector<NodeId> spines = system.add_nodes("spine", 16, NodeKind::network_switch);
  const std::vector<NodeId> leaves = system.add_nodes("leaf", nodes, NodeKind::network_switch);
  const std::vector<NodeId> switches = system.add_nodes("switch", 4 * nodes, NodeKind::network_switch);
  for (NodeId gpu = 0; gpu < 8 * nodes; ++gpu) {
    for (NodeId plane = 0; plane < 4; ++plane) system.join(gpu, switches[gpu / 8 * 4 + plane], 112.5);
    system.join(gpu, leaves[gpu / 8], 50, {}, Tier::scale_out);
  }
  for (const NodeId leaf : leaves) {
    for (const NodeId spine : spines) system.join(leaf, spine, 50, {}, Tier::scale_out);
  }

  Bench bench{system};
  CHECK(seconds(all_reduce(bench, 8, 8 * 575), gigabytes(1)) == near(1.75 / 450));
  // Hierarchical: the buffer crosses once each way over 8 ports, which takes less than the 1.75 within a
  // node.
  CHECK(seconds(all_reduce(bench, 16, 8 * 300), gigabytes(1)) == near(1.75 / 450));
  const Collective everyone = all_reduce(bench, 8 * nodes);
  CHECK(seconds(everyone, gigabytes(1)) == near(2.0 * 575 / 576 / (8 * 50)));

  std::vector<NodeId> ranks(std::size_t{8} * nodes);
  std::iota(ranks.begin(), ranks.end(), 0);
  const Collective exchange = Collective::plan(bench.fabric, bench.topology, CollectiveOp::all_to_all, ranks);
  CHECK(seconds(exchange, gigabytes(1)) == near(575.0 / 576 / 50));  // All but its own node's part.
  CHECK(exchange.legs().size() < 16 * ranks.size());
}

}  // namespace
}  // namespace racksim::testing::collective_test
