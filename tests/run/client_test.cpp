#include <cmath>

#include "tests/run/running.hpp"

namespace racksim::testing {
namespace {

constexpr const char* one_place = "deployments.d.admission={policy: concurrency_limit, max_in_flight: 1}";

TEST_CASE("a server goes on with an abandoned attempt, unless it is cancelled") {
  // Of four 10 ms requests at one instant, all but the first time out at 15 ms.
  const auto late_latency = [](const std::string& cancel) {
    const Run run = replay(one_job, {"workloads.w.timeout=15 ms", "workloads.w.cancel_on_timeout=" + cancel},
                           "arrival_s\n0\n0\n0\n0\n0.029\n");
    CHECK(run.count(Outcome::timed_out) >= 3);
    return run.column("latency_s").back();
  };
  CHECK(late_latency("true") == near(0.010));
  CHECK(std::isnan(late_latency("false")));
}

TEST_CASE("a retried request is one request, timed from its first arrival") {
  const Run run{
      one_job,
      {one_place, "workloads.w.requests=2", "workloads.w.retry={attempts: 4, backoff: 4 ms, multiplier: 2}"}};
  // Refused at 0 and 4 ms, and admitted at 12 ms.
  CHECK(run.workload().offered == 2);
  CHECK(run.counts("attempts") == std::vector<std::int64_t>{1, 3});
  check_all_near(run.column("retry_s"), {0, 0.012});
  check_all_near(run.column("latency_s"), {0.010, 0.022});
}

TEST_CASE("a request has the outcome of its last try, and pauses are capped and jittered") {
  const auto pauses = [](const std::string& retry) {
    const Run run{one_job,
                  {one_place, "workloads.w.requests=2",
                   "workloads.w.retry={attempts: 3, backoff: 2 ms, " + retry + "}"}};
    CHECK(run.count(Outcome::rejected) == 1);
    return run.column("retry_s")[1];
  };
  CHECK(pauses("multiplier: 10, max_backoff: 3 ms") == near(0.005));
  CHECK(pauses("jitter: 50%") > 0.002);
  CHECK(pauses("jitter: 50%") < 0.004);
}

TEST_CASE("a budget holds retries to a share of the requests") {
  const Run run{one_job,
                {one_place, "run.measure=whole", "deployments.d.model.service_time=100 s",
                 "workloads.w={arrivals: {process: constant, rate: 100/s}, requests: 1000, retry: {attempts: "
                 "5, budget: 10%}}"}};
  CHECK(static_cast<double>(run.workload().attempts) == near(1000 + 10 + 100, 0.002));
}

TEST_CASE("a hedge on another replica answers for a straggler") {
  const Run run{one_job,
                {"deployments.d.replicas=2", "workloads.w.hedge.after=15 ms",
                 "faults.f={kind: straggler, node: gpu0, factor: 0.01}"}};
  CHECK(run.first("latency_s") == near(0.025));
  CHECK(run.workload().attempts == 2);
}

TEST_CASE("cancelling a decoding request frees its place at the next step") {
  const auto second_completes = [](const std::string& cancel) {
    return replay(one_chat,
                  {"deployments.d.batching.max_batch=1", "workloads.w.timeout=1 s",
                   "workloads.w.cancel_on_timeout=" + cancel},
                  "arrival_s,input_tokens,output_tokens\n0,10,5000\n0.5,10,10\n")
        .count(Outcome::completed);
  };
  CHECK(second_completes("true") == 1);
  CHECK(second_completes("false") == 0);
}

TEST_CASE("the queue's order decides who goes first") {
  const auto latencies = [](const std::string& order) {
    return Run{
        one_job,
        {"deployments.d.queue=" + order,
         "workloads.w={arrivals: {process: constant, rate: 1000/s}, requests: 3, slo: {latency: {p99: 9 s}}}",
         "workloads.v={arrivals: {process: constant, rate: 250/s}, requests: 2, priority: 1, slo: {latency: "
         "{p99: 1 s}}}"}}
        .column("latency_s");
  };
  // In order of arrival: w at 0, v at 0, w at 1 ms, w at 2 ms, v at 4 ms.
  check_all_near(latencies("fifo"), {0.010, 0.020, 0.029, 0.038, 0.046});
  check_all_near(latencies("priority"), {0.010, 0.020, 0.039, 0.048, 0.026});
  CHECK(latencies("deadline") == latencies("priority"));
  check_all_near(latencies("{order: adaptive_lifo, lifo_after: 15 ms}"), {0.010, 0.020, 0.049, 0.038, 0.026});
}

TEST_CASE("ITL leaves out the attempts whose answers were not used") {
  const std::string rows = "arrival_s,input_tokens,output_tokens\n0,10,20\n1,8000,900\n1,8000,900\n";
  const Run run = replay(one_chat, {"workloads.w.timeout=1 s"}, rows);
  CHECK(run.count(Outcome::timed_out) == 2);
  CHECK(run.mean(Metric::itl) == near(run.mean(Metric::tpot), 1e-3));
}

TEST_CASE("a hedge avoids the replica that has the first try") {
  const Run run{one_job,
                {"deployments.d={model: {service_time: 10 ms}, replicas: 2, routing: random}",
                 "workloads.w.hedge.after=1 ms", "workloads.w.arrivals={process: constant, rate: 1/s}",
                 "workloads.w.requests=50", "faults.f={kind: straggler, node: gpu0, factor: 0.1}"}};
  CHECK(run.workload().metric(Metric::latency).max.value() == near(0.011));
}

TEST_CASE("a deadline policy counts only those who would be served first, and only before the first token") {
  const Run ordered{
      one_job,
      {"deployments.d.queue=priority", "deployments.d.admission=deadline", "run.duration=30 s",
       "workloads.w={arrivals: {process: poisson, rate: 20/s}, priority: 1, slo: {latency: {p99: 100 ms}}}",
       "workloads.v={arrivals: {process: poisson, rate: 120/s}, slo: {latency: {p99: 2 s}}}"}};
  CHECK(ordered.count(Outcome::rejected) == 0);
  CHECK(ordered.result.workloads[1].count(Outcome::rejected) > 500);
  const Run pooled{
      one_chat,
      {"run.measure=whole", "deployments.d.pools={}", "workloads.w.output_tokens=500",
       "deployments.d.admission=deadline", "workloads.w.requests=30",
       "workloads.w.arrivals={process: constant, rate: 30/s}", "workloads.w.slo={ttft: {p99: 200 ms}}"}};
  CHECK(pooled.count(Outcome::completed) == 30);
}

TEST_CASE("a router with stale loads sends to a replica that has since become busy") {
  const auto mean = [](const std::string& delay) {
    return Run{one_job,
               {"deployments.d={model: {service_time: {dist: exponential, mean: 10 ms}}, replicas: 8, "
                "routing: {policy: least_loaded, signal_delay: " +
                    delay + "}}",
                "workloads.w={arrivals: {process: poisson, rate: 600/s}, requests: 5000}"}}
        .mean();
  };
  CHECK(mean("100 ms") > 2 * mean("0 s"));
}

TEST_CASE("a reserved replica takes only its own workload") {
  const Run run{one_job,
                {"deployments.d.replicas=2", "deployments.d.reserved={v: 1}", "workloads.w.requests=3",
                 "workloads.v={arrivals: all_at_once, requests: 2}"}};
  const auto workloads = run.column<Labels>("workload").rows;
  for (std::size_t row = 0; row < workloads.size(); ++row)
    CHECK(run.counts("replica")[row] == (workloads[row] == 0 ? 1 : 0));
}

TEST_CASE("an adaptive window grows until the p95 is near its target") {
  const Run run{
      one_job,
      {"deployments.d={model: {batch_times: {1: 2 ms, 256: 6 ms}}, batching: {policy: adaptive, target: 30 "
       "ms}}",
       "run.warmup=5 s", "workloads.w={arrivals: {process: poisson, rate: 1000/s}, requests: 20000}"}};
  CHECK(run.workload().metric(Metric::latency).percentiles[1].value() == near(0.030, 0.05));
  CHECK(run.result.deployments[0].mean_batch.value() > 20);
}

TEST_CASE("a new replica serves once its weights have crossed the host link, and is retired when idle") {
  const Run run{
      one_job,
      {"run.measure=whole", "system.links.host={from: host, to: gpu, bandwidth: 10 GB/s}",
       "deployments.d.replicas=2",
       "deployments.d.autoscale={target: 5, every: 1 s, start_delay: 500 ms, cooldown: 2 s, weights: 20 GB}",
       "workloads.w={arrivals: {process: schedule, steps: []}}",
       "workloads.w.arrivals.steps=[{at: 0 s, rate: 150/s}, {at: 10 s, rate: 20/s}, {at: 30 s, rate: 0/s}]"}};
  const std::vector<std::int64_t> replicas = run.counts("replica");
  const std::vector<double> arrivals = run.column("arrival_s");
  std::vector<double> on_second;
  for (std::size_t row = 0; row < replicas.size(); ++row) {
    if (replicas[row] == 1) on_second.push_back(arrivals[row]);
  }
  CHECK(on_second.front() == near(1 + 0.5 + 20 / 10.0, 0.01));
  CHECK(on_second.back() < 20);
  CHECK(run.result.deployments[0].mean_replicas < 1.6);
}

}  // namespace
}  // namespace racksim::testing
