// The second stage of a step: the operators that one device of each pipeline stage runs, over all the model's
// layers. It is arithmetic on shapes, and knows no times. The weights are read once, whatever mix of prompt
// chunks and decodes the step holds. Tokens choose their experts independently of one another.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "models/neural/layers.hpp"

namespace racksim {

/// Part of a prompt in one step.
struct Chunk {
  std::int64_t cached = 0;  ///< The prompt's tokens before this chunk.
  std::int64_t tokens = 0;
  bool ends_prompt = false;
};

/// What a device computes in, for weights as they are stored.
struct Arithmetic {
  Precision unrouted = Precision::bf16;  ///< Of the matrices outside the routed experts.
  Precision attention = Precision::bf16;
  bool quantises_activations = false;
};

/// The layers that have one mixer and one cache rule. Their work is given as if all the model's were such.
struct AttentionWork {
  CacheRule cache = CacheRule::whole_context;
  double layer_share = 1;
  Flops per_pair;         ///< Of a query and an earlier token.
  Flops per_decode_pair;  ///< Where latent attention works on the latents themselves.
  Flops to_expand;        ///< One cached token's latents.
  Bytes per_token;
  double head_dim = 0;
  Arithmetic arithmetic;
};

namespace op {

struct Launches {
  double kernels = 0;
};
/// Norms, rotary embedding, gates and the like, which engines merge in part into their neighbours.
struct Elementwise {
  double kernels = 0;
  Bytes moved;
};
struct Gemm {
  double rows = 0;
  Matrix matrix;
  Precision precision = Precision::bf16;
  double small_kernels = 0;  ///< That work on its result, as a router's top-k does.
};
/// One product for each of the experts that get a token.
struct GroupedGemm {
  double rows_each = 0;
  double experts = 0;
  Matrix matrix;
  Precision precision = Precision::bf16;
};
struct PrefillAttention {
  const AttentionWork* work = nullptr;
  double pairs = 0;
  double cached = 0;  ///< The earlier tokens that it reads.
  double own = 0;
};
/// For each token of context. A sequence's queries share one read.
struct DecodeAttention {
  const AttentionWork* work = nullptr;
  double queries = 1;
};

}  // namespace op

using LlmOp = std::variant<op::Launches, op::Elementwise, op::Gemm, op::GroupedGemm, op::PrefillAttention,
                           op::DecodeAttention>;

/// The operators of one layer, and how many layers run them.
struct OpGroup {
  double layers = 1;
  std::vector<LlmOp> ops;
};
using OpList = std::vector<OpGroup>;

/// What the busiest device does in one expert layer.
struct ExpertLoad {
  double rows = 0;     ///< Pairs of a token and an expert.
  double touched = 0;  ///< The expected number of its experts that get a token.
};

/// For a model with experts, and at least one token.
ExpertLoad busiest_expert_load(const LlmShard& shard, std::int64_t tokens_of_all_data_ranks);

/// Each part of a step depends on one count, so that its time can be remembered by that count. The attention
/// operators point into this object.
class Lowering {
 public:
  Lowering(LlmShard shard, const Arithmetic& arithmetic);

  [[nodiscard]] const LlmShard& shard() const { return shard_; }
  /// How many kernels a step runs in its layers.
  [[nodiscard]] double launches() const;

  /// Every layer for one data rank's tokens, with attention's fixed cost but not its work, and without the
  /// routed experts.
  [[nodiscard]] OpList layers(std::int64_t tokens) const;
  /// The routed experts of every layer, on the busiest device.
  [[nodiscard]] OpList experts(std::int64_t tokens_of_all_data_ranks) const;
  /// The output matrix, for the sequences that emit a token.
  [[nodiscard]] OpList output(std::int64_t sequences) const;
  [[nodiscard]] const std::vector<AttentionWork>& attention() const { return attention_; }
  [[nodiscard]] op::PrefillAttention prefill_attention(const AttentionWork& work, const Chunk& chunk) const;

 private:
  [[nodiscard]] GatedBlock block_of(const LayerGroup& group) const;
  [[nodiscard]] double small_kernels(const LayerGroup& group) const;

  LlmShard shard_;
  Arithmetic arithmetic_;
  std::vector<LayerGroup> blocks_;  ///< The layer groups, merged where only their cache rules differ.
  std::vector<AttentionWork> attention_;
};

}  // namespace racksim
