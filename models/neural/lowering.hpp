// The second stage of a step: the operators that one device of each pipeline stage runs, over all the model's
// layers. It is arithmetic on shapes, and knows no times. The weights are read once, whatever mix of prompt
// chunks and decodes the step holds. Tokens choose their experts independently of one another.
#pragma once

#include <cstdint>
#include <set>
#include <variant>
#include <vector>

#include "models/neural/layer_work.hpp"

namespace racksim {

/// Part of a prompt in one step.
struct Chunk {
  std::int64_t cached = 0;  ///< The prompt's tokens before this chunk.
  std::int64_t tokens = 0;
  bool ends_prompt = false;
};

/// What a device computes in.
struct Arithmetic {
  Precision wide = Precision::bf16;  ///< For activations, and weights that are not multiplied as stored.
  std::set<Precision> narrow;        ///< The elements of under 16 bits that it can multiply.
};

/// Like passes over the cache.
struct AttentionWork {
  CacheRead read;
  Precision precision = Precision::bf16;
  Precision expansion = Precision::bf16;  ///< Of the matrix that expands latents.
  bool narrow_cache = false;              ///< The cache is FP8, and the device can multiply that.
  double layers = 0;
};

struct RecurrentWork {
  StateUpdate update;
  Precision precision = Precision::bf16;
  double layers = 0;
};

/// What the busiest device does in one expert layer.
struct ExpertLoad {
  double rows = 0;     ///< Pairs of a token and an expert.
  double touched = 0;  ///< The expected number of its experts that get a token.
};

/// One sorts the rows by expert, one gates them, and one reads the results to sum them.
inline constexpr double small_expert_kernels = 3;

namespace op {

/// What costs the same for any number of tokens: the gaps between kernels, and the layers of each kind.
struct Launches {
  double kernels = 0;
  double attention = 0;
  double latent = 0;
  double indexers = 0;
  double sparse = 0;  ///< MLA over an indexer's choice.
  double recurrent = 0;
};
/// Norms, rotary embedding, gates and the like, which engines merge in part into their neighbours.
struct Elementwise {
  double kernels = 0;
  Bytes moved;
};
struct Gemm {
  double rows = 0;
  Matrix matrix;
  WeightFormat format;
  double copies = 1;
  bool overlapped = false;  ///< As in `Projection`.
};
/// A layer's routed experts: sorting the rows, two grouped products, the gate between them, and the sum.
struct Experts {
  double tokens = 0;  ///< Of all the ranks.
  double held = 0;    ///< The experts on the device.
  ExpertLoad load;
  Matrix up;
  Matrix down;
  WeightFormat format;
};
struct PrefillAttention {
  const AttentionWork* work = nullptr;
  double pairs = 0;
  double cached = 0;  ///< The earlier tokens that it reads.
  double own = 0;
  bool gathers = false;  ///< Each query has its own choice of tokens.
  double shards = 1;     ///< The tensor ranks among which the queries are divided.
};
/// For each token of context. A sequence's queries share one read.
struct DecodeAttention {
  const AttentionWork* work = nullptr;
  double queries = 1;
};
struct PrefillScan {
  const RecurrentWork* work = nullptr;
  double tokens = 0;
};
/// For each sequence. It reads the state once, and writes one for each query, since any may be rejected.
struct DecodeUpdate {
  const RecurrentWork* work = nullptr;
  double queries = 1;
};

}  // namespace op

using LlmOp = std::variant<op::Launches, op::Elementwise, op::Gemm, op::Experts, op::PrefillAttention,
                           op::DecodeAttention, op::PrefillScan, op::DecodeUpdate>;

/// The operators of one layer, and how many layers run them.
struct OpGroup {
  double layers = 1;
  std::vector<LlmOp> ops;
};
using OpList = std::vector<OpGroup>;

/// For a model with experts, and at least one token.
ExpertLoad busiest_expert_load(const LlmShard& shard, std::int64_t tokens_of_all_data_ranks);

/// The layers that a pass runs: the model's, or the MTP layer that drafts one token.
enum class Pass : std::uint8_t { model, draft };

/// Each part of a pass depends on one count, so that its time can be remembered by that count. The attention
/// and recurrent operators point into this object, and are for all the layers of their work.
class Lowering {
 public:
  Lowering(LlmShard shard, Arithmetic arithmetic, Pass pass = Pass::model);

  [[nodiscard]] const LlmShard& shard() const { return shard_; }
  /// How many kernels a pass runs in its layers.
  [[nodiscard]] double launches() const { return launches_.kernels; }
  [[nodiscard]] double latent_layers() const { return launches_.latent; }
  [[nodiscard]] double sparse_layers() const { return launches_.sparse; }
  [[nodiscard]] double layer_count() const { return layers_; }
  /// Under tensor parallelism.
  [[nodiscard]] double all_reduces() const { return all_reduces_; }
  [[nodiscard]] double expert_layers() const { return expert_layers_; }
  /// What the routed experts take as input.
  [[nodiscard]] Precision expert_activations() const { return expert_activations_; }
  /// The sparse layers whose prefill can be divided by query, and a token's activations in one's all-to-alls.
  [[nodiscard]] double resharding_layers() const { return resharding_layers_; }
  [[nodiscard]] double resharded_per_token() const { return resharded_per_token_; }

  /// Every layer for one data rank's tokens, with the fixed cost of attention and recurrences but not their
  /// work, and without the routed experts.
  [[nodiscard]] OpList layers(std::int64_t tokens) const;
  /// The routed experts of every layer, on the busiest device.
  [[nodiscard]] OpList experts(std::int64_t tokens_of_all_data_ranks) const;
  /// The LM head, for the sequences that emit a token.
  [[nodiscard]] OpList output(std::int64_t sequences) const;
  [[nodiscard]] const std::vector<AttentionWork>& attention() const { return attention_; }
  [[nodiscard]] const std::vector<RecurrentWork>& recurrences() const { return recurrences_; }
  [[nodiscard]] op::PrefillAttention prefill_attention(const AttentionWork& work, const Chunk& chunk) const;

 private:
  struct Group {
    double layers = 0;
    LayerWork work;
    PartFormats stored;
  };

  void add_group(const Layer& layer, double count);
  /// With the activations that this device will use.
  [[nodiscard]] WeightFormat format_of(Part part, const PartFormats& stored) const;

  LlmShard shard_;
  Arithmetic arithmetic_;
  std::vector<Group> groups_;
  std::vector<AttentionWork> attention_;
  std::vector<RecurrentWork> recurrences_;
  op::Launches launches_;
  double layers_ = 0;
  double all_reduces_ = 0;
  double expert_layers_ = 0;
  Precision expert_activations_ = Precision::bf16;
  double resharding_layers_ = 0;
  double resharded_per_token_ = 0;
};

}  // namespace racksim
