#include "tests/run/running.hpp"

namespace racksim::testing::serving_test {
namespace {

constexpr double kv_bytes_per_token = 131'072;

Sets with(Sets sets, const Sets& more) {
  sets.insert(sets.end(), more.begin(), more.end());
  return sets;
}

TEST_CASE("the decode pool sends the first token, so the hand-off shows in TTFT") {
  const Sets slow_link{"system=mi300x-node",
                       "system.links.scale_up={from: gpu, pattern: mesh, bandwidth: 1 GB/s}",
                       "deployments.d.engine=ideal", "workloads.w.input_tokens=1024"};
  const Run together{one_chat, slow_link};
  const Run apart{one_chat, with(slow_link, {"deployments.d.pools={}"})};
  const double transfer = 1024 * kv_bytes_per_token / 1e9;
  const double transfer_and_step = transfer + together.mean(Metric::tpot);
  CHECK(apart.mean(Metric::ttft) - together.mean(Metric::ttft) == near(transfer_and_step, 1e-3));
  CHECK(apart.mean() - together.mean() == near(transfer_and_step, 1e-3));
  CHECK(apart.first("max_itl_s") == near(together.mean(Metric::tpot), 1e-3));
  CHECK(apart.result.deployments[1].name == "d.decode");

  const Run contended{one_chat, with(slow_link, {"deployments.d.pools={}",
                                                 "traffic.t={from: gpu0, to: gpu1, rate: 1 GB/s}"})};
  CHECK(contended.first("congestion_s") == near(transfer, 1e-6));
}

TEST_CASE("a shared prefix is computed once, in whole blocks") {
  const Sets shared{
      "workloads.w={arrivals: {process: constant, rate: 1/s}, requests: 3, input_tokens: 10, output_tokens: "
      "2, prefix: {tokens: 4010, count: 1}}",
      "deployments.d.engine=ideal", "run.measure=whole"};
  const Run run{one_chat, shared};
  CHECK(run.counts("cached_tokens") == std::vector<std::int64_t>{0, 4000, 4000});
  CHECK(run.column("ttft_s")[1] < run.first("ttft_s") / 5);
  CHECK(run.result.deployments[0].prefix_hit_share.value() == near(8000 / (3 * 4020.0)));
  CHECK(Run{one_chat, with(shared, {"deployments.d.kv_cache.prefix_cache=false"})}
            .result.deployments[0]
            .prefix_hit_share == 0);
}

TEST_CASE("a conversation's next turn finds its history, answer included, if it is routed home") {
  const auto hits = [](const std::string& routing) {
    return Run{one_chat,
               {"deployments.d.replicas=4", "deployments.d.routing=" + routing,
                "deployments.d.kv_cache.block_size=1",
                "workloads.w={arrivals: {process: constant, rate: 1/h}, requests: 2, input_tokens: 100, "
                "output_tokens: 10, conversation: {turns: 2, gap: 5 s}}"}}
        .counts("cached_tokens")[1];
  };
  CHECK(hits("prefix_affinity") == 100 + 10 - 1);
  CHECK(hits("round_robin") == 0);
}

TEST_CASE("a prefix that HBM has evicted comes back from the host, over its link") {
  const Sets small{"system.links.host={from: host, to: gpu, bandwidth: 10 GB/s}",
                   "deployments.d.kv_cache.tokens=2048"};
  const std::string lines =
      R"({"timestamp": 0, "input_length": 1536, "output_length": 1, "hash_ids": [1, 2, 3]}
{"timestamp": 1000, "input_length": 2048, "output_length": 1, "hash_ids": [4, 5, 6, 7]}
{"timestamp": 2000, "input_length": 2048, "output_length": 1, "hash_ids": [1, 2, 3, 8]}
)";
  CHECK(replay(one_chat, small, lines).counts("cached_tokens")[2] == 0);
  const Run run =
      replay(one_chat, with(small, {"deployments.d.kv_cache.offload={to: host, capacity: 10 GB}"}), lines);
  CHECK(run.counts("cached_tokens")[2] == 1536);
  CHECK(run.column("fabric_s")[2] == near(1536 * kv_bytes_per_token / 10e9, 1e-3));
  CHECK(replay(one_chat, with(small, {"deployments.d.kv_cache.offload={to: host, capacity: 300 MB}"}), lines)
            .counts("cached_tokens")[2] == 0);
}

TEST_CASE("a swapped request crosses the host link twice, and the others wait for its blocks") {
  const Sets tight{"system.links.host={from: host, to: gpu, bandwidth: 1 GB/s}",
                   "deployments.d.kv_cache.tokens=256"};
  const std::string rows = "arrival_s,input_tokens,output_tokens\n0,100,50\n0.001,100,50\n";
  const Run swapped = replay(one_chat,
                             with(tight, {"deployments.d.kv_cache.offload={to: host, capacity: 1 GB}",
                                          "deployments.d.kv_cache.preemption=swap"}),
                             rows);
  const double one_way = 128 * kv_bytes_per_token / 1e9;
  CHECK(swapped.count(Outcome::completed) == 2);
  CHECK(swapped.first("kv_cache_s") == near(one_way, 1e-3));
  CHECK(swapped.column("fabric_s")[1] == near(one_way, 1e-3));
  CHECK(replay(one_chat, tight, rows).first("kv_cache_s") == 0);
}

TEST_CASE("a replica that spans hosts swaps each device's shard to its own host") {
  const auto swapping = [](const std::string& capacity) {
    return replay(
        one_chat,
        {"system=helios", "system.links.host={from: host, to: gpu, pattern: split, bandwidth: 1 GB/s}",
         "deployments.d.parallel.tensor=8",
         "deployments.d.kv_cache={tokens: 256, preemption: swap, offload: {to: host, capacity: " + capacity +
             "}}"},
        "arrival_s,input_tokens,output_tokens\n0,100,50\n0.001,100,50\n");
  };
  // 128 tokens are 16.8 MB, of which each of two hosts takes half and each of eight links an eighth.
  CHECK(swapping("9 MB").first("kv_cache_s") == near(128 * kv_bytes_per_token / 8 / 1e9, 1e-3));
  CHECK(swapping("8 MB").first("kv_cache_s") == 0);
}

TEST_CASE("speculation yields its expected tokens a step") {
  const auto tpot = [](const std::string& speculation) {
    return Run{one_chat, {"workloads.w.output_tokens=4000", "deployments.d.speculation=" + speculation}}.mean(
        Metric::tpot);
  };
  const double never = tpot("{tokens: 3, acceptance: 0%}");
  CHECK(never > 1.1 * tpot("null"));
  CHECK(never / tpot("{tokens: 3, acceptance: 70%, acceptance_spread: 0}") ==
        near(1 + 0.7 + 0.49 + 0.343, 0.04));
  CHECK(never / tpot("{tokens: 3, acceptance: 100%}") == near(4, 0.001));
}

TEST_CASE("a pipeline is no faster for one request, but runs a micro-batch in each stage") {
  const auto latency = [](int stages, int requests) {
    return Run{one_chat,
               {"deployments.d.engine=ideal", "workloads.w.input_tokens=8000", "workloads.w.output_tokens=1",
                "deployments.d.batching.max_tokens=8000",
                "deployments.d.parallel.pipeline=" + std::to_string(stages),
                "workloads.w.requests=" + std::to_string(requests)}}
        .result.simulated_s;
  };
  CHECK(latency(4, 1) > latency(1, 1));
  CHECK(latency(4, 1) == near(latency(1, 1), 0.01));
  CHECK(latency(4, 40) == near(latency(1, 40) / 4, 0.11));
}

TEST_CASE("data ranks that share experts step together, so one rank's prompt holds up another's answer") {
  const Run run =
      replay(one_chat, {"deployments.d={model: mixtral-8x7b, engine: ideal, parallel: {data: 2}}"},
             "arrival_s,input_tokens,output_tokens\n0,10,200\n0.3,8000,1\n");
  CHECK(run.first("max_itl_s") ==
        near(run.column("compute_s")[1] + run.column("memory_s")[1] + run.column("fabric_s")[1], 0.01));
  CHECK(run.first("interference_s") > 0.9 * run.first("max_itl_s"));
}

TEST_CASE("tokens go to their experts and back, and skew slows the busiest") {
  const auto run = [](const std::string& skew) {
    return Run{
        one_chat,
        {"system={nodes: {gpu: {kind: accelerator, model: h100, count: 8}, s: {kind: switch}}, collectives: "
         "ideal}",
         "system.links.l={from: gpu, to: s, bandwidth: 100 GB/s}",
         "workloads.w={arrivals: all_at_once, requests: 8, input_tokens: 1000, output_tokens: 1}",
         "deployments.d={model: mixtral-8x7b, engine: ideal, parallel: {data: 8, expert: 8, expert_skew: " +
             skew + "}}"}};
  };
  const double sent_by_each = 1000 * 2 * 4096 * 2.0 * 7 / 8;
  CHECK(run("1").first("fabric_s") == near(32 * 2 * sent_by_each / 100e9, 1e-6));
  CHECK(run("2").first("compute_s") > 1.3 * run("1").first("compute_s"));
}

TEST_CASE("layers with a window stop growing the cache") {
  const Scenario scenario =
      read_text(one_chat, {"system=helios", "deployments.d={model: gpt-oss-120b, kv_cache: {tokens: 1024}}",
                           "workloads.w.input_tokens=100", "workloads.w.output_tokens=1821"});
  // Half of the layers keep 128 tokens, which leaves the others 1,024 + (1,024 - 128).
  CHECK(scenario.deployments[0].llm()->kv_tokens == 1920);
  const Run run{scenario};
  CHECK(run.count(Outcome::completed) == 1);
  CHECK(run.result.deployments[0].peak_kv_share == 1);
}

TEST_CASE("serving keys that cannot work are refused") {
  const auto refuses = [](const std::string& set, const char* words) {
    CHECK_THROWS_WITH_AS(read_text(one_chat, {set}), doctest::Contains(words), InputError);
  };
  refuses("deployments.d.kv_cache.preemption=swap", "needs somewhere to go");
  refuses("deployments.d.pools={decode: {precision: fp8}}", "same precision.kv");
  refuses("deployments.d.reserved={w: 1}", "must leave one to share");
  refuses("deployments.d.queue=deadline", "no workload has a deadline");
  refuses("workloads.w.cancel_on_timeout=true", "no effect without 'timeout'");
}

}  // namespace
}  // namespace racksim::testing::serving_test
