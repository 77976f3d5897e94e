#include "models/neural/llm.hpp"

#include "tests/support/near.hpp"

namespace racksim {
namespace {

LlmShape shape(std::int64_t layers, std::int64_t kv_heads) {
  return {.layers = layers,
          .hidden = 4096,
          .heads = 32,
          .kv_heads = kv_heads,
          .head_dim = 128,
          .ffn = 14336,
          .vocab = 128256};
}

TEST_CASE("tensor parallelism divides the KV heads") {
  CHECK(LlmShard{shape(32, 8), 4}.kv_bytes_per_token().value == 32 * 2 * (8 / 4.0) * 128 * 2);
}

TEST_CASE("KV heads are copied once there are more devices than heads") {
  CHECK(LlmShard{shape(32, 2), 8}.kv_bytes_per_token().value == 32 * 2 * 1 * 128 * 2);
}

TEST_CASE("heads that do not divide among the devices are a problem") {
  LlmShape odd = shape(32, 6);
  odd.heads = 24;
  CHECK(sharding_problem({odd, 4}).has_value());
  CHECK(sharding_problem({shape(32, 8), 3}).has_value());
  CHECK_FALSE(sharding_problem({odd, 12}).has_value());
}

TEST_CASE("the cache follows head_dim, not hidden over heads") {
  const LlmShape narrow{.layers = 28, .hidden = 1024, .heads = 16, .kv_heads = 8, .head_dim = 128};
  CHECK(LlmShard{narrow}.kv_bytes_per_token().value == 28 * 2 * 8 * 128 * 2);
}

TEST_CASE("weights and the cache have their own precisions") {
  const LlmShard shard{shape(32, 8), 1, Precision::int4, Precision::fp16};
  CHECK(shard.weight_bytes().value == 8'030'261'248.0 / 2);
  CHECK(shard.kv_bytes_per_token().value == 131'072);
}

LlmShape with_experts(std::int64_t experts) {
  LlmShape sparse = shape(32, 8);
  sparse.experts = experts;
  sparse.experts_per_token = 2;
  return sparse;
}

constexpr double expert_parameters = 3.0 * 4096 * 14336;

TEST_CASE("a latent cache is whole on every tensor rank") {
  LlmShape latent = shape(60, 1);
  latent.kv_rank = 512;
  latent.rope_dim = 64;
  CHECK(LlmShard{latent, 1}.kv_bytes_per_token().value == 60 * 576 * 2);
  CHECK(LlmShard{latent, 8}.kv_bytes_per_token().value == 60 * 576 * 2);
}

TEST_CASE("routed experts are spread over the data ranks, and everything else is copied") {
  const double routed = 32 * 64 * expert_parameters;
  const double rest = LlmShard{with_experts(64)}.parameters() - routed;
  for (const std::int64_t groups : {1, 2, 8})
    CHECK(LlmShard{.shape = with_experts(64), .data = 8, .expert = groups}.parameters() == rest + routed / 8);
  const LlmShard padded{.shape = with_experts(64), .data = 9, .expert = 9, .redundant_experts = 8};
  CHECK(padded.parameters() == rest + 32 * (72 / 9.0) * expert_parameters);
}

TEST_CASE("a pipeline is sized by its fullest stage") {
  const double layer = 2 * 4096 + 4096 * (4096 + 2 * 1024 + 4096) + expert_parameters;
  const double embedding = 128256.0 * 4096;
  // 11, 11 and 10 layers; the first stage also has the input embedding, which a step does not read.
  const LlmShard shard{.shape = shape(32, 8), .pipeline = 3};
  CHECK(shard.weight_bytes().value == 2 * (11 * layer + embedding));
  CHECK(shard.step_weight_bytes().value == 2 * 11 * layer);
  CHECK(shard.kv_bytes_per_token().value == 11 * 2 * 8 * 128 * 2);
}

TEST_CASE("a model that quantises only its experts keeps the rest at 16 bits") {
  LlmShard shard{with_experts(8), 1, Precision::mxfp4};
  shard.shape.quantise_experts_only = true;
  const double routed = 32 * 8 * expert_parameters;
  CHECK(shard.weight_bytes().value == routed * 4.25 / 8 + (shard.parameters() - routed) * 2);
}

TEST_CASE("a layout that cannot work names its remedy") {
  const auto says = [](const LlmShard& shard, std::string_view remedy) {
    return sharding_problem(shard).value_or("").find(remedy) != std::string::npos;
  };
  CHECK(says({shape(32, 8), 3}, "'tensor' may be 1, 2, 4, 8, 16, 32"));
  CHECK(says({.shape = shape(32, 8), .tensor = 2, .expert = 2}, "remove 'expert'"));
  CHECK(says({.shape = shape(32, 8), .redundant_experts = 1}, "remove 'redundant_experts'"));
  CHECK(says({.shape = shape(32, 8), .expert_skew = 2}, "remove 'expert_skew'"));
  CHECK(says({.shape = shape(32, 8), .pipeline = 33}, "lower 'pipeline' to 32"));
  CHECK(says({.shape = with_experts(256), .tensor = 2, .data = 3, .expert = 4}, "it may be 1, 2, 3, 6"));
  CHECK(says({.shape = with_experts(256), .data = 72, .expert = 72}, "'redundant_experts' to 32"));
  CHECK(says({.shape = with_experts(8), .redundant_experts = 1}, "lower 'redundant_experts' to 0"));
  CHECK_FALSE(
      sharding_problem({.shape = with_experts(256), .data = 72, .expert = 72, .redundant_experts = 32}));
}

}  // namespace
}  // namespace racksim
