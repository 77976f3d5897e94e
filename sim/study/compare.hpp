// Runs candidate scenarios on the same requests.
#pragma once

#include <string>
#include <vector>

#include "sim/run/result.hpp"
#include "sim/study/parallel.hpp"

namespace racksim {

struct Candidate {
  std::string name;
  Scenario scenario;
  RunResult result;
};

/// Fills in each candidate's result. Candidates whose workloads would send
/// other requests are refused before anything runs.
void run_comparison(std::vector<Candidate>& candidates, std::size_t jobs, const Progress& on_progress);

}  // namespace racksim
