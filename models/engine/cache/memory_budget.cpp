#include "models/engine/cache/memory_budget.hpp"

#include <algorithm>

namespace racksim {
namespace {

Bytes runtime_memory(const LlmSpec& llm) {
  const LlmShard& shard = llm.shard;
  const int communicators = (shard.tensor * shard.pipeline > 1 ? 1 : 0) + (shard.exchanges_tokens() ? 1 : 0);
  return llm.engine.runtime_memory + llm.engine.collective_memory * communicators;
}

/// As an engine's trial run finds them: a full step through the layers, and then sampling for a full batch.
Bytes profiled_activations(const LlmSpec& llm) {
  const double logits =
      real(blocks_holding(llm.lane_batch(), llm.shard.pipeline) * llm.speculation.queries()) *
      real(llm.shard.shape.vocab);
  return std::max(peak_activations(llm.shard, llm.max_tokens), llm.engine.sampler_memory * logits);
}

/// SGLang's default `mem_fraction_static`, from its arg_groups/memory_hook.py.
double static_share(const LlmSpec& llm, Bytes device) {
  constexpr double mebibyte = 1 << 20;
  const LlmShard& shard = llm.shard;
  const double graph_batch = real(std::min<std::int64_t>(llm.max_batch, 512));
  double reserve_mib = 512 + 1.5 * real(std::max<std::int64_t>(llm.max_tokens, 2048)) + 2 * graph_batch +
                       128 * real(shard.tensor * shard.pipeline);
  if (device.value > 60 * 1024 * mebibyte) reserve_mib = std::max(reserve_mib, 10'240.0);
  return std::max(0.0, 1 - reserve_mib * mebibyte / device.value);
}

}  // namespace

MemoryBudget memory_budget(const LlmSpec& llm, Bytes device) {
  const EngineSpec& engine = llm.engine;
  const WeightsHeld held = weights_held(llm.shard);
  const Bytes weights = held.bytes * (1 - llm.remote_weights);
  const Bytes padding = held.padding * (1 - llm.remote_weights);
  const Bytes margin = device * engine.memory_margin;
  const double share = engine.memory_share.value_or(static_share(llm, device));
  const Bytes needed =
      profiled_activations(llm) + engine.graph_memory + runtime_memory(llm) + padding + margin;
  MemoryBudget budget{weights, needed, (device - weights - needed) * share};
  if (engine.memory_rule == MemoryRule::static_share)
    budget.reserved = runtime_memory(llm) * share + padding + margin;
  if (engine.memory_rule != MemoryRule::remainder) budget.cache = device * share - weights - budget.reserved;
  budget.unused = std::max(Bytes{}, device - weights - needed - budget.cache);
  return budget;
}

}  // namespace racksim
