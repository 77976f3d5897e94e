#include <limits>
#include <vector>

#include <doctest/doctest.h>

#include "sim/core/random.hpp"
#include "tests/fabric/bench.hpp"
#include "tests/support/near.hpp"

namespace racksim::testing::transfers_test {
namespace {

constexpr Bytes endless{std::numeric_limits<double>::infinity()};
constexpr double day_s = 86400;

TEST_CASE("a transfer moves its bytes, then pays the latency") {
  Bench bench{mesh(2, 50, microseconds(3))};
  const FabricTime time = bench.time_of({0, 1, gigabytes(20)});
  CHECK(time.unloaded == milliseconds(400) + microseconds(3));
  CHECK(time.total() == time.unloaded);
  CHECK(bench.delivered.at(0).at == Instant{} + time.total());
}

TEST_CASE("no bytes cost only the latency, and a transfer to the same node costs nothing") {
  Bench bench{mesh(2, 50, microseconds(3))};
  bench.send({0, 1, Bytes{0}});
  bench.send({1, 1, gigabytes(20)});
  CHECK(bench.delivered.empty());  // Never from inside the call.
  bench.run();
  CHECK(bench.delivered.at(0).time.total() == microseconds(3));
  CHECK(bench.delivered.at(1).at == Instant{});
}

TEST_CASE("one byte takes at least a tick, and as long after 10 days as at the start") {
  for (const double rate : {900.0, 9000.0}) {
    Bench bench{mesh(2, rate)};
    const std::uint64_t early = bench.send_at(0, {0, 1, Bytes{1}});
    const std::uint64_t late = bench.send_at(10 * day_s, {0, 1, Bytes{1}});
    bench.run();
    CHECK(bench.delivered.at(early).time.total().ticks() == 1);  // 1.1 ps, or 0.11 ps.
    CHECK(bench.delivered.at(late).time.total().ticks() == 1);
  }
}

TEST_CASE("the two directions of a link do not share") {
  Bench bench{mesh(2, 450)};
  bench.send({0, 1, gigabytes(9)});
  bench.send({1, 0, gigabytes(9)});
  bench.run();
  CHECK(bench.finish_s(0) == near(0.020));
  CHECK(bench.finish_s(1) == near(0.020));
}

TEST_CASE("only traffic that crosses a long link pays its latency") {
  System system = dumbbell(2, 50, 50);
  system.links[0].latency = milliseconds(20);
  Bench bench{system};
  CHECK(bench.time_of({0, 2, gigabytes(1)}).total() == milliseconds(20));
  CHECK(bench.time_of({0, 1, gigabytes(1)}).total() == milliseconds(20 + 20));
}

TEST_CASE("three transfers end on the tick that a fourth starts") {
  Bench bench{mesh(2, 30)};
  std::vector<std::uint64_t> order;
  bench.after_delivery = [&](std::uint64_t tag) { order.push_back(tag); };
  for (int index = 0; index < 3; ++index) bench.send_at(0, {0, 1, gigabytes(10)});
  bench.send_at(1, {0, 1, gigabytes(30)});
  bench.run();
  CHECK(order == std::vector<std::uint64_t>{0, 1, 2, 3});
  CHECK(bench.finish_s(0) == 1);
  CHECK(bench.finish_s(2) == 1);
  CHECK(bench.finish_s(3) == 2);
  CHECK(bench.delivered.at(3).time.congestion == Duration{});
}

TEST_CASE("transfers on one route end by size, whenever they joined and whichever is stopped") {
  Bench bench{mesh(2, 1)};
  bench.send({0, 1, gigabytes(10)});
  const TransferId stopped = bench.send({0, 1, gigabytes(5)});
  const std::uint64_t late = bench.send_at(2, {0, 1, gigabytes(1)});
  bench.at(6, [&] { CHECK(bench.fabric.stop(stopped).value == near(2.5e9)); });
  bench.run();
  // Each has 1 GB at 2 s, and a third of the link until 5 s. The first has 2.5 GB when it is left alone.
  CHECK(bench.finish_s(late) == near(5));
  CHECK(bench.finish_s(0) == near(6 + 7.5));
  CHECK(bench.fabric.usage().front().carried.value + bench.fabric.usage().back().carried.value ==
        near(13.5e9));
}

TEST_CASE("a hundred thousand transfers on one route share it exactly") {
  constexpr int count = 100'000;
  Bench bench{mesh(2, 1)};
  for (int size = 1; size <= count; ++size) bench.send({0, 1, Bytes{1000.0 * size}});
  bench.run();
  CHECK(bench.finish_s(0) == near(count * 1000 / 1e9));
  CHECK(bench.finish_s(count - 1) == near(1000 / 1e9 * count * (count + 1) / 2));
}

TEST_CASE("the links are shared out once for all the changes of a tick") {
  Bench bench{mesh(2, 50)};
  for (int index = 0; index < 50; ++index) bench.send({0, 1, gigabytes(1)});
  bench.run();
  CHECK(bench.events.fired() == 3);  // Share, deliver all, share what is left.
}

TEST_CASE("a transfer's time splits into unloaded, fault and congestion") {
  Bench bench{mesh(2, 100, microseconds(1))};
  bench.send({0, 1, gigabytes(100)});
  bench.send({0, 1, endless});
  bench.set_bandwidth_at(1, 0, 25);
  bench.run();
  // 50 GB move in the first second and 50 GB in 4 s more. Alone, the second 50 GB would take 2 s, not 0.5 s.
  const FabricTime& time = bench.delivered.at(0).time;
  CHECK(time.unloaded == milliseconds(1000) + microseconds(1));
  CHECK(time.fault == milliseconds(1500));
  CHECK(time.congestion == milliseconds(2500));
}

TEST_CASE("a live transfer is striped anew when a link degrades and when it recovers") {
  Bench bench{Rack{}, {Rack::first_switch}};
  bench.set_bandwidth_at(1, 0, 30);
  bench.set_bandwidth_at(2, 0, 150);
  const FabricTime time = bench.time_of({0, 1, gigabytes(1800 + 1680 + 1800)});
  CHECK(time.total().seconds() == near(3));
  CHECK(time.fault.seconds() == near(120.0 / 1800));
  CHECK(time.congestion.ticks() <= 1);
  CHECK(bench.usage_of("gpu0 > switch0").carried.value == near((150 + 30 + 150) * giga));
  CHECK(bench.usage_of("gpu0 > switch0").busy_s == near(3));
  CHECK(bench.usage_of("switch0 > gpu1").busy_s == near(2.2));
}

TEST_CASE("a stream keeps to its rate, leaves the rest, and reports what it moved") {
  Bench bench{mesh(2, 100)};
  const TransferId stream = bench.send({0, 1, endless, Bandwidth{20 * giga}});
  CHECK(bench.time_of({0, 1, gigabytes(80)}).total() == milliseconds(1000));
  bench.run_until(3);
  CHECK(bench.usage_of("gpu0 > gpu1").carried.value == near((3 * 20 + 80) * giga));
  CHECK(bench.fabric.stop(stream).value == near(60 * giga));
  CHECK(bench.time_of({0, 1, gigabytes(100)}).total() == milliseconds(1000));
  CHECK(bench.usage_of("gpu0 > gpu1").busy_s == near(2.4));
}

TEST_CASE("a sender's own limit is not congestion") {
  Bench bench{mesh(2, 100)};
  for (const NodeId to : {0U, 1U}) {
    const FabricTime time = bench.time_of({0, to, gigabytes(10), Bandwidth{5 * giga}});
    CHECK(time.unloaded == milliseconds(2000));
    CHECK(time.total() == time.unloaded);
  }
}

TEST_CASE("a stopped transfer is never delivered, at whatever stage it was") {
  Bench bench{mesh(2, 100, milliseconds(1000))};
  CHECK(bench.fabric.stop(bench.send({0, 1, gigabytes(1)})).value == 0);
  const TransferId moving = bench.send({0, 1, gigabytes(100)});
  const TransferId arriving = bench.send({1, 0, gigabytes(1)});
  bench.run_until(0.5);
  CHECK(bench.fabric.stop(moving).value == near(50 * giga));
  CHECK(bench.fabric.stop(arriving).value == near(giga));
  CHECK_THROWS_AS(bench.fabric.stop(arriving), Bug);
  bench.run();
  CHECK(bench.delivered.empty());
}

TEST_CASE("a listener may send and stop transfers") {
  Bench bench{mesh(2, 100)};
  bench.send({0, 1, gigabytes(50)});
  const TransferId due_on_the_same_tick = bench.send({0, 1, gigabytes(50)});
  bench.after_delivery = [&](std::uint64_t tag) {
    if (tag != 0) return;
    bench.fabric.stop(due_on_the_same_tick);
    for (int index = 0; index < 100; ++index) bench.send({0, 1, gigabytes(1)});
  };
  bench.run();
  CHECK(bench.delivered.size() == 101);
  CHECK(bench.finish_s(101) == 2);
}

TEST_CASE("a transfer that would end past the horizon is an error") {
  Bench bench{mesh(2, 1)};
  SUBCASE("even alone") { CHECK_THROWS_AS(bench.send({0, 1, Bytes{1e30}}), LayoutError); }
  SUBCASE("because it starts late") {
    bench.send_at(60 * day_s, {0, 1, gigabytes(60 * day_s)});
    CHECK_THROWS_AS(bench.run(), LayoutError);
  }
  SUBCASE("because it shares") {
    bench.send({0, 1, gigabytes(60 * day_s)});
    bench.send({0, 1, endless});
    CHECK_THROWS_AS(bench.run(), LayoutError);
  }
}

TEST_CASE("a transfer that crawls for a while is no error") {
  Bench bench{mesh(2, 100)};
  bench.set_bandwidth_at(0, 0, 1e-15);
  bench.set_bandwidth_at(20, 0, 100);
  CHECK(bench.time_of({0, 1, gigabytes(100)}).total().seconds() == near(21));
}

TEST_CASE("under random traffic and faults, times add up and every byte is counted") {
  Bench bench{Rack{}, {Rack::first_switch}};
  RandomStream random{1, "traffic"};
  std::vector<Instant> starts;
  double bytes = 0;
  for (int index = 0; index < 400; ++index) {
    const auto from = static_cast<NodeId>(random.below(6));
    const Transfer transfer{from, (from + 1 + static_cast<NodeId>(random.below(5))) % 6,
                            gigabytes(20 * random.exponential())};
    const double start_s = random.uniform();
    starts.push_back(Instant::from_seconds(start_s));
    bench.send_at(start_s, transfer);
    bytes += transfer.bytes.value;
    if (index % 10 == 0)
      bench.set_bandwidth_at(random.uniform(), 12 * random.below(6), 150 * random.uniform());
  }
  bench.run();

  REQUIRE(bench.delivered.size() == 400);
  for (const auto& [tag, delivery] : bench.delivered) {
    CHECK(delivery.time.total() == delivery.at - starts[tag]);
    CHECK(std::min(delivery.time.fault, delivery.time.congestion) >= Duration{});
  }
  double carried = 0;
  for (const LinkUsage& link : bench.fabric.usage()) {
    carried += link.carried.value;
    CHECK(link.busy_s <= bench.events.now().seconds());
  }
  CHECK(carried == near(2 * bytes));  // Two hops each.
}

TEST_CASE("a message takes the share that a new transfer would get, and slows nothing") {
  Bench bench{star(3, 100, microseconds(1))};
  const PathId path = bench.fabric.path(0, 1);
  CHECK(bench.fabric.message(path, Bytes{0}).total() == microseconds(2));
  CHECK(bench.fabric.message(path, Bytes{1e6}).total() == microseconds(2 + 10));
  CHECK(bench.events.next_time() == Instant::never());

  bench.send({0, 2, endless, Bandwidth{20 * giga}});
  bench.send({0, 2, gigabytes(80)});
  // Beside a stream of 20 GB/s and one other transfer, it gets 40 GB/s, before the links are shared and
  // after.
  CHECK(bench.fabric.message(path, Bytes{1e6}).congestion == microseconds(25 - 10));
  bench.run_until(0.5);
  CHECK(bench.fabric.message(path, Bytes{1e6}).congestion == microseconds(25 - 10));
  bench.run();
  CHECK(bench.delivered.at(1).time.total() == milliseconds(1000) + microseconds(2));
}

TEST_CASE("a message on a degraded link blames the fault, and counts toward usage") {
  Bench bench{mesh(2, 100)};
  const PathId path = bench.fabric.path(0, 1);
  bench.fabric.message(path, Bytes{1e6});
  bench.fabric.set_bandwidth(0, Bandwidth{25 * giga});
  const FabricTime time = bench.fabric.message(path, Bytes{1e6});
  CHECK(time.unloaded == microseconds(10));
  CHECK(time.fault == microseconds(30));
  CHECK(time.congestion == Duration{});
  CHECK(bench.usage_of("gpu0 > gpu1").carried.value == 2e6);
  CHECK(bench.usage_of("gpu0 > gpu1").busy_s == near(50e-6));
  CHECK(bench.fabric.message(bench.fabric.path(1, 1), Bytes{1e6}).total() == Duration{});
}

}  // namespace
}  // namespace racksim::testing::transfers_test
