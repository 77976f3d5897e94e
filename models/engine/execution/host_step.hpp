// The host's part in an LLM step, and the CUDA graph that the step runs under. Decoding replays a whole
// graph, of the next captured size. A small step with a prompt replays graphs that are split at each layer's
// attention. Any other step is eager: the host launches each kernel.
#pragma once

#include <algorithm>
#include <cstdint>

#include "models/engine/replica_spec.hpp"
#include "models/neural/lowering.hpp"

namespace racksim {

/// The sequences that a step of so many decodes computes; zero if no graph holds them.
inline std::int64_t graph_batch(const CudaGraphs& graphs, std::int64_t sequences) {
  const auto most = static_cast<std::int64_t>(graphs.most_sequences.value_or(1e18));
  if (sequences > most) return 0;
  const std::vector<std::int64_t>& sizes = graphs.sizes;
  if (sizes.empty()) return sequences;
  if (sequences <= sizes.back()) return std::min(most, *std::ranges::lower_bound(sizes, sequences));
  const std::int64_t stride = sizes.back() - (sizes.size() > 1 ? sizes[sizes.size() - 2] : 0);
  return std::min(most, sizes.back() + blocks_holding(sequences - sizes.back(), stride) * stride);
}

struct HostLoad {
  std::int64_t sequences = 0;
  std::int64_t tokens = 0;
  std::int64_t prompts = 0;
  std::int64_t handoffs = 0;  ///< Of all the data ranks.
  bool decodes = false;
  bool whole_graph = false;
};

struct HostTime {
  double exposed_s = 0;
  double overlapped_s = 0;  ///< Beside the devices.
};

inline HostTime host_time(const LlmSpec& spec, const Lowering& pass, const HostLoad& load) {
  const EngineSpec& engine = spec.engine;
  const HostCosts& host = engine.host;
  const double sequences = real(load.sequences);
  HostTime time{host.step_s + sequences * host.sequence_s + (load.prompts > 0 ? host.prefill_s : 0) +
                real(load.prompts) * host.prompt_s + real(load.handoffs) * host.handoff_s +
                (load.decodes ? real(spec.speculation.tokens) * host.draft_s : 0) +
                (spec.shard.exchanges_tokens() ? host.rank_sync_s : 0)};
  if (!load.whole_graph && load.tokens <= engine.graphs.prefill_tokens) {
    time.overlapped_s = pass.layer_count() * host.piecewise_launch_s;
  } else if (!load.whole_graph) {
    const double launching_s = pass.launches() * host.eager_launch_s +
                               pass.latent_layers() * host.eager_layer_s +
                               pass.sparse_layers() * host.eager_sparse_s;
    time.exposed_s += launching_s * host.eager_exposed;
    time.overlapped_s = launching_s * (1 - host.eager_exposed);
  }
  (engine.async_scheduling ? time.overlapped_s : time.exposed_s) +=
      host.schedule_s + sequences * host.schedule_sequence_s;
  time.overlapped_s = std::max(time.overlapped_s, engine.front_end.sending_s(sequences));
  return time;
}

}  // namespace racksim
