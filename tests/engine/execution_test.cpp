#include <array>

#include <doctest/doctest.h>

#include "models/engine/execution/executor.hpp"
#include "models/engine/execution/host_step.hpp"
#include "models/engine/execution/step_clock.hpp"

namespace racksim {
namespace {

Duration ms(double count) { return Duration::from_seconds(count / 1e3); }

TEST_CASE("a serial step is the sum of its operators, and each channel of its bursts") {
  const std::array<TimedOp, 3> ops{{{{.host = ms(1), .compute = ms(2)}},
                                    {{.fabric = ms(3)}, {0.002, 4}, 1},
                                    {{.fabric = ms(4)}, {0.002, 4}, 1}}};
  const StepCost cost = compose({ops, {{.memory = ms(0.001)}}});
  CHECK(cost.fixed == Work{.host = ms(1), .compute = ms(2), .fabric = ms(7)});
  CHECK(cost.at({1000}).total() == ms(11));
  CHECK(cost.bursts[0].moving_s == 0);
  CHECK(cost.bursts[1].crossings == 8);
}

TEST_CASE("only the host work that the devices do not hide is host time, and it is slack") {
  const std::array<TimedOp, 1> ops{{{{.host = ms(1), .compute = ms(5)}}}};
  const TimedStep step{.ops = ops, .per_token = {{.memory = ms(0.001)}}, .beside_devices = ms(8)};
  const StepCost cost = compose(step);
  CHECK_FALSE(cost.hides_overlaps(cost.at({1000})));
  CHECK(cost.exposed({1000}) == Work{.host = ms(1 + 8 - 6), .compute = ms(5), .memory = ms(1)});
  CHECK(cost.waits(cost.at({1000})).slack == ms(2));
  CHECK(cost.hides_overlaps(cost.at({4000})));
  CHECK(cost.exposed({4000}).total() == ms(10));
}

TEST_CASE("overlapped communication shows only where it outlasts the kernels") {
  for (const auto& [exchange, exposed, slack] : {std::array{3.0, 0.0, 2.0}, {7.0, 2.0, 0.0}}) {
    const std::array<TimedOp, 2> ops{
        {{{.compute = ms(5)}}, {.time = {.fabric = ms(exchange)}, .overlaps = true}}};
    const StepCost cost = compose({ops});
    CHECK(cost.exposed({}).fabric == ms(exposed));
    CHECK(cost.waits(cost.at({})).slack == ms(slack));
  }
}

TEST_CASE("dense arithmetic lowers the clock, and arithmetic under memory-bound time draws power") {
  const PowerSpec power{.limit_w = 700,
                        .idle_w = 100,
                        .memory_bound_w = 500,
                        .arithmetic_w = 1000,
                        .burst = 1,
                        .clock_exponent = 2};
  const std::array<TimedOp, 1> prefill{{{{.compute = ms(10)}}}};
  // It wants 400 + 950 W and is allowed 600.
  CHECK(compose({.ops = prefill, .arithmetic_s = 0.0095, .power = &power}).fixed.compute.seconds() ==
        doctest::Approx(0.015));
  const std::array<TimedOp, 1> decode{{{{.memory = ms(10)}}}};
  const StepCost cost = compose({.ops = decode, .arithmetic_s = 0.001, .power = &power});
  CHECK(cost.fixed.total() == ms(10));
  CHECK(cost.hidden_arithmetic == ms(5));
}

TEST_CASE("a batch is padded to the next captured size, and one beyond the largest has no graph") {
  const CudaGraphs graphs{.sizes = {1, 2, 4, 8, 16}, .most_sequences = 60};
  CHECK(graph_batch(graphs, 3) == 4);
  CHECK(graph_batch(graphs, 16) == 16);
  CHECK(graph_batch(graphs, 17) == 24);
  CHECK(graph_batch(graphs, 57) == 60);
  CHECK(graph_batch(graphs, 61) == 0);
  CHECK(graph_batch({}, 61) == 61);
}

/// One device, whose steps take 10 ms and 1 ms more for each token of context.
struct ClockBench final : StepListener {
  void on_dispatch() override {}
  void on_steps(const StepRun& step_run) override { ended.push_back(step_run); }

  void start(std::int64_t steps) {
    clock.start({.fixed = {.compute = ms(10)}, .per_token = {{.memory = ms(1)}}}, {0}, {1}, steps);
  }
  void finish() {
    while (events.fire_next()) {
    }
  }

  Topology topology{.nodes = {{"gpu0", NodeKind::accelerator}}};
  EventQueue events;
  Fabric fabric{topology, events, {}};
  NodeSpeeds speeds{1};
  StepClock clock{{&topology, &events, &fabric, &speeds, {0}}, {}, *this};
  std::vector<StepRun> ended;
};

TEST_CASE("a run of decode steps is one event with the exact sum") {
  ClockBench bench;
  bench.start(4);
  bench.finish();
  CHECK(bench.events.fired() == 1);
  REQUIRE(bench.ended.size() == 1);
  CHECK(bench.ended[0].end == Instant{} + ms(10 + 11 + 12 + 13));
  CHECK(bench.ended[0].time.work.memory == ms(0 + 1 + 2 + 3));
}

TEST_CASE("a run that is cut short ends with the step under way") {
  ClockBench bench;
  bench.start(100);
  bench.events.advance_to(Instant{} + ms(25));
  bench.clock.cut_short();
  bench.finish();
  REQUIRE(bench.ended.size() == 2);
  CHECK((bench.ended[0].steps == 2 && bench.ended[0].more));
  CHECK(bench.ended[1].end == Instant{} + ms(10 + 11 + 12));
  CHECK(bench.clock.busy_time() == ms(33));
}

TEST_CASE("an abandoned step is busy time, and is never reported") {
  ClockBench bench;
  bench.start(1);
  bench.events.advance_to(Instant{} + ms(4));
  bench.clock.abandon();
  bench.finish();
  CHECK(bench.ended.empty());
  CHECK(bench.clock.busy_time() == ms(4));
}

}  // namespace
}  // namespace racksim
