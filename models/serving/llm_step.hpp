// The cost of one LLM step: kernels, then the all-reduces of tensor parallelism, then the engine's host time.
// The three do not overlap.
#pragma once

#include <cstdint>
#include <span>

#include "models/device/llm_kernels.hpp"
#include "models/fabric/collective.hpp"
#include "models/hardware/engine_spec.hpp"
#include "models/serving/batching/continuous.hpp"
#include "models/serving/step_clock.hpp"

namespace racksim {

class LlmStepModel {
 public:
  /// `kernels` and `engine` must outlive the model.
  LlmStepModel(LlmKernels& kernels, const EngineSpec& engine, Fabric& fabric,
               std::span<const NodeId> devices);

  /// `per_token` is for the context of the decoding sequences.
  [[nodiscard]] StepCost cost(std::int64_t decoding, std::span<const Chunk> chunks) const;

  [[nodiscard]] std::span<const Leg> legs() const { return all_reduce_.legs(); }

 private:
  LlmKernels* kernels_;
  const EngineSpec* engine_;
  Collective all_reduce_;
  Causes per_token_;
};

}  // namespace racksim
