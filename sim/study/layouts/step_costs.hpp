// What one replica would do with a load, from the costs of a few typical steps. It only ranks layouts: it
// knows nothing of queues, front ends, hand-offs, uneven ranks or heat, and the search corrects it by
// simulating.
#pragma once

#include <optional>

#include "models/engine/execution/llm_step.hpp"
#include "sim/input/scenario.hpp"

namespace racksim::layouts {

/// A mean request, in tokens.
struct Load {
  double input = 0;
  double uncached = 0;       ///< Of the input.
  double long_uncached = 0;  ///< The same of the prompt at the p99.
  double output = 0;
  double context = 0;  ///< Of a sequence that is found decoding.
  double pause_s = 0;  ///< What a client adds to each request's latency.
};

/// Without pauses.
Load load_of(const Scenario& scenario, std::size_t deployment);

struct Pace {
  double tpot_s = 0;
  double ttft_s = 0;  ///< Of a request that finds no queue.
  double requests_per_s = 0;
  double tail_s = 0;  ///< What a long prompt adds to TTFT.
  double itl_s = 0;   ///< A decode step, which under speculation gives several tokens.

  /// The value over the objective's limit.
  [[nodiscard]] double ratio_to(const Objective& objective, const Load& load) const;
};

/// By Little's law.
std::int64_t clients_for(const Load& load, const Pace& pace);

class StepCosts {
 public:
  /// Of the first replica of that deployment, which has no pools.
  StepCosts(Scenario scenario, std::size_t deployment, const Load& load);

  /// The most sequences that the cache of one data rank holds.
  [[nodiscard]] std::int64_t largest_batch() const;

  /// `batch` is of each data rank, and `budget` is its `max_tokens`.
  [[nodiscard]] Pace decoding(std::int64_t batch);
  [[nodiscard]] Pace prefilling(std::int64_t budget);
  /// Nothing if the budget cannot keep that batch supplied with prompts.
  [[nodiscard]] std::optional<Pace> colocated(std::int64_t batch, std::int64_t budget);

 private:
  [[nodiscard]] LlmSpec& llm() { return std::get<LlmSpec>(spec_.model); }
  [[nodiscard]] double tokens_a_step() const;
  /// Each rank decodes `batch`, and they share `tokens` of prompts, of which the busiest has `own`.
  [[nodiscard]] double step_s(std::int64_t batch, double own, double tokens);
  /// Of a lone prompt, in steps that have `room` for it.
  [[nodiscard]] double prompt_s(std::int64_t batch, double tokens, double room);

  Topology topology_;
  DeploymentSpec spec_;
  Load load_;
  EventQueue events_;
  Fabric fabric_;
  ScaleUpWiring wiring_;
  LlmStepModels models_;
  Channels channels_;
  LlmStepModel* model_;
  double ranks_;  ///< That step together.
};

}  // namespace racksim::layouts
