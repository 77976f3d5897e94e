// Runs candidate scenarios on the same requests.
#pragma once

#include <string>
#include <vector>

#include "sim/study/compare/paired.hpp"
#include "sim/study/experiment.hpp"

namespace racksim::compare {

struct Candidate {
  std::string name;
  const ScenarioFile* file = nullptr;
  std::vector<Change> changes;  ///< What makes `scenario` of the file.
  Scenario scenario;
  RunResult result;  ///< On the scenario's own seed.
};

/// Fills in each candidate's result. Candidates whose workloads would send other requests are refused before
/// anything runs.
PairedStudy run_comparison(std::vector<Candidate>& candidates, std::size_t replications,
                           const Experiment& experiment);

}  // namespace racksim::compare
