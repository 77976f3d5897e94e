// The scenario that repeats a measured serving run: the user's own or a blank one, with what the row says.
#pragma once

#include <string>

#include "sim/input/files/measurements.hpp"
#include "sim/input/scenario_reader.hpp"

namespace racksim::calibrate {

/// Threads may share it. The catalog must outlive it, and may change between reads.
class RunScenarios {
 public:
  /// `scenario` is a file with one deployment, or empty.
  RunScenarios(const std::string& scenario, const Catalog& catalog);

  [[nodiscard]] Scenario read(const Measurement& row) const;
  /// Empty if only the scenario names it.
  [[nodiscard]] std::string model_of(const Measurement& row) const;

 private:
  const Catalog* catalog_;
  bool blank_;
  std::string deployment_;  ///< Its dotted path.
  ScenarioFile file_;
};

}  // namespace racksim::calibrate
