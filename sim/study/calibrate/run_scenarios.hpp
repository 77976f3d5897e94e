// The scenario that repeats a measured serving run: the user's own or a blank one, with what the row says.
#pragma once

#include <string>

#include "sim/input/launch/run_settings.hpp"
#include "sim/input/scenario_reader.hpp"
#include "sim/run/result.hpp"

namespace racksim::calibrate {

/// Threads may share it. The catalog must outlive it, and may change between reads.
class RunScenarios {
 public:
  /// `scenario` is a file with one deployment, or empty.
  RunScenarios(const std::string& scenario, const Catalog& catalog);

  [[nodiscard]] Scenario read(const Measurement& row) const;
  [[nodiscard]] RunSettings settings(const Measurement& row) const;
  /// As a file that `run` takes.
  [[nodiscard]] std::string text(const Measurement& row) const;

 private:
  const Catalog* catalog_;
  bool blank_;
  std::string deployment_;  ///< Its dotted path.
  ScenarioFile file_;
};

struct RunFigure {
  std::optional<double> value;  ///< In its column's unit.
  ErrorRange band;
};

/// These two take one of the `serving_metrics`.
RunFigure figure_of(const WorkloadSummary& summary, std::string_view column);
/// Its place in an `ErrorBand`.
std::size_t band_index(std::string_view column);

}  // namespace racksim::calibrate
