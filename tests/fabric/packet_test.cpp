#include <cmath>
#include <limits>

#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "tests/fabric/protocols.hpp"
#include "tests/support/near.hpp"

namespace racksim::testing::packet_test {
namespace {

constexpr Bytes endless{std::numeric_limits<double>::infinity()};

double lone_time_s(const System& system, bool packets, const Transfer& transfer) {
  Bench bench{mode(packets), system};
  return bench.time_of(transfer).total().seconds();
}

/// Accelerators 0 and 1, with two switches between them on paths of 30 and 10 GB/s.
System two_paths() {
  System system;
  system.add_gpus(2);
  for (const double rate : {30.0, 10.0}) {
    const NodeId hub =
        system.add_node(rate > 20 ? "wide" : "narrow", NodeKind::network_switch, microseconds(0.25));
    system.join(0, hub, rate, microseconds(0.1));
    system.join(hub, 1, rate, microseconds(0.1));
  }
  return system;
}

/// The rates, in GB/s, of streams from accelerators 1, 2 and so on into accelerator 0, one for each class.
std::vector<double> class_rates(const std::vector<TrafficClass>& classes) {
  System system = rack_switch(4);
  system.classes = classes;
  Bench bench{mode(true), system};
  for (ClassId id = 0; id < classes.size(); ++id) bench.send({id + 1, 0, endless, {}, id});
  bench.run_until(20e-6);
  const std::vector<LinkCounters> before = bench.fabric.counters();
  bench.run_until(120e-6);
  std::vector<double> rates(classes.size());
  for (std::size_t id = 0; id < classes.size(); ++id) {
    const std::size_t link = 2 * (id + 1);
    rates[id] = (bench.fabric.counters()[link].bytes - before[link].bytes) / 100e-6 / giga;
  }
  return rates;
}

/// Accelerators 1 to 8 send 1 MiB each to accelerator 0.
void start_incast(Bench& bench, double bytes = mib) {
  for (NodeId gpu = 1; gpu <= 8; ++gpu) bench.send({gpu, 0, Bytes{bytes}});
}

}  // namespace

TEST_CASE("a lone transfer takes as long in packets as it does as a flow") {
  System mixed = rack_switch(2);
  mixed.links[1].protocol = ethernet(FlowControl::pause);
  mixed.links[1].bandwidth = Bandwidth{25 * giga};
  const std::vector<std::pair<System, double>> systems_and_packet_s{
      {rack_switch(2), 256 / 50e9},
      {rack_switch(2, credit_link, true), 256 / 50e9},
      {rack_switch(2, ethernet(FlowControl::pause)), 4096 / 50e9},
      {rack_switch(2, ethernet(FlowControl::drop)), 4096 / 50e9},
      {star(2, 50, microseconds(1)), 4096 / 50e9},
      {mixed, 256 / 25e9},
      {with(credit_link, two_paths()), 256 / 10e9}};
  for (const auto& each : systems_and_packet_s) {
    for (const double bytes : {0.0, 1.0, 300.0, 4096.0, 1e6}) {
      for (const std::optional<Bandwidth> rate : {std::optional<Bandwidth>{}, {Bandwidth{20 * giga}}}) {
        CAPTURE(&each - systems_and_packet_s.data());
        CAPTURE(bytes);
        const Transfer transfer{0, 1, Bytes{bytes}, rate};
        const double gap_s =
            lone_time_s(each.first, true, transfer) - lone_time_s(each.first, false, transfer);
        CHECK(std::abs(gap_s) < 3 * each.second);
      }
    }
  }
}

TEST_CASE("credits hold a long link to its buffer in each round trip") {
  // 32 KiB every 2 x 2 us is 8.192 GB/s of the link's 50, however many flows share it.
  for (const bool packets : {false, true}) {
    Bench bench{mode(packets), with(credit_link, mesh(2, 50, microseconds(2)))};
    CHECK(bench.fabric.healthy_cost(std::vector<Leg>{{0, 1}}).rate.value == near(8.192e9));
    bench.send({0, 1, Bytes{4.096e6}});
    bench.send({0, 1, Bytes{4.096e6}});
    run_quickly(bench);
    CHECK(bench.finish_s(1) == near(1e-3, 0.01));
    CHECK(counters_of(bench, "gpu0 > gpu1").busy_s == near(8.192e6 / 50e9));
    CHECK(counters_of(bench, "gpu0 > gpu1").stalled_s == near(1e-3 - 8.192e6 / 50e9, 0.01));
  }
}

TEST_CASE("one queue at each input passes about 58.6% of uniform traffic") {
  constexpr NodeId ports = 32;
  const auto throughput = [](bool shared_input) {
    System system = with(credit_link, star(ports, 128));  // A packet takes 2 ns.
    system.nodes.back().shared_input = shared_input;
    Bench bench{mode(true), system};
    RandomStream random{1, "destinations"};
    std::vector<NodeId> sources;
    const auto send_from = [&](NodeId from) {
      sources.push_back(from);
      bench.send({from, static_cast<NodeId>((from + 1 + random.below(ports - 1)) % ports), Bytes{256}});
    };
    bench.after_delivery = [&](std::uint64_t tag) { send_from(sources[tag]); };
    for (NodeId packet = 0; packet < 16 * ports; ++packet) send_from(packet % ports);
    while (bench.events.next_time().seconds() < 1e-6) bench.events.fire_next();
    return static_cast<double>(bench.delivered.size()) / (500 * ports);
  };
  // The limit of 2 - sqrt(2) is for endless ports; 32 pass 59.3%.
  CHECK(throughput(true) == near(0.593, 0.02));
  CHECK(throughput(false) > 0.9);
}

TEST_CASE("an incast slows a bystander only through a shared input") {
  const auto bystander_s = [](bool shared_input) {
    Bench bench{mode(true), rack_switch(10, credit_link, shared_input)};
    start_incast(bench);
    const std::uint64_t tag = bench.send_at(20e-6, {1, 9, Bytes{512 * kib}});
    run_quickly(bench);
    return bench.delivered.at(tag).time.total().seconds();
  };
  // It has the 7/8 of its port that the incast cannot use, or goes packet for packet with the incast's 1/8,
  // behind a full buffer.
  CHECK(bystander_s(false) == near(512 * kib / (50e9 * 7 / 8) + 0.2e-6, 0.02));
  CHECK(bystander_s(true) == near((512 + 32) * kib / (50e9 / 8), 0.02));
}

TEST_CASE("packets follow their classes' priorities, weights and reserves") {
  const std::vector<double> weighted = class_rates({{"a", 0, 3}, {"b", 0, 1}});
  CHECK(weighted[0] == near(37.5, 0.01));
  CHECK(weighted[1] == near(12.5, 0.01));
  const std::vector<double> strict = class_rates({{"low"}, {"high", 1}});
  CHECK(strict[0] == 0);
  CHECK(strict[1] == near(50, 0.01));
  const std::vector<double> reserved = class_rates({{"low", 0, 1, 0.2}, {"high", 1}});
  CHECK(reserved[0] == near(10, 0.01));
  CHECK(reserved[1] == near(40, 0.01));
}

TEST_CASE("a paced stream of packets keeps its rate, and stops") {
  Bench bench{mode(true), rack_switch(2)};
  const TransferId stream = bench.send({0, 1, endless, Bandwidth{10 * giga}});
  bench.send({0, 1, Bytes{1e6}});
  bench.run_until(50e-6);
  const Bytes moved = bench.fabric.stop(stream);
  bench.run();
  CHECK(moved.value == near(500e3, 0.002));
  CHECK(bench.finish_s(1) == near(1e6 / 40e9 + 0.2e-6, 0.01));
  CHECK(bench.delivered.size() == 1);
  CHECK(bench.usage_of("switch > gpu1").carried.value == near(moved.value + 1e6));
}

TEST_CASE("packets are striped anew when a link degrades, and the delay is the fault's") {
  Bench bench{mode(true), with(credit_link, two_paths())};
  bench.set_bandwidth_at(25e-6, 0, 10);
  // 1 MB at 40 GB/s, then 1 MB at 20 GB/s.
  const FabricTime time = bench.time_of({0, 1, Bytes{2e6}});
  CHECK(time.unloaded.seconds() == near(50.45e-6, 0.001));
  CHECK(time.fault.seconds() == near(25e-6, 0.01));
  CHECK(time.congestion.seconds() < 0.1e-6);
  CHECK(bench.usage_of("gpu0 > narrow").carried.value == near(0.25e6 + 0.5e6, 0.01));
}

TEST_CASE("packets and a standing demand share a link as flows would") {
  Bench bench{mode(true), with(credit_link, mesh(2, 100))};
  const DemandId demand = bench.fabric.add_demand(std::vector<Leg>{{0, 1}}, bench);
  bench.fabric.set_load(demand, 1, 2);
  bench.send({0, 1, Bytes{750e3}});
  bench.run_until(1e-6);
  // Bursts get half the link and so fill half of each step, which leaves the transfer 75 GB/s.
  CHECK(bench.fabric.slowdown(demand).congestion == near(1, 0.01));
  bench.run();
  CHECK(bench.finish_s(0) == near(10e-6, 0.01));
}

TEST_CASE("packets that bit errors spoil are sent again") {
  for (LinkProtocol protocol : {credit_link, ethernet(FlowControl::pause)}) {
    protocol.packet_loss = 0.1;
    const Transfer transfer{0, 1, protocol.max_payload * 9000};
    for (const bool packets : {false, true}) {
      Bench bench{mode(packets), with(protocol, mesh(2, 50, microseconds(0.1)))};
      const double time_s = bench.time_of(transfer).total().seconds();
      // 10,000 tries get 9,000 through.
      CHECK(counters_of(bench, "gpu0 > gpu1").retransmits == near(1000, 0.1));
      if (packets) CHECK(time_s == near(10000 * protocol.max_payload.value / 50e9, 0.02));
      CHECK(bench.fabric.warnings().size() == (packets ? 0 : 1));
    }
  }
}

TEST_CASE("both models count an incast's waits, stalls, marks and drops") {
  const auto count = [](bool packets, FlowControl control) {
    Bench bench{mode(packets), rack_switch(9, ethernet(control))};
    start_incast(bench, 16 * mib);
    run_quickly(bench);
    CHECK(bench.events.now().seconds() == near(128 * mib / 50e9, 0.02));
    return std::pair{counters_of(bench, "gpu1 > switch"), counters_of(bench, "switch > gpu0")};
  };
  for (const bool packets : {false, true}) {
    CAPTURE(packets);
    const auto [input, output] = count(packets, FlowControl::pause);
    CHECK(output.packets == near(8 * 4096));
    // A packet waits for a full buffer to drain at an eighth of the link's rate.
    CHECK(output.queued_s / output.packets == near(256 * kib / (50e9 / 8), 0.05));
    CHECK(output.marks == near(output.packets, 0.02));
    CHECK(input.stalled_s == near(7 * 16 * mib / 50e9, 0.05));
    CHECK(input.retransmits == 0);
    CHECK(input.marks == 0);

    const LinkCounters dropping = count(packets, FlowControl::drop).first;
    CHECK(dropping.stalled_s == 0);
    CHECK(dropping.retransmits > 1);
    CHECK(dropping.retransmits < 0.01 * dropping.packets);
  }
}

TEST_CASE("a ring of shared inputs that deadlocks is an error") {
  const auto run_ring = [](bool shared_input) {
    System system;
    for (const NodeId gpu : system.add_gpus(7)) {
      system.nodes[gpu].forwards = true;
      system.nodes[gpu].shared_input = shared_input;
      system.join(gpu, (gpu + 1) % 7, 50, microseconds(0.1));
    }
    Bench bench{mode(true), with(credit_link, system)};
    for (NodeId gpu = 0; gpu < 7; ++gpu) bench.send({gpu, (gpu + 3) % 7, Bytes{mib}});
    run_quickly(bench);
    return bench.delivered.size();
  };
  CHECK_THROWS_WITH_AS(run_ring(true), doctest::Contains("credit deadlock"), LayoutError);
  CHECK(run_ring(false) == 7);
}

TEST_CASE("too many packets are an error") {
  Bench bench{{.packets = true, .max_packet_hops = 1000}, rack_switch(2)};
  // 501 packets cross two links each.
  CHECK_THROWS_WITH_AS(bench.send({0, 1, Bytes{501 * 256}}), doctest::Contains("gpu0 > switch"), LayoutError);
  bench.send({0, 1, endless});
  CHECK_THROWS_WITH_AS(bench.run(), doctest::Contains("1000 packet-hops"), LayoutError);
}

}  // namespace racksim::testing::packet_test
