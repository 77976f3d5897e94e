#include <cmath>

#include "tests/run/running.hpp"

namespace racksim::testing {
namespace {

constexpr const char* exponential = "deployments.d.model.service_time={dist: exponential, mean: 10 ms}";

Run poisson(int rate, Sets sets = {}, int requests = 100'000) {
  sets.insert(sets.begin(), {"workloads.w.arrivals={process: poisson, rate: " + std::to_string(rate) + "/s}",
                             "workloads.w.requests=" + std::to_string(requests)});
  return Run{one_job, sets};
}

TEST_CASE("M/M/1 has an exponential latency, and an interval around it") {
  const Run run = poisson(50, {exponential});
  const double p99 = std::log(100) / (100 - 50);
  CHECK(run.p99() == near(p99, 0.05));
  const Interval interval = run.workload().metric(Metric::latency).intervals[2].value();
  CHECK(interval.low < p99);
  CHECK(interval.high > p99);
  CHECK(run.result.deployments[0].utilisation == near(0.5, 0.02));
}

TEST_CASE("a backlog that nothing foretold is refused when it reaches the limit") {
  Scenario scenario =
      read_text(one_job, {"workloads.w.arrivals={process: all_at_once}", "workloads.w.requests=1001"});
  scenario.deployments[0].most_in_flight = 1001;
  CHECK(Run{scenario}.count(Outcome::completed) == 1001);
  scenario.deployments[0].most_in_flight = 1000;
  CHECK_THROWS_WITH_AS(Run{scenario}, doctest::Contains("1,000 requests are waiting at once"), LayoutError);
}

TEST_CASE("M/D/1 at 80% waits 20 ms on average") {
  CHECK(poisson(80).mean() == near(0.010 + 0.8 * 0.010 / (2 * 0.2), 0.06));
}

TEST_CASE("a shared queue is M/M/2") {
  CHECK(
      poisson(140, {exponential, "deployments.d.replicas=2", "deployments.d.routing=shared_queue"}).mean() ==
      near(0.010 / (1 - 0.7 * 0.7), 0.04));
}

TEST_CASE("a queue limit refuses as M/M/1/K does") {
  const Run run = poisson(120, {exponential, "deployments.d.admission={policy: queue_limit, max_queue: 4}"});
  CHECK(static_cast<double>(run.count(Outcome::rejected)) / 100'000 ==
        near((1 - 1.2) * std::pow(1.2, 5) / (1 - std::pow(1.2, 6)), 0.03));
  CHECK(run.workload().reasons.at("queue_limit") == run.count(Outcome::rejected));
  CHECK_FALSE(run.workload().overloaded);
}

TEST_CASE("a queue limit counts each replica's queue, or with deployment scope all of them") {
  const auto completed = [](const std::string& routing, const std::string& scope) {
    return Run{one_job,
               {"workloads.w.requests=100", "deployments.d.replicas=2", "deployments.d.routing=" + routing,
                "deployments.d.admission={door: {policy: queue_limit, max_queue: 3, scope: " + scope + "}}"}}
        .count(Outcome::completed);
  };
  CHECK(completed("round_robin", "replica") == 2 + 2 * 3);
  CHECK(completed("round_robin", "deployment") == 2 + 3);
  CHECK(completed("shared_queue", "replica") == 2 + 3);
}

TEST_CASE("routers that know more give shorter waits, on the same requests") {
  std::vector<double> means;
  std::vector<std::vector<double>> services;
  for (const char* routing : {"random", "round_robin", "power_of_two", "least_loaded", "shared_queue"}) {
    const Run run = poisson(
        640, {exponential, "deployments.d.replicas=8", std::string{"deployments.d.routing="} + routing},
        60'000);
    means.push_back(run.mean());
    services.push_back(run.column("compute_s"));
  }
  CHECK(means.front() == near(1.0 / (100 - 80), 0.1));  // Random routing makes eight M/M/1 queues.
  CHECK(std::ranges::is_sorted(means, std::greater{}));
  CHECK(std::ranges::count(services, services.front()) == 5);
}

TEST_CASE("a batch starts when it is full or its window closes, and its time is interpolated") {
  const Run run = replay(
      one_job, {"deployments.d={model: {batch_times: {1: 10 ms, 3: 20 ms}}, batching: {window: 5 ms}}"},
      "arrival_s\n0\n0.002\n1\n1.001\n1.002\n1.003\n");
  // Two leave at 5 + 15 ms; three at 2 + 20 ms; the last has waited its window by then, and takes 10 ms more.
  check_all_near(run.column("latency_s"), {0.020, 0.018, 0.022, 0.021, 0.020, 0.029});
}

TEST_CASE("under overload throughput levels off, with one warning and no intervals") {
  for (const int rate : {200, 1000}) {
    const Run run = poisson(rate, {}, 5000);
    CHECK(run.count(Outcome::completed) == 5000);
    CHECK(run.workload().throughput_per_s.value() == near(100, 0.001));
    CHECK(run.result.warnings.size() == 1);
    CHECK(run.warns("overloaded"));
    CHECK_FALSE(run.workload().metric(Metric::latency).intervals[0].has_value());
  }
  CHECK(poisson(90, {exponential}, 20'000).result.warnings.empty());
}

TEST_CASE("overload is seen when another workload runs on, on the return link, and within a huge batch") {
  const Run two =
      poisson(200, {"workloads.v={arrivals: {process: poisson, rate: 20/s}, requests: 4000}"}, 2000);
  CHECK(two.workload().overloaded);
  CHECK(two.warns("workloads.w: its arrivals stopped at"));
  CHECK(poisson(50, {"workloads.w.output_bytes=10 GB"}, 300).workload().overloaded);
  CHECK(Run{one_chat,
            {"workloads.w={arrivals: {process: poisson, rate: 300/s}, requests: 600, input_tokens: 10, "
             "output_tokens: 1000}",
             "run.measure=whole", "deployments.d.batching.max_batch=5000"}}
            .warns("still filling"));
}

TEST_CASE("whatever had no effect, or used up the requests, is warned of") {
  CHECK(Run{one_job, {"faults.f={kind: straggler, node: gpu0, factor: 0.5, at: 5 s}"}}.warns(
      "faults.f: it had no effect"));
  CHECK(Run{one_job, {"traffic.t={from: gpu0, to: gpu1, rate: 1 GB/s, at: 5 s}"}}.warns(
      "traffic.t: none of it started"));
  CHECK(Run{one_job, {"deployments.d.batching.window=1 ms"}}.warns("no effect while max_batch is 1"));
  CHECK(replay(one_job, {"workloads.w.requests=9"}, "arrival_s\n0\n").warns("ran out after 1 of the 9"));
  CHECK(Run{one_job,
            {"workloads.w={arrivals: {process: closed_loop, clients: 3}, requests: 100}",
             "deployments.d.admission={policy: queue_limit, max_queue: 1}"}}
            .warns("give it a think_time"));
}

TEST_CASE("a fault that ends the run is not said to have had no effect") {
  const Run run{one_job, {"workloads.w.requests=1", "faults.f={kind: node_down, node: gpu0, at: 5 ms}"}};
  CHECK(run.result.simulated_s == near(0.005));
  CHECK_FALSE(run.warns("no effect"));
}

TEST_CASE("closed-loop clients wait for their answers and then think") {
  const Run run{
      one_job,
      {"workloads.w={arrivals: {process: closed_loop, clients: 2, think_time: 100 ms}, requests: 5}",
       "run.measure=whole"}};
  check_all_near(run.column("arrival_s"), {0, 0, 0.110, 0.120, 0.220});
}

TEST_CASE("a vLLM benchmark with no rate and no start times is replayed at its concurrency") {
  const Run run = replay(
      one_job, {"deployments.d.replicas=4"},
      R"({"request_rate": "inf", "max_concurrency": 2, "input_lens": [5, 6, 7, 8, 9], "output_lens": [1, 1, 1, 1, 1]})");
  check_all_near(run.column("arrival_s"), {0, 0, 0.010, 0.010, 0.020});
  CHECK(run.counts("input_tokens") == std::vector<std::int64_t>{5, 6, 7, 8, 9});
  CHECK(run.warns("2 in flight at a time"));
}

TEST_CASE("the warm-up is simulated and kept in the table, but left out of the figures") {
  const Run run{
      one_job,
      {"workloads.w={arrivals: {process: constant, rate: 10/s}}", "run={warmup: 1 s, duration: 3 s}"}};
  CHECK(run.workload().offered == 20);
  CHECK(run.column("arrival_s").size() == 30);
  CHECK(run.workload().throughput_per_s.value() == near(10));
}

TEST_CASE("refusals count as infinitely slow in a verdict, up to the share allowed") {
  // Of 10 requests 5 complete, at 10, 20, ... 50 ms.
  const auto judged = [](const std::string& slo) {
    return Run{one_job,
               {"workloads.w.requests=10", "deployments.d.admission={policy: queue_limit, max_queue: 4}",
                "workloads.w.slo=" + slo}}
        .workload();
  };
  CHECK(judged("{latency: {p99: 1 s}}").slo_met == false);
  CHECK(judged("{latency: {p99: 1 s}, max_rejected: 50%}").slo_met == true);
  CHECK(judged("{latency: {p99: 1 s}, max_rejected: 49%}").slo_met == false);
  CHECK(judged("{latency: {p25: 1 s}}").verdicts[0].value_s.value() == near(0.010 + 0.25 * 9 * 0.010));
  CHECK(judged("{latency: {p99: 35 ms, p50: 1 ms}}").goodput_per_s.value() == near(3 / 0.050));
  CHECK_FALSE(judged("{}").slo_met.has_value());
}

}  // namespace
}  // namespace racksim::testing
