#include "models/networks/llm.hpp"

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
  CHECK(sharding_problem(odd, 4).has_value());
  CHECK(sharding_problem(shape(32, 8), 3).has_value());
  CHECK_FALSE(sharding_problem(odd, 12).has_value());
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

}  // namespace
}  // namespace racksim
