// What an LLM takes of a device's memory. Each figure is that of the pipeline stage that has most of it.
#pragma once

#include "models/neural/layer_work.hpp"

namespace racksim {

struct WeightsHeld {
  double parameters = 0;  ///< Of the text model, wherever they are kept.
  Bytes bytes;            ///< On the device, with any vision tower.
  Bytes read_in_a_step;   ///< Without embeddings, lookup tables and the vision tower.
  /// MXFP4 kernels round an expert's width up to 128 and its input to 256, as vLLM's Marlin ones do.
  Bytes padding;
  Bytes routed_experts;  ///< The part of `read_in_a_step` that is read only as far as tokens choose it.
};

WeightsHeld weights_held(const LlmShard& shard);

/// The lookup tables that are kept in a host, whole.
Bytes host_table_bytes(const LlmShard& shard);

CacheSize cache_size(const LlmShard& shard);

/// The most that any layer needs at once in a step of so many tokens on each data rank.
Bytes peak_activations(const LlmShard& shard, std::int64_t tokens);

}  // namespace racksim
