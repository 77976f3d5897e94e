// The indexer of sparse attention: a few narrow heads score one small key for every earlier token, or pool of
// tokens. After vLLM's indexers for DeepSeek-V3.2, MiniMax-M3 and Qwen4Exp. Every tensor rank holds and scans
// all the keys.
#include <algorithm>

#include "models/neural/kinds/kinds.hpp"

namespace racksim::kinds {

void add_indexer(const Indexer& indexer, double query_inputs, const LlmShard& shard, LayerWork& work) {
  constexpr double kernels = 4;  // To prepare queries, store the key, score, and choose.
  constexpr double values_to_a_scale = 128;
  constexpr double fp32 = element_bytes(Precision::fp32);
  if (indexer.reused) return;
  const double dim = real(indexer.head_dim);
  const double heads =
      real(indexer.block > 1 ? std::max<std::int64_t>(1, indexer.heads / shard.tensor) : indexer.heads);
  work.projections.push_back(
      {.part = Part::indexer, .matrix = {heads * dim, query_inputs}, .overlapped = true});
  // The key, and a weight for each head.
  work.projections.push_back(
      {.part = Part::unquantised, .matrix = {dim + heads, real(shard.shape.hidden)}, .overlapped = true});
  work.small_parameters += 2 * dim;
  work.small_kernels += kernels;
  work.moved_per_token += 2 * (heads + 1) * dim;

  const bool narrow = element_bytes(indexer.keys) < 2;
  const double pooling = real(indexer.pooling);
  const Bytes key{dim * (element_bytes(indexer.keys) + (narrow ? fp32 / values_to_a_scale : 0)) / pooling};
  work.cache.per_token += key;
  const Flops pair{2 * heads * dim / pooling};
  work.reads.push_back({.per_pair = pair,
                        .per_decode_pair = pair,
                        .per_token = key,
                        .scores_per_pair = Bytes{2 * fp32 / (pooling * real(indexer.block))},
                        .head_dim = dim,
                        .heads_on_a_key = heads,
                        .narrow = narrow ? std::optional{indexer.keys} : std::nullopt});
  // vLLM scores a long prompt in pieces of this size.
  constexpr Bytes scores{512 << 20};
  work.workspace = std::max(work.workspace, scores);
}

}  // namespace racksim::kinds
