// The cost of one LLM step in one lane: kernels, then communication, then the engine's host time, none of
// which overlap. Communication is the all-reduces of tensor parallelism, the exchange of tokens with the
// experts of other data ranks, and the activations between pipeline stages.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/device/llm_kernels.hpp"
#include "models/fabric/collective.hpp"
#include "models/serving/batching/continuous.hpp"
#include "models/serving/placed_data.hpp"

namespace racksim {

class LlmStepModel {
 public:
  /// `spec` and `kernels` must outlive the model. Devices are in order of stage, data rank and tensor rank.
  LlmStepModel(const DeploymentSpec& spec, LlmKernels& kernels, const Site& site);

  /// The tokens that a step of these puts through the layers.
  [[nodiscard]] std::int64_t tokens_of(std::int64_t decoding, std::span<const Chunk> chunks) const;

  /// `other_tokens` are those of the other data ranks, which meet these in the experts. `per_token` is for
  /// the context of the decoding sequences.
  [[nodiscard]] StepCost cost(std::int64_t decoding, std::span<const Chunk> chunks,
                              std::int64_t other_tokens = 0) const;

  [[nodiscard]] const Channels& channels() const { return channels_; }

 private:
  /// A collective that every group of so many consecutive devices runs; the slowest group sets its time.
  struct Exchange {
    Collective collective;
    std::size_t channel = 0;
  };

  Exchange plan(const Site& site, CollectiveOp op, std::int64_t ranks, std::size_t channel);
  void plan_pipeline(const Site& site);
  static void add(const Exchange& exchange, double calls, Bytes bytes, StepCost& cost);
  void add_communication(std::int64_t tokens, std::int64_t other_tokens, StepCost& cost) const;
  void wait_for_launches(StepCost& cost) const;
  [[nodiscard]] Duration drafting(std::int64_t decoding) const;

  const LlmSpec* spec_;
  LlmKernels* kernels_;
  Channels channels_;
  std::optional<Exchange> all_reduce_;
  std::vector<Exchange> expert_exchanges_;  ///< To the experts and back.
  std::size_t pipeline_channel_ = 0;
  PatternCost stage_hop_;
  std::optional<PlacedData> weights_;
  Bytes step_weights_;
  Duration eager_launches_;
  Causes per_token_;
  Causes per_window_token_;
};

}  // namespace racksim
