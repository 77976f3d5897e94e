#include <limits>

#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "tests/fabric/protocols.hpp"
#include "tests/support/near.hpp"

namespace racksim::testing::queueing_test {
namespace {

constexpr Bytes endless{std::numeric_limits<double>::infinity()};
constexpr double packet_s = 256 / 50e9;

/// Streams from accelerators 1 to 4 into accelerator 0, which get 12.5 GB/s each.
void start_incast(Bench& bench) {
  for (NodeId gpu = 1; gpu <= 4; ++gpu) bench.send({gpu, 0, endless});
}

/// What the buffer holds, less a round trip's worth, drains at one stream's rate.
constexpr double backlog_s = 32 * kib / 12.5e9 - 0.2e-6;

bool warns_of(const Bench& bench, std::string_view words) {
  const std::vector<std::string> warnings = bench.fabric.warnings();
  return warnings.size() == 1 && warnings[0].find(words) != std::string::npos &&
         warnings[0].find("run.fabric: packet") != std::string::npos;
}

}  // namespace

TEST_CASE("a packet that is not full pays a whole header") {
  // The wire moves 272 bytes for each 256 of payload, and 64 bytes take 80.
  const double expected_s = 80 / (50e9 * 272 / 256);
  for (const bool packets : {false, true}) {
    LinkProtocol protocol = credit_link;
    protocol.joules_per_bit = 5e-12;
    Bench bench{mode(packets), with(protocol, mesh(2, 50))};
    CHECK(bench.time_of({0, 1, Bytes{64}}).unloaded.seconds() == near(expected_s, 0.001));
    CHECK(bench.fabric.message(bench.fabric.path(0, 1), Bytes{64}).total().seconds() ==
          near(expected_s, 0.001));
    const LinkCounters counters = counters_of(bench, "gpu0 > gpu1");
    CHECK(counters.bytes == near(128));
    CHECK(counters.packets == near(2));
    CHECK(counters.busy_s == near(2 * expected_s));
    CHECK(counters.joules == near(2 * 80 * 8 * 5e-12));
  }
}

TEST_CASE("a tiny message waits as in an M/D/1 queue, for at most a packet of each user") {
  const auto wait_s = [](double load) {
    Bench bench{rack_switch(5)};
    for (NodeId gpu = 1; gpu <= 3; ++gpu) bench.send({gpu, 0, endless, Bandwidth{load * 50e9 / 3}});
    bench.run_until(1e-3);
    return bench.fabric.message(bench.fabric.path(4, 0), Bytes{0}).congestion.seconds();
  };
  CHECK(wait_s(0.3) == near(packet_s / 2 * 0.3 / 0.7, 0.001));
  CHECK(wait_s(0.6) == near(packet_s / 2 * 0.6 / 0.4, 0.001));
  CHECK(wait_s(0.99) == near(packet_s / 2 * 3, 0.001));
}

TEST_CASE("a backlog outlasts a stream that shared its lane") {
  const auto wait_s = [](bool with_streams) {
    Bench bench{rack_switch(5)};
    std::vector<TransferId> streams;
    for (NodeId gpu = 1; gpu <= 4; ++gpu) {
      bench.send({gpu, 0, Bytes{15e6}});
      if (with_streams) streams.push_back(bench.send({gpu, 0, endless}));
    }
    bench.run_until(with_streams ? 2e-3 : 1e-3);
    for (const TransferId stream : streams) bench.fabric.stop(stream);
    bench.run_until(with_streams ? 2.1e-3 : 1.1e-3);
    return bench.fabric.message(bench.fabric.path(1, 0), Bytes{0}).congestion.seconds();
  };
  CHECK(wait_s(false) > backlog_s);
  CHECK(wait_s(true) == near(wait_s(false), 0.001));
}

TEST_CASE("a small transfer waits behind the backlog of its own lane only") {
  const auto congestion_s = [](bool packets, NodeId from, ClassId traffic_class) {
    System system = rack_switch(6);
    system.classes.push_back({"urgent", 1});
    Bench bench{mode(packets), system};
    start_incast(bench);
    const std::uint64_t tag = bench.send_at(10e-6, {from, 0, Bytes{256}, {}, traffic_class});
    bench.run_until(20e-6);
    return bench.delivered.at(tag).time.congestion.seconds();
  };
  for (const bool packets : {false, true}) {
    CHECK(congestion_s(packets, 1, 0) == near(backlog_s, 0.03));
    CHECK(congestion_s(packets, 5, 0) < 5 * packet_s);
    CHECK(congestion_s(packets, 1, 1) < 2 * packet_s);
  }
}

TEST_CASE("a transfer does not wait again for the bytes that it shares the links with") {
  Bench bench{rack_switch(6)};
  start_incast(bench);
  for (int sent = 0; sent < 3; ++sent) bench.send({5, 0, Bytes{4 * kib}});
  const std::uint64_t tag = bench.send_at(0.2e-6, {5, 0, Bytes{4 * kib}});
  bench.run_until(20e-6);
  CHECK(bench.delivered.at(tag).time.congestion.seconds() < 7 * 4 * kib / 50e9);  // An eighth at worst.
}

TEST_CASE("a transfer that is all in the switch's buffer leaves its sender's link to others") {
  // The first is held to a fifth of the rate, and still has bytes to deliver when the second ends.
  const auto second_rate = [](bool packets, const System& system, Bytes first) {
    Bench bench{mode(packets), system};
    start_incast(bench);
    bench.send({5, 0, first});
    const std::uint64_t tag = bench.send_at(0.5e-6, {5, 6, Bytes{16 * kib}});
    bench.run_until(20e-6);
    return 16 * kib / (16 * kib / 50e9 + bench.delivered.at(tag).time.congestion.seconds());
  };
  for (const bool packets : {false, true}) {
    CHECK(second_rate(packets, rack_switch(7), Bytes{16 * kib}) == near(50e9, 0.001));
    CHECK(second_rate(packets, rack_switch(7), Bytes{mib}) < 41e9);
  }
  CHECK(second_rate(false, star(7, 50), Bytes{16 * kib}) == near(40e9, 0.001));
}

TEST_CASE("a fault finds a transfer that has left its sender's link") {
  Bench bench{rack_switch(7)};
  start_incast(bench);
  const std::uint64_t tag = bench.send_at(0, {5, 0, Bytes{16 * kib}});
  bench.send_at(0.5e-6, {5, 6, Bytes{16 * kib}});
  bench.set_bandwidth_at(0.6e-6, 5, 0);
  bench.set_bandwidth_at(10e-6, 5, 50);
  bench.run_until(20e-6);
  CHECK(bench.finish_s(tag) > 10e-6);
  CHECK(bench.usage_of("gpu5 > switch").carried.value >= 32 * kib * (1 - 1e-9));
}

TEST_CASE("striped transfers that run ahead under faults overfill no link, and every byte is counted") {
  Bench bench{with(credit_link, Rack{}), {Rack::first_switch}};
  RandomStream random{1, "traffic"};
  double bytes = 0;
  for (int index = 0; index < 2000; ++index) {
    const auto from = static_cast<NodeId>(random.below(6));
    const Transfer transfer{from, (from + 1 + static_cast<NodeId>(random.below(5))) % 6,
                            Bytes{kib * static_cast<double>(1 + random.below(32))}};
    bench.send_at(20e-6 * random.uniform(), transfer);
    bytes += transfer.bytes.value;
    if (index % 20 == 0)
      bench.set_bandwidth_at(20e-6 * random.uniform(), 12 * random.below(6), 150 * random.uniform());
  }
  bench.run();

  CHECK(bench.delivered.size() == 2000);
  double carried = 0;
  for (const LinkUsage& link : bench.fabric.usage()) {
    carried += link.carried.value;
    CHECK(link.busy_s <= bench.events.now().seconds());
  }
  CHECK(carried == near(2 * bytes));
}

TEST_CASE("a standing demand hears of the queues and load of others, and of their end") {
  Bench bench{rack_switch(5)};
  const DemandId demand = bench.fabric.add_demand(std::vector<Leg>{{1, 0}, {0, 1}}, bench);
  bench.fabric.set_load(demand, 1e-6, 1);
  CHECK(bench.fabric.slowdown(demand) == Slowdown{});
  for (NodeId gpu = 1; gpu <= 4; ++gpu) bench.send({gpu, 0, Bytes{12.5e6}});
  bench.run_until(0.5e-3);
  CHECK(bench.fabric.slowdown(demand).queueing_s == near(backlog_s, 0.01));
  CHECK(bench.fabric.slowdown(demand).others_load == near(1, 0.001));
  bench.run();
  CHECK(bench.fabric.slowdown(demand) == Slowdown{});
}

TEST_CASE("ideal links have no queues") {
  Bench bench{star(5, 50)};
  const DemandId demand = bench.fabric.add_demand(std::vector<Leg>{{1, 0}}, bench);
  start_incast(bench);
  bench.run_until(1e-3);
  CHECK(bench.fabric.message(bench.fabric.path(1, 0), Bytes{1000}).total().ticks() == 100000);  // At a fifth.
  bench.fabric.set_load(demand, 1, 1);
  CHECK(bench.fabric.slowdown(demand).queueing_s == 0);
  CHECK(counters_of(bench, "switch > gpu0").queued_s == 0);
}

TEST_CASE("expected counts never fall as a backlog fills and empties") {
  Bench bench{rack_switch(3, ethernet(FlowControl::pause))};
  bench.send({1, 0, Bytes{mib}});
  bench.send({2, 0, Bytes{mib / 4}});
  LinkCounters last;
  for (int step = 1; step <= 60; ++step) {
    bench.run_until(step * 0.5e-6);
    const LinkCounters now = counters_of(bench, "switch > gpu0");
    CHECK(now.marks >= last.marks * (1 - 1e-12));
    CHECK(now.queued_s >= last.queued_s * (1 - 1e-12));
    last = now;
  }
  CHECK(last.marks > 0);
}

TEST_CASE("counters include bursts that are not yet recorded") {
  struct Owner final : DemandListener {
    void on_slowdown_changed() override {}
    [[nodiscard]] double unrecorded_burst_s(DemandId /*demand*/) const override { return 2e-3; }
  } owner;
  Bench bench{rack_switch(2)};
  bench.fabric.record_bursts(bench.fabric.add_demand(std::vector<Leg>{{0, 1}}, owner), 1e-3);
  CHECK(counters_of(bench, "gpu0 > switch").bytes == near(3e-3 * 50e9));
  CHECK(counters_of(bench, "gpu0 > switch").packets == near(3e-3 / packet_s));
  CHECK(bench.usage_of("gpu0 > switch").carried.value == near(1e-3 * 50e9));
}

TEST_CASE("flows warn of an incast with a bystander only on a shared input") {
  for (const bool shared_input : {false, true}) {
    Bench bench{rack_switch(6, credit_link, shared_input)};
    bench.fabric.set_load(bench.fabric.add_demand(std::vector<Leg>{{1, 2}, {2, 1}}, bench), 1, 2);
    start_incast(bench);
    bench.run_until(1e-3);
    CHECK(bench.fabric.warnings().empty());
    bench.send({2, 5, endless});
    bench.run_until(2e-3);
    CHECK(warns_of(bench, "gpu2 > switch fed a congested shared input for 50%") == shared_input);
    CHECK(bench.fabric.warnings().empty() == !shared_input);
  }
}

TEST_CASE("flows warn of small transfers on a link above 75% load") {
  for (const double load : {0.6, 0.8}) {
    Bench bench{with(credit_link, mesh(2, 50))};
    for (int sent = 0; sent < 200; ++sent) bench.send_at(sent * 4096 / 50e9 / load, {0, 1, Bytes{4096}});
    bench.run();
    CHECK(warns_of(bench, "gpu0 > gpu1 carried small transfers at 80% load") == (load > 0.75));
  }
}

TEST_CASE("flows warn sooner of transfers of fewer packets, on a switch of any size") {
  const auto warns = [](double packets, double load) {
    Bench bench{rack_switch(8, ethernet(FlowControl::pause))};
    const Bytes bytes{packets * 4096};
    for (int sent = 0; sent < 200; ++sent) bench.send_at(sent * bytes.value / 50e9 / load, {0, 1, bytes});
    bench.run();
    return warns_of(bench, "carried small transfers");
  };
  CHECK(warns(1, 0.3));
  CHECK_FALSE(warns(1, 0.1));
  CHECK(warns(8, 0.5));
  CHECK_FALSE(warns(8, 0.3));
  CHECK_FALSE(warns(16, 0.7));
}

TEST_CASE("flows warn when more transfers reach an output by one input than by another") {
  for (const bool even : {false, true}) {
    Bench bench{rack_switch(3)};
    for (const NodeId gpu : {1U, 1U, 2U}) bench.send({gpu, 0, endless});
    if (even) bench.send({2, 0, endless});
    bench.run_until(1e-3);
    CHECK(warns_of(bench, "switch > gpu0 spent 67% of the run on transfers that share") == !even);
    CHECK(bench.fabric.warnings().empty() == even);
  }
}

TEST_CASE("flows warn of classes that share a link short of credits") {
  System system = with(credit_link, mesh(2, 50, microseconds(2)));
  system.classes.push_back({"other"});
  Bench bench{system};
  bench.time_of({0, 1, Bytes{mib}});
  CHECK(bench.fabric.warnings().empty());
  bench.time_of({0, 1, Bytes{mib}, {}, 1});
  CHECK(warns_of(bench, "gpu0 > gpu1 waited for credits"));
}

}  // namespace racksim::testing::queueing_test
