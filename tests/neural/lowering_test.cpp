#include "models/neural/lowering.hpp"

#include <doctest/doctest.h>

#include "tests/neural/shapes.hpp"

namespace racksim::testing::lowering_test {
namespace {

double gemm_flops_in(const OpList& list) {
  double flops = 0;
  for (const OpGroup& group : list) {
    for (const LlmOp& each : group.ops) {
      if (const auto* gemm = std::get_if<op::Gemm>(&each))
        flops += group.layers * 2 * gemm->rows * gemm->matrix.elements();
      if (const auto* experts = std::get_if<op::Experts>(&each))
        flops += group.layers * 2 * experts->load.rows * (experts->up.elements() + experts->down.elements());
    }
  }
  return flops;
}

double pairs(const LlmShape& shape, Reach reach, const Chunk& chunk) {
  const Lowering lowering{{shape}, {}};
  for (const AttentionWork& work : lowering.attention()) {
    if (work.read.reach == reach) return lowering.prefill_attention(work, chunk).pairs;
  }
  return 0;
}

TEST_CASE("like layers are one group, wherever they lie") {
  LlmShape shape;
  for (const Layer& layer : {delta_layer(), llama_layer(), delta_layer()}) shape.add(layer);
  CHECK(shape.groups == std::vector<LayerGroup>{{delta_layer(), {0, 2}}, {llama_layer(), {1}}});
}

TEST_CASE("a token costs two operations for each weight that it meets") {
  LlmShape shape = with_experts(16);
  shape.add(llama_layer());
  const Lowering lowering{{shape}, {}};
  const double block = 3.0 * 4096 * 14336;
  CHECK(gemm_flops_in(lowering.layers(7)) == 7 * 2 * (33 * 4096.0 * 10240 + block + 32 * 16 * 4096));
  CHECK(gemm_flops_in(lowering.experts(7)) == doctest::Approx(7.0 * 2 * 32 * 2 * block));
  CHECK(gemm_flops_in(lowering.output(3)) == 3.0 * 2 * 128256 * 4096);
  shape.expert_latent = 1024;
  CHECK(gemm_flops_in(Lowering{{shape}, {}}.experts(7)) == doctest::Approx(7.0 * 2 * 32 * 2 * block / 4));
}

TEST_CASE("a window, a chunk or an indexer bounds the pairs that a prompt scores") {
  LlmShape shape = with_window(100, 5);
  CHECK(pairs(shape, Reach::whole_context, {1000, 10}) == 10 * 1000 + 55);
  CHECK(pairs(shape, Reach::window, {1000, 10}) == 10 * 100);
  CHECK(pairs(shape, Reach::window, {0, 10}) == 55);
  shape.chunked = true;
  CHECK(pairs(shape, Reach::window, {1098, 4}) == 99 + 100 + 1 + 2);

  LlmShape sparse = stack_of(latent_layer(Indexer{64, 128}));
  sparse.sparse_tokens = 100;
  CHECK(pairs(sparse, Reach::selection, {98, 4}) == 99 + 3 * 100);
  CHECK(pairs(sparse, Reach::whole_context, {98, 4}) == 99 + 100 + 101 + 102);
}

TEST_CASE("narrow arithmetic adds four activation-quantisation kernels a layer, and weight-only none") {
  LlmShard shard{small_llama(), 1, Precision::fp8};
  const Arithmetic with_fp8{.narrow = {Precision::fp8}};
  const double plain = Lowering{shard, {}}.launches();
  CHECK(Lowering{shard, with_fp8}.launches() == plain + 4 * 32);
  shard.weights.activations = Precision::bf16;
  CHECK(Lowering{shard, with_fp8}.launches() == plain);
}

TEST_CASE("a layer has an all-reduce for each of its sublayers, and drafting runs only the MTP layer") {
  LlmShape shape = stack_of({llama_layer().mixer}, 3);
  shape.add({{}, {.dense = 64}});
  Layer drafter = llama_layer();
  drafter.predicts = true;
  shape.add(drafter);
  CHECK(Lowering{{shape}, {}}.all_reduces() == 4);
  CHECK(Lowering{{shape}, {}, Pass::draft}.all_reduces() == 2);
}

}  // namespace
}  // namespace racksim::testing::lowering_test
