// The cost of one LLM step: kernels, then the all-reduces of tensor parallelism, then the engine's host time.
// The three do not overlap.
#pragma once

#include <cstdint>
#include <span>

#include "models/device/llm_kernels.hpp"
#include "models/fabric/collective.hpp"
#include "models/hardware/engine_spec.hpp"
#include "models/serving/batching/continuous.hpp"
#include "models/serving/placed_data.hpp"
#include "models/serving/step_clock.hpp"

namespace racksim {

class LlmStepModel {
 public:
  /// `spec` and `kernels` must outlive the model.
  LlmStepModel(const DeploymentSpec& spec, LlmKernels& kernels, const Site& site);

  /// `per_token` is for the context of the decoding sequences.
  [[nodiscard]] StepCost cost(std::int64_t decoding, std::span<const Chunk> chunks) const;

  [[nodiscard]] const Channels& channels() const { return channels_; }

 private:
  LlmKernels* kernels_;
  const EngineSpec* engine_;
  Collective all_reduce_;
  Channels channels_;
  std::optional<PlacedData> weights_;
  Bytes step_weights_;
  Causes per_token_;
};

}  // namespace racksim
