// Explains a workload's p99 by experiment: the same requests again, with one suspect removed, or one
// resource doubled, at a time.
#pragma once

#include <string>
#include <vector>

#include "sim/study/experiment.hpp"
#include "sim/study/explain/ranking.hpp"
#include "sim/study/explain/waits.hpp"

namespace racksim::explain {

struct Untried {
  Suspect suspect;
  std::string reason;
};

struct Explanation {
  Question question;
  RunResult result;  ///< Of the scenario as it stands, with its tables.
  Score baseline;
  TailAnatomy anatomy;
  TracedWaits waits;
  bool shares_prefixes = false;  ///< Whether any of the workload's prompts has a prefix to cache.
  std::vector<LinkSign> links;   ///< The busiest, and the busiest at the tail's replica if that is another.
  std::vector<DeviceSign> devices;
  std::vector<FaultSign> faults_in_tail;
  std::vector<FaultSign> faults_in_losses;
  Noise noise;
  std::vector<Remedy> remedies;  ///< Best first.
  std::vector<Untried> untried;

  [[nodiscard]] const WorkloadSummary& workload() const { return result.workloads.at(question.workload); }
  [[nodiscard]] CauseSeconds traced_tail() const { return waits.applied_to(anatomy.tail.causes); }
  /// Null if none is advisable.
  [[nodiscard]] const Remedy* best() const {
    return !remedies.empty() && remedies.front().is_advisable() ? &remedies.front() : nullptr;
  }
};

/// `scenario` is the file's own, and must outlive the explanation.
Explanation explain(const ScenarioFile& file, const Scenario& scenario, const QuestionChoice& choice,
                    const Experiment& experiment);

}  // namespace racksim::explain
