#include "models/serving/llm_step.hpp"

#include <cmath>

namespace racksim {

LlmStepModel::LlmStepModel(const DeploymentSpec& spec, LlmKernels& kernels, const Site& site)
    : kernels_{&kernels},
      engine_{&spec.llm()->engine},
      all_reduce_{Collective::plan(*site.fabric, *site.topology, CollectiveOp::all_reduce, site.devices,
                                   {.own_kernel_s = engine_->collective_overhead_s, .wiring = site.wiring})},
      step_weights_{kernels.shard().step_weight_bytes()} {
  if (site.devices.size() > 1) channels_.push_back(all_reduce_.legs());
  if (spec.placed) weights_.emplace(*spec.placed, *spec.device, site, channels_);
  // The total is rounded up, since it is multiplied by every token of context and must not beat the hardware.
  const KernelTime attention = kernels.decode_attention();
  const Duration total = Duration::from_seconds(attention.total() + 0.5 / ticks_per_second);
  per_token_.add(Cause::compute, Duration::from_seconds(attention.compute));
  per_token_.add(Cause::memory, total - per_token_[Cause::compute]);
}

StepCost LlmStepModel::cost(std::int64_t decoding, std::span<const Chunk> chunks) const {
  std::int64_t tokens = decoding;
  std::int64_t emitting = decoding;
  KernelTime kernels;
  for (const Chunk& chunk : chunks) {
    tokens += chunk.tokens;
    emitting += chunk.ends_prompt ? 1 : 0;
    kernels += kernels_->chunk_attention(chunk.cached, chunk.tokens);
  }
  kernels += kernels_->layers(tokens) + kernels_->output(emitting);

  StepCost cost{.per_token = per_token_};
  cost.fixed.add(Cause::compute, Duration::from_seconds(kernels.compute));
  cost.fixed.add(Cause::memory, Duration::from_seconds(kernels.memory));
  const auto sequences = static_cast<double>(decoding + std::ssize(chunks));
  cost.fixed.add(Cause::host,
                 Duration::from_seconds(engine_->step_overhead_s + sequences * engine_->sequence_overhead_s));

  const LlmShard& shard = kernels_->shard();
  if (const auto calls = static_cast<double>(shard.all_reduces_per_step()); calls > 0) {
    const CollectiveTime each =
        all_reduce_.time(shard.all_reduce_bytes_per_token() * static_cast<double>(tokens));
    cost.bursts[0] = {calls * each.burst_s, calls * each.crossings};
    cost.fixed.add(Cause::fabric, Duration::from_seconds(calls * (each.burst_s + each.latency_s)));
  }
  if (weights_) weights_->add_reads(step_weights_, cost);
  return cost;
}

}  // namespace racksim
