// A convoy that moves as one must be indistinguishable from its transfers, which `shortcuts = false` sends.
#include <array>
#include <vector>

#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "tests/fabric/protocols.hpp"

namespace racksim::testing {
namespace {

constexpr std::size_t convoy_nodes = 4;
constexpr std::size_t convoy_shards = 4;

/// Nodes of four accelerators with a 50 GB/s port each, whose leaf switches meet at one spine.
System leaves_and_spine(double uplink_gigabytes_per_s) {
  System system;
  system.add_gpus(convoy_nodes * convoy_shards);
  const NodeId spine = system.add_node("spine");
  for (NodeId node = 0; node < convoy_nodes; ++node) {
    const NodeId leaf = system.add_node("leaf" + std::to_string(node));
    system.join(leaf, spine, uplink_gigabytes_per_s, microseconds(1));
    for (NodeId shard = 0; shard < convoy_shards; ++shard)
      system.join(node * NodeId{convoy_shards} + shard, leaf, 50, microseconds(1));
  }
  return with(ethernet(FlowControl::pause), system);
}

Convoy convoy_between(std::size_t from, std::size_t to, double megabytes) {
  static constexpr std::array<NodeId, convoy_nodes * convoy_shards> gpus{0, 1, 2,  3,  4,  5,  6,  7,
                                                                         8, 9, 10, 11, 12, 13, 14, 15};
  const auto shards_of = [](std::size_t node) {
    return std::span{gpus}.subspan(node * convoy_shards, convoy_shards);
  };
  return {shards_of(from), shards_of(to), Bytes{megabytes * 1e6}, 0, {microseconds(20), 0.9}};
}

/// Convoys that often meet, some in one tick, among single transfers, stops and a link that slows.
void load_with_convoys(Bench& bench, std::uint64_t seed) {
  RandomStream draws{seed, "convoys"};
  double at_s = 0;
  for (int count = 0; count < 60; ++count) {
    if (draws.uniform() > 0.1) at_s += 2e-3 * draws.exponential();
    const std::size_t from = draws.below(convoy_nodes);
    const Convoy convoy =
        convoy_between(from, (from + 1 + draws.below(convoy_nodes - 1)) % convoy_nodes, 60 * draws.uniform());
    const double kind = draws.uniform();
    if (kind < 0.15) {
      bench.send_at(at_s, convoy.transfer(draws.below(convoy_shards)));
      continue;
    }
    bench.at(at_s, [&bench, convoy, stops = kind > 0.9, at_s, tag = bench.next_tag++] {
      const ConvoyId id = bench.fabric.send(convoy, bench, tag);
      if (!stops) return;
      bench.at(at_s + 3e-4, [&bench, id, tag] {
        if (!bench.delivered.contains(tag)) bench.fabric.stop(id);
      });
    });
  }
  bench.set_bandwidth_at(0.04, 1, 20);
  bench.set_bandwidth_at(0.06, 1, 50);
}

void check_same_counters(const Bench& bench, const Bench& reference) {
  const std::vector<LinkCounters> counters = bench.fabric.counters();
  const std::vector<LinkCounters> expected = reference.fabric.counters();
  for (std::size_t link = 0; link < counters.size(); ++link) {
    for (const auto count :
         {&LinkCounters::bytes, &LinkCounters::busy_s, &LinkCounters::packets, &LinkCounters::queued_s,
          &LinkCounters::stalled_s, &LinkCounters::marks, &LinkCounters::joules})
      CHECK(counters[link].*count == doctest::Approx(expected[link].*count).epsilon(1e-7).scale(1e-3));
  }
}

TEST_CASE("a convoy on clear links takes one event, and its bytes over a port's rate") {
  Bench bench{leaves_and_spine(200)};
  bench.fabric.send(convoy_between(0, 1, 40.96), bench, 0);
  bench.run();
  // 819.2 us of moving at 90% efficiency, four links and the software's 20 us.
  CHECK(bench.finish_s(0) == doctest::Approx(819.2e-6 / 0.9 + 24e-6).epsilon(1e-8).scale(0));
  CHECK(bench.delivered.at(0).time.congestion == Duration{});
  CHECK(bench.events.fired() == 1);
  CHECK(bench.usage_of("leaf0 > spine").carried.value == doctest::Approx(4 * 40.96e6));
}

TEST_CASE("convoys end and load the links as their transfers would, whatever meets them") {
  for (const double uplink : {150.0, 200.0, 400.0}) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      CAPTURE(uplink);
      CAPTURE(seed);
      Bench bench{leaves_and_spine(uplink)};
      Bench reference{FabricOptions{.shortcuts = false}, leaves_and_spine(uplink)};
      load_with_convoys(bench, seed);
      load_with_convoys(reference, seed);
      for (int reading = 1; reading <= 20; ++reading) {
        bench.run_until(0.011 * reading);
        reference.run_until(0.011 * reading);
        check_same_counters(bench, reference);
      }
      REQUIRE(bench.delivered.size() == reference.delivered.size());
      for (const auto& [tag, expected] : reference.delivered) {
        CHECK(bench.delivered.at(tag).at == expected.at);
        CHECK(bench.delivered.at(tag).time.unloaded == expected.time.unloaded);
        CHECK(bench.delivered.at(tag).time.fault == expected.time.fault);
      }
      // A narrow uplink holds the transfers back beyond their first link, so none may move as one.
      CHECK((bench.events.fired() < reference.events.fired()) == (uplink >= 200));
    }
  }
}

}  // namespace
}  // namespace racksim::testing
