// Windows, recurrent states and sparse attention, in whole runs.
#include "tests/run/running.hpp"

namespace racksim::testing::hybrid_test {
namespace {

// Llama 3.1 8B with a gated delta-net in three of every four layers.
constexpr std::string_view hybrid = R"(system: {preset: h100-node}
deployments:
  d:
    model:
      base: llama-3.1-8b
      groups:
        linear: {at: [0..30/2, 1..29/4], mixer: gated_delta, state_heads: 32, state_head_dim: 128, state_dim: 128}
workloads:
  w: {arrivals: all_at_once, requests: 1, input_tokens: 1024, output_tokens: 10}
)";
constexpr double token_bytes = 8 * 4096;
constexpr double state_bytes = 24 * (32 * 128 * 128 * 4 + 3 * 4096 * 3 * 2);

constexpr std::string_view forking =
    R"({"timestamp": 0, "input_length": 1536, "output_length": 1, "hash_ids": [1, 2, 3]}
{"timestamp": 1000, "input_length": 1600, "output_length": 1, "hash_ids": [1, 2, 4, 5]}
{"timestamp": 2000, "input_length": 1536, "output_length": 1, "hash_ids": [1, 2, 6]}
{"timestamp": 3000, "input_length": 2048, "output_length": 1, "hash_ids": [1, 2, 4, 7]}
)";

TEST_CASE("states limit how many requests run, however short") {
  // The room of 5,000 tokens holds three states of 1,590 tokens' room each.
  const Sets sets{"deployments.d.kv_cache.tokens=5000", "workloads.w.requests=6",
                  "workloads.w.input_tokens=16", "deployments.d.engine=ideal"};
  CHECK(Run{hybrid, sets}.result.deployments[0].mean_batch.value() == near(3, 0.15));
  CHECK(Run{one_chat, sets}.result.deployments[0].mean_batch.value() == near(6, 0.15));
}

TEST_CASE("a hand-off carries the state or the window with the full layers' cache") {
  const Sets pools{"system=mi300x-node",
                   "system.links.scale_up={from: gpu, pattern: mesh, bandwidth: 1 GB/s}",
                   "deployments.d.pools={}", "deployments.d.engine=ideal", "workloads.w.input_tokens=1024"};
  CHECK(Run{hybrid, pools}.first("fabric_s") == near((1024 * token_bytes + state_bytes) / 1e9, 1e-3));
  Sets windowed = pools;
  windowed.emplace_back("deployments.d.model={base: llama-3.1-8b, window: 128, window_layers: 24}");
  CHECK(Run{one_chat, windowed}.first("fabric_s") == near((1024 + 3 * 128) * token_bytes / 1e9, 1e-3));
}

TEST_CASE(
    "a prefix hits only where a state was kept: at a prompt's last whole block, or where prompts part") {
  CHECK(replay(one_chat, {}, forking).counts("cached_tokens") ==
        std::vector<std::int64_t>{0, 1024, 1024, 1536});
  const std::vector<std::int64_t> from_checkpoints{0, 0, 1024, 1536};
  CHECK(replay(hybrid, {}, forking).counts("cached_tokens") == from_checkpoints);
  CHECK(replay(one_chat, {"deployments.d.model={base: llama-3.1-8b, window: 128}"}, forking)
            .counts("cached_tokens") == from_checkpoints);
}

TEST_CASE("an offloaded prefix comes back with its state") {
  const std::string lines =
      R"({"timestamp": 0, "input_length": 1536, "output_length": 1, "hash_ids": [1, 2, 3]}
{"timestamp": 1000, "input_length": 2048, "output_length": 1, "hash_ids": [4, 5, 6, 7]}
{"timestamp": 2000, "input_length": 2048, "output_length": 1, "hash_ids": [1, 2, 3, 8]}
)";
  const Run run = replay(hybrid,
                         {"system.links.host={from: host, to: gpu, bandwidth: 10 GB/s}",
                          "deployments.d.kv_cache={tokens: 3700, offload: {to: host, capacity: 10 GB}}"},
                         lines);
  CHECK(run.counts("cached_tokens")[2] == 1536);
  CHECK(run.column("fabric_s")[2] == near((1536 * token_bytes + state_bytes) / 10e9, 1e-3));
}

TEST_CASE("a preempted request swaps its state with its blocks") {
  const Run run = replay(hybrid,
                         {"system.links.host={from: host, to: gpu, bandwidth: 1 GB/s}",
                          "deployments.d.kv_cache={tokens: 3440, block_size: 16, preemption: swap, offload: "
                          "{to: host, capacity: 1 GB}}"},
                         "arrival_s,input_tokens,output_tokens\n0,100,50\n0.001,100,50\n");
  CHECK(run.count(Outcome::completed) == 2);
  CHECK(run.column("fabric_s")[1] == near((128 * token_bytes + state_bytes) / 1e9, 1e-3));
}

TEST_CASE("decoding reads a chunk's own tokens, or those that the indexer chooses") {
  const auto tpot_s = [](const std::string& changes, const std::string& tokens) {
    const Sets sets{"deployments.d.model={base: llama-3.1-8b, " + changes + "}", "deployments.d.engine=ideal",
                    "workloads.w.input_tokens=" + tokens};
    return Run{one_chat, sets}.mean(Metric::tpot);
  };
  const std::string chunked = "window: 8192, chunked: true";
  CHECK(tpot_s(chunked, "65636") == near(tpot_s("context: 131072", "100"), 1e-4));
  CHECK(tpot_s(chunked, "73000") == near(tpot_s("context: 131072", "7464"), 1e-4));
  const std::string sparse = "sparse_tokens: 2048, index_reused: true";
  CHECK(tpot_s(sparse, "100000") == near(tpot_s(sparse, "2048"), 1e-4));
}

TEST_CASE("the MTP layer drafts unless the scenario gives a cost") {
  const auto spec = [](const std::string& more) {
    return *read_text(one_chat, {"deployments.d.model={base: llama-3.1-8b, mtp_layers: 1}",
                                 "deployments.d.speculation={tokens: 2, acceptance: 0%" + more + "}"})
                .deployments[0]
                .llm();
  };
  CHECK(spec("").kv_tokens < spec(", draft_cost: 5%").kv_tokens * 32 / 33);
  const auto step_s = [](const std::string& more) {
    return Run{one_chat,
               {"deployments.d.model={base: llama-3.1-8b, mtp_layers: 1}", "deployments.d.engine=ideal",
                "deployments.d.speculation={tokens: 2, acceptance: 0%" + more + "}"}}
        .mean(Metric::tpot);
  };
  // Each draft reads a layer, the matrix that joins its inputs and the LM head, of the 7.5 billion of a step.
  CHECK(step_s("") / step_s(", draft_cost: 0%") == near(1 + 2 * (218 + 34 + 525) / 7505.0, 0.03));
}

}  // namespace
}  // namespace racksim::testing::hybrid_test
