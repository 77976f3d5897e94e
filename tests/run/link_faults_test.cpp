#include <cmath>
#include <numeric>

#include <doctest/doctest.h>

#include "tests/run/running.hpp"

namespace racksim::testing::link_faults_test {
namespace {

/// 100 GB from a0 to a1: directly at 100 GB/s, or round by the switch at 25 GB/s.
constexpr std::string_view triangle = R"(system:
  nodes:
    a: {kind: memory, capacity: 1 TB, count: 2}
    s: {kind: switch, count: 1}
  links:
    direct: {from: a0, to: a1, bandwidth: 50 GB/s, per_pair: 2, latency: 0 s}
    round: {from: a, to: s, bandwidth: 25 GB/s, latency: 0 s}
traffic:
  t: {from: a0, to: a1, bytes: 100 GB}
)";

std::string with(std::string_view yaml, std::string_view faults) {
  return std::string{yaml} + "faults: {" + std::string{faults} + "}\n";
}

double finish(const Run& run) { return run.column("finish_s", "flows").front(); }

double total(const std::vector<double>& values) { return std::reduce(values.begin(), values.end()); }

TEST_CASE("a transfer takes a longer path while its link is down, and returns with it") {
  // 50 GB in 0.5 s, 25 GB in the second of the detour, and 25 GB in 0.25 s.
  const std::string yaml = with(triangle, "f: {kind: link_down, between: [a0, a1], at: 0.5 s, for: 1 s}");
  CHECK(finish(Run{yaml}) == near(1.75, 1e-9));
  // The same a ten-thousandth of the size, in packets of 4,096 bytes.
  const Sets packets{"run.fabric=packet", "traffic.t.bytes=10 MB", "faults.f.at=50 us",
                     "faults.f.for=100 us"};
  CHECK(finish(Run{yaml, packets}) == near(175e-6, 0.01));
}

TEST_CASE("a detour that is wider than the lost link is no faster") {
  const Run run{with(triangle, "f: {kind: link_down, between: [a0, a1]}"),
                {"system.links.round.bandwidth=1 TB/s"}};
  CHECK(finish(run) == near(1, 1e-9));
}

TEST_CASE("the parallel links that are left carry on, and overlapping faults compose") {
  // One link of 50 GB/s is left, at half its rate.
  const Run run{with(triangle,
                     "f: {kind: link_down, between: [a0, a1], links: 1}, "
                     "g: {kind: link_degrade, between: [a0, a1], factor: 0.5}")};
  CHECK(finish(run) == near(4, 1e-9));
}

TEST_CASE("a hashed flow moves to the link that is left, whatever the seed") {
  for (const char* seed : {"seed=1", "seed=2", "seed=3", "seed=4"}) {
    const Run run{with(triangle, "f: {kind: link_down, between: [a0, a1], links: 1, at: 1 s}"),
                  {"system.links.direct.multipath=ecmp", seed}};
    CHECK(finish(run) == near(2, 1e-9));  // One link of 50 GB/s throughout.
  }
}

TEST_CASE("a transfer with no path waits for the last of the faults that cut it") {
  const Run run{with(triangle,
                     "f: {kind: node_down, node: a1, at: 0.5 s, for: 100 s}, "
                     "g: {kind: node_down, node: a1, at: 50 s, for: 5000 s}")};
  CHECK(finish(run) == near(5050.5, 1e-9));
  check_all_near(run.column("end_s", "faults"), {100.5, 5050});
}

TEST_CASE("a flap costs its time down, its retraining, and what was in flight") {
  const std::string yaml =
      with(triangle,
           "s: {kind: node_down, node: s0}, "
           "f: {kind: link_flap, between: [a0, a1], at: 0.3 s, down: 1 s, retrain: 0.5 s, up: 0.5 s}");
  // It is up for 0.3 s and 0.5 s before two flaps, which each lose a round trip of 2 ms; then 1 ms to arrive.
  CHECK(finish(Run{yaml, {"system.links.direct.latency=1 ms"}}) == near(1 + 2 * (1.5 + 0.002) + 0.001, 1e-9));
}

TEST_CASE("what a link loses as it goes down is counted as retransmits") {
  const std::string yaml = R"(system: {preset: helios}
traffic: {t: {from: gpu0, to: gpu40, bytes: 100 GB}}
faults: {f: {kind: link_flap, between: [gpu0, switch0], at: 10 ms, down: 1 ms, retrain: 1 ms, up: 8 ms, for: 5 ms}}
)";
  const auto resent = [&](const Sets& sets) { return total(Run{yaml, sets}.column("retransmits", "links")); };
  const double healthy = resent({"faults.f.at=1 h"});
  const double once = resent({}) - healthy;
  CHECK(once > 1);
  CHECK(resent({"faults.f.for=25 ms"}) - healthy == near(3 * once, 0.01));
}

TEST_CASE("a lost switch takes one of twelve planes") {
  const std::string yaml = "system: {preset: helios}\ntraffic: {t: {from: gpu0, to: gpu40, bytes: 180 GB}}\n";
  CHECK(finish(Run{with(yaml, "f: {kind: node_down, node: switch5}")}) / finish(Run{yaml}) ==
        near(12.0 / 11, 1e-4));
}

TEST_CASE("a replica's steps wait for a path, and the wait is a fault") {
  const Sets tensor{"deployments.d.parallel.tensor=2", "system.preset=helios"};
  const Run healthy{one_chat, tensor};
  const Run cut{with(one_chat, "f: {kind: link_down, between: [gpu1, switch], at: 5 ms, for: 30 s}"), tensor};
  // Its host still joins the two accelerators, so only the second fault leaves no path.
  const Run alone{
      with(one_chat, "f: {kind: link_down, between: [gpu1, [switch, host]], at: 5 ms, for: 30 s}"), tensor};
  CHECK(cut.mean() > healthy.mean());
  CHECK(cut.mean() < 1);
  CHECK(alone.first("fault_s") == near(30, 1e-9));
  CHECK(alone.mean() == near(healthy.mean() + 30, 1e-9));
}

TEST_CASE("a message waits for a cut host link") {
  const Run run{with(one_chat, "f: {kind: link_down, between: [gpu0, [host, switch]], for: 30 s}"),
                {"system.preset=helios"}};
  CHECK(run.first("fault_s") == near(30 - run.first("host_s"), 1e-3));
  CHECK(run.mean(Metric::ttft) > 30);
}

TEST_CASE("a fabric that stays cut ends the run, though other timers go on") {
  const std::string yaml =
      with(one_chat,
           "cut: {kind: link_down, between: [gpu1, [switch, host]], at: 5 ms}, "
           "noise: {kind: straggler, node: gpu8..15, factor: 0.5, mtbf: 1 s, repair: 2 s}") +
      "traffic: {t: {from: gpu1, to: gpu9, bytes: 1 MB, every: 100 ms}, u: {from: gpu8, to: gpu9, bytes: 1 "
      "MB, every: 100 ms}}\n";
  const Run run{yaml, {"deployments.d.parallel.tensor=2", "system.preset=helios", "workloads.w.requests=3"}};
  CHECK(run.count(Outcome::unfinished) == 3);
  CHECK(run.result.simulated_s < 20);
  CHECK(run.warns("the fabric stays cut (cut): no path is left from gpu1 to gpu0"));
  CHECK(run.warns("transfers undelivered"));
}

TEST_CASE("the wait for a fabric that stays cut dilutes no rate and adds no energy") {
  // The traffic keeps the clock running while the watch waits.
  const std::string yaml =
      with(one_chat, "cut: {kind: link_down, between: [gpu1, [switch, host]], at: 4 s}") +
      "traffic: {u: {from: gpu8, to: gpu9, bytes: 1 MB, every: 100 ms}}\n";
  for (const char* measure : {"run.measure=steady", "run.measure=whole"}) {
    Sets sets{"deployments.d.parallel.tensor=2", "system.preset=helios", measure,
              "workloads.w={arrivals: {process: closed_loop, clients: 4}, requests: 2000, input_tokens: 100, "
              "output_tokens: 10}"};
    const Run cut{yaml, sets};
    sets.emplace_back("faults.cut.at=1 d");
    const Run healthy{yaml, sets};
    CHECK(cut.count(Outcome::unfinished) == 4);
    CHECK(cut.result.simulated_s > 14);
    CHECK(cut.workload().throughput_per_s.value() == near(healthy.workload().throughput_per_s.value(), 0.02));
    CHECK(cut.result.power.value().joules_per_request.value() ==
          near(healthy.result.power.value().joules_per_request.value(), 0.02));
    CHECK(cut.result.power.value().mean_w == near(healthy.result.power.value().mean_w, 0.001));
  }
}

TEST_CASE("a transfer that is never delivered has no finish") {
  const Run run{with(triangle, "f: {kind: node_down, node: a1, at: 0.5 s}")};
  CHECK(std::isnan(finish(run)));
  CHECK(run.warns("no path is left from a0 to a1, so the run ended with 1 transfer undelivered"));
}

TEST_CASE("a long pass on a healthy replica outlasts the watch for stalls") {
  const Run run{with(one_job, "f: {kind: node_down, node: gpu7}"),
                {"deployments.d.model.service_time=1000 s"}};
  CHECK(run.mean() == near(1000, 1e-9));
}

TEST_CASE("random faults come at their mean rate, each from its own stream, and end with the run") {
  const std::string random = "f: {kind: straggler, node: gpu4..7, factor: 0.5, mtbf: 3 s, repair: 1 s}";
  const Sets sets{"deployments.d.model.service_time=1000 s"};
  const Run run{with(one_job, random), sets};
  const std::vector<double> starts = run.column("start_s", "faults");
  // 4 nodes x 1,000 s / (3 s + 1 s), with a standard deviation of 24.
  CHECK(static_cast<double>(starts.size()) == near(1000, 0.1));
  CHECK(run.result.simulated_s == near(1000, 1e-9));

  const Run more{with(one_job, "e: {kind: straggler, node: gpu4, factor: 0.5, mtbf: 1000000 h}, " + random),
                 sets};
  CHECK(more.column("start_s", "faults") == starts);
  CHECK(more.warns("faults.e: it happened not to occur"));
}

TEST_CASE("a fault that names what is not there is a located error") {
  for (const char* fault : {"f: {kind: node_down, node: a7}", "f: {kind: link_flap, between: [a0, a0]}",
                            "f: {kind: link_down, between: [a0, a1], links: 3}",
                            "f: {kind: link_down, between: [a0, a1], repair: 1 s}"}) {
    CHECK_THROWS_WITH_AS(read_text(with(triangle, fault)), doctest::Contains("s.yaml:10:"), InputError);
  }
}

}  // namespace
}  // namespace racksim::testing::link_faults_test
