// One device's share of a layer, in terms that every kind has in common: what it holds, and what it does for
// a token. Memory and operators both follow from this, so a new kind of layer needs nothing else.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/neural/llm.hpp"
#include "sim/core/units.hpp"

namespace racksim {

/// A weight matrix that maps `inputs` features to `outputs`.
struct Matrix {
  double outputs = 0;
  double inputs = 0;

  [[nodiscard]] double elements() const { return outputs * inputs; }
  friend bool operator==(const Matrix&, const Matrix&) = default;
};

struct Projection {
  Part part = Part::unquantised;
  Matrix matrix;
  bool bias = false;
  double copies = 1;  ///< Side by side in one kernel, each with its own input.

  [[nodiscard]] double parameters() const {
    return copies * (matrix.elements() + (bias ? matrix.outputs : 0));
  }
  /// Engines merge it into another product, or run it on a stream beside one, which hides its latency.
  bool overlapped = false;
};

/// The earlier tokens that a query reads.
enum class Reach : std::uint8_t { whole_context, window, selection };

/// A pass over the cache. Where tokens share a cached row, these are each token's share.
struct CacheRead {
  Reach reach = Reach::whole_context;
  Flops per_pair;         ///< Of a query and an earlier token.
  Flops per_decode_pair;  ///< Where latent attention works on the latents themselves.
  Flops to_expand;        ///< One cached token's latents.
  Bytes per_token;
  Bytes scores_per_pair;  ///< That an indexer writes, and reads again to choose.
  double head_dim = 0;
  double heads_on_a_key = 1;
  bool latent = false;              ///< All heads share one row, which is both key and value.
  std::optional<Precision> narrow;  ///< What it multiplies in, if not the activations' precision.
  bool divisible_by_query =
      false;  ///< An engine may give each tensor rank some of a prompt's queries, with all heads.

  friend bool operator==(const CacheRead&, const CacheRead&) = default;
};

/// A recurrence: chunked over a prompt, and a read and a write of the whole state for each decoded token.
struct StateUpdate {
  Flops per_prompt_token;
  Bytes state;

  friend bool operator==(const StateUpdate&, const StateUpdate&) = default;
};

struct CacheSize {
  Bytes per_token;         ///< For every token of the context.
  Bytes per_window_token;  ///< For those in the window.
  Bytes per_sequence;

  CacheSize& operator+=(const CacheSize& other) {
    return *this = {per_token + other.per_token, per_window_token + other.per_window_token,
                    per_sequence + other.per_sequence};
  }
  friend CacheSize operator*(const CacheSize& size, double times) {
    return {size.per_token * times, size.per_window_token * times, size.per_sequence * times};
  }
  friend bool operator==(const CacheSize&, const CacheSize&) = default;
};

struct LayerWork {
  std::vector<Projection> projections;      ///< That every token passes through.
  std::vector<Projection> expert_matrices;  ///< Of one routed expert.
  double small_parameters = 0;              ///< Norms, convolutions and the like.
  double table_parameters = 0;              ///< Looked up, and never read whole.
  double small_kernels = 0;                 ///< Every kernel that is not a product.
  double moved_per_token = 0;               ///< The activations that those read and write.
  std::int64_t all_reduces = 0;
  double resharded_per_token = 0;  ///< The activations that a rank exchanges if its reads are so divided.
  CacheSize cache;
  std::vector<CacheRead> reads;
  std::optional<StateUpdate> update;
  Bytes workspace;  ///< That a prefill step needs whatever its tokens.
};

LayerWork work_of(const LlmShard& shard, const Layer& layer);

/// Whether any matrix is of that part, or takes its format from it.
bool has_part(const LlmShard& shard, Part part);

/// The LM head, or the input embedding.
inline Matrix vocabulary_matrix(const LlmShard& shard) {
  return {real(shard.shape.vocab) / real(shard.tensor), real(shard.shape.hidden)};
}

/// Of a routed expert's input and result.
inline double routed_width(const LlmShape& shape) {
  return real(shape.expert_latent > 0 ? shape.expert_latent : shape.hidden);
}

}  // namespace racksim
