// Which workload and which metric an explanation is about.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "sim/run/result.hpp"

namespace racksim::explain {

/// What the user chose, checked against the scenario.
struct QuestionChoice {
  std::optional<std::size_t> workload;
  std::optional<Metric> metric;
};

struct Question {
  std::size_t workload = 0;
  Metric metric = Metric::latency;
  std::optional<ObjectiveVerdict>
      missed;  ///< Of the objectives that the choice leaves, the one missed by most.
};

/// Refuses a scenario without workloads, an unknown name, and a metric that the workload lacks.
QuestionChoice read_question(const Scenario& scenario, const std::optional<std::string>& workload,
                             const std::optional<std::string>& metric);

/// What was left open goes to the objective missed by most, or else to the first workload and its latency.
Question settle_question(const QuestionChoice& choice, const RunResult& result);

/// The workload's deployment, or its prefill and decode pools.
std::span<const DeploymentSpec> fleets_of(const Scenario& scenario, const Question& question);

std::optional<double> p99_of(const MetricSummary& metric);

}  // namespace racksim::explain
