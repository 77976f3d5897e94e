// Runs one scenario from its lead-in until the last reported request and transfer have ended.
#pragma once

#include <functional>

#include "sim/run/result.hpp"

namespace racksim {

class StepLog;
struct LeadIn;
struct Request;

struct RunOptions {
  bool audit = false;           ///< Check every invariant after every event.
  bool shortcuts = true;        ///< Without them, every step is an event and visits every request.
  bool keep_rows = false;       ///< Fill `RunResult::tables`; memory then grows with the run.
  bool intervals = true;        ///< Work out each percentile's confidence interval.
  bool open_loop_bands = true;  ///< Widen the error bands of open loops, which takes a rough capacity.
  std::function<void(double)> on_progress;  ///< Called now and then with the share that is done.
  /// Called with each reported request that completes. Its `arrival` and `queued` count from time zero.
  std::function<void(const Request&)> on_completed;
  StepLog* step_log = nullptr;  ///< Hears of the steps that end after time zero, with times counted from it.
};

RunResult simulate(const Scenario& scenario, const RunOptions& options = {});
/// With a lead-in that was found for this scenario, or for one that differs only in its length.
RunResult simulate(const Scenario& scenario, const LeadIn& lead_in, const RunOptions& options = {});

/// Assembles the scenario without running it, and returns its warnings. Throws what `simulate` would at its
/// start.
std::vector<std::string> assemble(const Scenario& scenario);

}  // namespace racksim
