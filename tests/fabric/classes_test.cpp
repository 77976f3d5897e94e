#include <array>
#include <utility>
#include <vector>

#include <doctest/doctest.h>

#include "models/fabric/sharing/fair_share.hpp"
#include "sim/core/random.hpp"
#include "tests/fabric/bench.hpp"
#include "tests/support/near.hpp"

namespace racksim::testing {
namespace {

constexpr ClassId low = 0;
constexpr ClassId high = 1;

/// Two accelerators and a link of 100 GB/s.
System pair_with(std::vector<TrafficClass> classes) {
  System system = mesh(2, 100);
  system.classes = std::move(classes);
  return system;
}

System strict(double low_reserve = 0) { return pair_with({{.reserve = low_reserve}, {.priority = 1}}); }

Transfer of_class(ClassId traffic_class, double size) { return {0, 1, gigabytes(size), {}, traffic_class}; }

DemandId start_demand(Bench& bench, ClassId traffic_class, double burst_s, double other_s) {
  const DemandId demand = bench.fabric.add_demand(std::array{Leg{0, 1}}, bench, traffic_class);
  bench.fabric.set_load(demand, burst_s, other_s);
  return demand;
}

TEST_CASE("a starved transfer waits, and goes on where it stopped") {
  Bench bench{strict()};
  const auto waits = bench.send_at(0, of_class(low, 100));
  const auto urgent = bench.send_at(0.5, of_class(high, 200));
  const auto late = bench.send_at(1, of_class(low, 50));
  bench.run();
  CHECK(bench.finish_s(urgent) == near(2.5));  // As if alone.
  CHECK(bench.finish_s(waits) == near(3.5));   // Each has 50 GB left, at 50 GB/s.
  CHECK(bench.finish_s(late) == near(3.5));
  CHECK(bench.delivered.at(waits).time.congestion.seconds() == near(2.5));
}

TEST_CASE("a transfer that a stream starves leaves no event behind") {
  Bench bench{strict()};
  const TransferId stream = bench.send(of_class(high, unlimited));
  bench.send(of_class(low, 100));
  bench.run();
  CHECK(bench.events.now() == Instant{});
  bench.at(7, [&] { bench.fabric.stop(stream); });
  bench.run();
  CHECK(bench.finish_s(1) == near(8));
}

TEST_CASE("a reserve holds against a higher priority, and is lent when it is not wanted") {
  Bench bench{strict(0.2)};
  const auto reserved = bench.send_at(0, of_class(low, 20));
  const auto urgent = bench.send_at(0, of_class(high, 180));
  bench.run();
  CHECK(bench.finish_s(reserved) == near(1));
  CHECK(bench.finish_s(urgent) == near(2));  // 80 GB, then 100 GB.
}

TEST_CASE("classes share by weight, however many flows each has") {
  Bench bench{pair_with({{.weight = 1}, {.weight = 3}})};
  for (int flow = 0; flow < 10; ++flow) bench.send(of_class(0, unlimited));
  CHECK(bench.time_of(of_class(1, 75)).total().seconds() == near(1));
}

TEST_CASE("a high-priority collective is not slowed by transfers, which get the time that it leaves") {
  Bench bench{strict()};
  const DemandId demand = start_demand(bench, high, 1, 3);
  bench.send(of_class(low, 75));
  bench.run_until(0.5);
  CHECK(bench.fabric.slowdown(demand).congestion == 0);
  bench.run();
  CHECK(bench.finish_s(0) == near(1));
}

TEST_CASE("a low-priority collective runs in the time that higher ones leave") {
  Bench bench{pair_with({{}, {.priority = 1}, {.priority = 2}})};
  const DemandId top = start_demand(bench, 2, 1, 1);
  const DemandId middle = start_demand(bench, 1, 1, 1);
  const DemandId bottom = start_demand(bench, 0, 1, 1);
  bench.run();
  CHECK(bench.fabric.slowdown(top).congestion == 0);
  CHECK(1 + bench.fabric.slowdown(middle).congestion == near(2, 0.01));
  // The top takes 1/2 of the link and the middle 1/3, which leaves 1/6.
  CHECK(1 + bench.fabric.slowdown(bottom).congestion == near(6, 0.01));
}

TEST_CASE("two collectives in equal classes slow each other as they do in one") {
  Bench bench{pair_with({{}, {}})};
  const DemandId first = start_demand(bench, 0, 1, 3);
  start_demand(bench, 1, 1, 1);
  bench.run();
  // A burst finds the other's under way half of the time (mean-value analysis).
  CHECK(bench.fabric.slowdown(first).congestion == near(0.5, 0.01));
}

TEST_CASE("a collective gets its class's weight against any number of transfers") {
  Bench bench{pair_with({{.weight = 1}, {.weight = 4}})};
  for (int flow = 0; flow < 10; ++flow) bench.send(of_class(0, unlimited));
  const DemandId demand = start_demand(bench, 1, 1, 1);
  bench.run();
  CHECK(bench.fabric.slowdown(demand).congestion == near(0.25));  // At 4/5 of the link.
}

TEST_CASE("a starved collective has a large finite slowdown until the link is free") {
  Bench bench{strict()};
  const DemandId demand = start_demand(bench, low, 1, 1);
  bench.send(of_class(high, 100));
  bench.run_until(0.5);
  CHECK(1 + bench.fabric.slowdown(demand).congestion == near(1e5));
  bench.run();
  CHECK(bench.finish_s(0) == near(1));
  CHECK(bench.fabric.slowdown(demand).congestion == 0);
  CHECK(bench.slowdown_changes == 2);
}

struct Cycle {
  double burst_s = 0;
  double other_s = 0;
};

/// The mean step of a replica in each class, when bursts are transfers and all times are exponential.
std::array<double, 2> steps_as_transfers(const System& system, const std::array<Cycle, 2>& cycles) {
  constexpr double span_s = 30'000;
  Bench bench{system};
  RandomStream random{1, "bursts"};
  std::vector<ClassId> class_of_tag;
  std::array<double, 2> steps{};
  const auto step = [&](ClassId id) {
    ++steps.at(id);
    class_of_tag.push_back(id);
    const double start_s = bench.events.now().seconds() + cycles.at(id).other_s * random.exponential();
    bench.send_at(start_s, of_class(id, 100 * cycles.at(id).burst_s * random.exponential()));
  };
  bench.after_delivery = [&](std::uint64_t tag) { step(class_of_tag[tag]); };
  step(low);
  step(high);
  bench.run_until(span_s);
  return {span_s / steps[low], span_s / steps[high]};
}

TEST_CASE("collectives in two classes take about the time of their bursts sent as transfers") {
  for (const System& system : {strict(), strict(0.2), pair_with({{}, {.weight = 3}})}) {
    for (const std::array<Cycle, 2>& cycles :
         {std::array{Cycle{1, 1}, Cycle{1, 1}}, std::array{Cycle{0.25, 0.75}, Cycle{1, 3}}}) {
      Bench bench{system};
      const std::array demands{start_demand(bench, low, cycles[low].burst_s, cycles[low].other_s),
                               start_demand(bench, high, cycles[high].burst_s, cycles[high].other_s)};
      bench.run();
      const auto step_s = [&](ClassId id) {
        return cycles.at(id).burst_s * (1 + bench.fabric.slowdown(demands.at(id)).congestion) +
               cycles.at(id).other_s;
      };
      const std::array<double, 2> expected = steps_as_transfers(system, cycles);
      CHECK(step_s(high) == near(expected[high], 0.03));
      CHECK(step_s(low) == near(expected[low], 0.16));
    }
  }
}

TEST_CASE("a message gets its class's share, and a starved one waits for the transfers ahead") {
  Bench bench{strict()};
  const auto seconds = [&](ClassId traffic_class) {
    return bench.fabric.message(bench.fabric.path(0, 1, traffic_class), gigabytes(1)).total().seconds();
  };
  bench.send(of_class(low, unlimited));
  bench.run();
  CHECK(seconds(high) == near(0.01));
  CHECK(seconds(low) == near(0.02));
  bench.send(of_class(high, 100));
  bench.run_until(0.25);
  CHECK(seconds(high) == near(0.02));
  CHECK(seconds(low) == near(0.76));  // 75 GB, then its own.
}

}  // namespace
}  // namespace racksim::testing
