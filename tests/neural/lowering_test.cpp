#include "models/neural/lowering.hpp"

#include <doctest/doctest.h>

namespace racksim {
namespace {

LlmShape two_dense_then_experts() {
  return {.layers = 10,
          .hidden = 1024,
          .heads = 8,
          .kv_heads = 8,
          .head_dim = 128,
          .ffn = 512,
          .vocab = 1000,
          .experts = 16,
          .experts_per_token = 2,
          .window = 100,
          .window_layers = 5,
          .dense_layers = 2,
          .dense_ffn = 4096};
}

double gemm_flops_in(const OpList& list) {
  double flops = 0;
  for (const OpGroup& group : list) {
    for (const LlmOp& each : group.ops) {
      if (const auto* gemm = std::get_if<op::Gemm>(&each))
        flops += group.layers * 2 * gemm->rows * gemm->matrix.elements();
      if (const auto* grouped = std::get_if<op::GroupedGemm>(&each))
        flops += group.layers * 2 * grouped->rows_each * grouped->experts * grouped->matrix.elements();
    }
  }
  return flops;
}

TEST_CASE("layers that differ in any part are groups of their own") {
  constexpr Mixer grouped = Mixer::grouped_query_attention;
  CHECK(layer_groups(two_dense_then_experts()) ==
        std::vector<LayerGroup>{{2, grouped, FeedForward::dense, CacheRule::whole_context},
                                {3, grouped, FeedForward::routed_experts, CacheRule::whole_context},
                                {5, grouped, FeedForward::routed_experts, CacheRule::sliding_window}});
  CHECK(layer_groups({.layers = 4, .kv_rank = 512}) == std::vector<LayerGroup>{{4, Mixer::latent_attention}});
}

TEST_CASE("a token costs two operations for each weight that it meets") {
  const Lowering lowering{{two_dense_then_experts()}, {}};
  const double attention = 4.0 * 1024 * 1024;
  CHECK(gemm_flops_in(lowering.layers(7)) == 7 * 2 * (10 * attention + 2 * 3 * 1024 * 4096 + 8 * 16 * 1024));
  CHECK(gemm_flops_in(lowering.experts(7)) == doctest::Approx(7.0 * 2 * 8 * 2 * 3 * 1024 * 512));
  CHECK(gemm_flops_in(lowering.output(3)) == 3 * 2 * 1000 * 1024);
}

TEST_CASE("a window bounds the pairs that a chunk scores") {
  const Lowering lowering{{two_dense_then_experts()}, {}};
  CHECK(lowering.prefill_attention(lowering.attention().front(), {1000, 10}).pairs == 10 * 1000 + 55);
  CHECK(lowering.prefill_attention(lowering.attention().back(), {1000, 10}).pairs == 10 * 100);
  CHECK(lowering.prefill_attention(lowering.attention().back(), {0, 10}).pairs == 55);
}

TEST_CASE("narrow arithmetic adds four activation-quantisation kernels a layer") {
  const LlmShard shard{two_dense_then_experts()};
  CHECK(Lowering{shard, {.quantises_activations = true}}.launches() ==
        Lowering{shard, {}}.launches() + 4 * 10);
}

}  // namespace
}  // namespace racksim
