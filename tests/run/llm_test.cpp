#include <cmath>

#include "sim/run/rough_capacity/plan.hpp"
#include "tests/run/running.hpp"

namespace racksim::testing {
namespace {

constexpr const char* header = "arrival_s,input_tokens,output_tokens\n";

Run with_cache(int tokens, const std::string& rows, int chunk = 8192) {
  return replay(one_chat,
                {"deployments.d.kv_cache.tokens=" + std::to_string(tokens),
                 "deployments.d.batching.max_tokens=" + std::to_string(chunk)},
                header + rows);
}

TEST_CASE("a prompt that cannot fit the cache is rejected by name, and the others finish") {
  const Run run = with_cache(640, "0,100,5\n0,700,5\n0,100,5\n");
  CHECK(run.count(Outcome::completed) == 2);
  CHECK(run.workload().reasons.at("prompt_over_kv_cache") == 1);
  CHECK(run.warns("longest request that fits the KV cache is 641 tokens"));
}

TEST_CASE("a request that outgrows the cache or the context fails, and never preempts itself") {
  const Run run = with_cache(1024, "0,900,400\n10,900,125\n20,900,126\n");
  CHECK(run.workload().reasons.at("outgrew_kv_cache") == 2);
  CHECK(run.count(Outcome::completed) == 1);
  CHECK(run.result.deployments[0].preemptions == 0);
  const Run short_context = replay(one_chat, {"deployments.d.model=llama-2-7b"},
                                   std::string{header} + "0,4000,96\n0,4000,97\n0,4096,1\n");
  CHECK(short_context.count(Outcome::completed) == 1);
  CHECK(short_context.workload().reasons.at("outgrew_context") == 1);
  CHECK(short_context.workload().reasons.at("prompt_over_context") == 1);
}

TEST_CASE("a request that cannot start for want of blocks waits on the cache, and both finish") {
  const Run run = with_cache(1024, "0,600,300\n0,600,300\n", 128);
  CHECK(run.count(Outcome::completed) == 2);
  CHECK(run.column("kv_cache_s")[1] > 0.9 * run.first("latency_s"));
}

TEST_CASE("the youngest is preempted, and its stall is one long gap") {
  const Run run = with_cache(256, "0,100,50\n0.001,100,50\n");
  CHECK(run.counts("preemptions") == std::vector<std::int64_t>{0, 1});
  CHECK(run.count(Outcome::completed) == 2);
  CHECK(run.column("max_itl_s")[1] == near(run.column("kv_cache_s")[1]));
  // 49 gaps each, which together fill the time after the first token.
  CHECK(run.mean(Metric::itl) * 49 == near(run.mean() - run.mean(Metric::ttft), 1e-3));
}

TEST_CASE("a one-token answer has TTFT equal to latency, and no TPOT") {
  const Run run{one_chat, {"workloads.w.output_tokens=1"}};
  CHECK(run.mean(Metric::ttft) == run.mean());
  CHECK_FALSE(run.workload().metric(Metric::tpot).mean.has_value());
  CHECK_FALSE(run.workload().metric(Metric::itl).mean.has_value());
}

TEST_CASE("2 ms for each of 100 steps adds exactly 200 ms") {
  const auto latency = [](const std::string& overhead) {
    return Run{one_chat,
               {"workloads.w.output_tokens=100",
                "deployments.d.engine={base: ideal, step_overhead: " + overhead + "}"}}
        .mean();
  };
  CHECK(latency("2 ms") - latency("0 ms") == near(0.2));
}

TEST_CASE("each replica's steps cost what its own links make them cost") {
  const Run run{R"(
system:
  nodes: {gpu: {kind: accelerator, model: h100, count: 6}}
  links:
    fast: {from: gpu0, to: gpu1, bandwidth: 100 GB/s}
    slow: {from: gpu2, to: gpu3, bandwidth: 1 GB/s}
    also_fast: {from: gpu4, to: gpu5, bandwidth: 100 GB/s}
deployments: {d: {model: llama-3.1-8b, replicas: 3, parallel: {tensor: 2}, routing: round_robin}}
workloads:
  w: {arrivals: {process: constant, rate: 1/min}, requests: 3, input_tokens: 1, output_tokens: 2}
)"};
  const std::vector<double> fabric_s = run.column("fabric_s");
  // Two steps of 64 all-reduces, each moving 8 KiB each way.
  CHECK(fabric_s[1] - fabric_s[0] >= 0.99 * 2 * 64 * 8192 * (1 / 1e9 - 1 / 100e9));
  CHECK(fabric_s[2] == fabric_s[0]);
}

TEST_CASE("decoding is no faster than reading the weights, nor prefill than the peak") {
  const Run run{one_chat, {"workloads.w.input_tokens=8192", "deployments.d.engine=ideal"}};
  const double layer_weights = 8.03e9 - 2 * 128256 * 4096.0;
  CHECK(run.mean(Metric::tpot) > 2 * layer_weights / 3.35e12);
  CHECK(run.mean(Metric::tpot) < 2 * 2 * layer_weights / 3.35e12);
  CHECK(run.mean(Metric::ttft) > 2 * 8192 * layer_weights / 989.4e12);
  CHECK(run.mean(Metric::ttft) < 2 * 2 * 8192 * layer_weights / 989.4e12);
}

TEST_CASE("another's prompt is interference, and smaller chunks shorten the gap that it makes") {
  const std::string rows = "0,100,200\n0.3,8000,1\n";
  const Run whole = with_cache(100'000, rows);
  const Run chunked = with_cache(100'000, rows, 512);
  CHECK(whole.first("interference_s") ==
        near(whole.first("latency_s") - with_cache(100'000, "0,100,200\n").first("latency_s")));
  CHECK(chunked.first("max_itl_s") < whole.first("max_itl_s") / 8);
  CHECK(chunked.column("ttft_s")[1] > whole.column("ttft_s")[1]);
}

TEST_CASE("with prompts first, decoding waits through every chunk of another's prompt") {
  const auto run = [](const std::string& rows) {
    return replay(
        one_chat,
        {"deployments.d.engine={base: ideal, prompts_first: true}", "deployments.d.batching.max_tokens=512"},
        "arrival_s,input_tokens,output_tokens\n" + rows);
  };
  const Run both = run("0,100,200\n0.3,8000,1\n");
  const double prompt_s = run("0,8000,1\n").first("ttft_s");
  CHECK(both.first("interference_s") == near(prompt_s, 1e-3));
  CHECK(both.first("max_itl_s") > prompt_s);
}

TEST_CASE("a short prompt takes as long as the host needs to launch its kernels, and decoding does not") {
  const Run run{one_chat, {"deployments.d.engine={base: ideal, eager_launch: 1 ms}"}};
  CHECK(run.mean(Metric::ttft) == near(32 * 9 * 1e-3, 1e-4));  // Nine kernels in each of 32 layers.
  CHECK(run.mean(Metric::tpot) == near(Run{one_chat, {"deployments.d.engine=ideal"}}.mean(Metric::tpot)));
}

TEST_CASE("a full batch makes the next request queue") {
  const Run run{
      one_chat,
      {"workloads.w.requests=3", "deployments.d.batching.max_batch=2", "deployments.d.engine=ideal"}};
  CHECK(run.column("queue_s")[1] == 0);
  CHECK(run.column("queue_s")[2] == near(run.first("latency_s"), 1e-4));
}

TEST_CASE("requests queue for the host's cores, and count as waiting there") {
  const Sets slow_host{"system.nodes.host.model={cores: 2}",
                       "deployments.d.engine={base: ideal, request_overhead: 1 s}", "workloads.w.requests=5"};
  check_all_near(Run{one_chat, slow_host}.column("host_s"), {1, 1, 2, 2, 3});
  Sets limited = slow_host;
  limited.emplace_back("deployments.d.admission={policy: queue_limit, max_queue: 3}");
  CHECK(Run{one_chat, limited}.count(Outcome::rejected) == 2);
}

TEST_CASE("the rough capacity is near what an overloaded replica achieves") {
  const Scenario scenario = read_text(
      one_chat,
      {"workloads.w={arrivals: all_at_once, requests: 4000, input_tokens: 1000, output_tokens: 200}"});
  CHECK(make_plan(scenario).deployments[0].capacity_per_s.value() ==
        near(Run{scenario}.workload().throughput_per_s.value(), 0.1));
}

}  // namespace
}  // namespace racksim::testing
