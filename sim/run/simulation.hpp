// Runs one scenario from its first arrival until the last request and transfer have ended.
#pragma once

#include <functional>

#include "sim/run/result.hpp"

namespace racksim {

class StepLog;

struct RunOptions {
  bool audit = false;      ///< Check every invariant after every event.
  bool shortcuts = true;   ///< Without them, every step is an event and visits every request.
  bool keep_rows = false;  ///< Fill `RunResult::tables`; memory then grows with the run.
  std::function<void(double)> on_progress;           ///< Called now and then with the share that is done.
  std::function<void(const Request&)> on_completed;  ///< Called with each request that completes.
  StepLog* step_log = nullptr;
};

RunResult simulate(const Scenario& scenario, const RunOptions& options = {});

/// Assembles the scenario without running it, and returns its warnings. Throws what `simulate` would at its
/// start.
std::vector<std::string> assemble(const Scenario& scenario);

}  // namespace racksim
