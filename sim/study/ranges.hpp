// Runs scenarios across the ranges of the catalog figures that they use, always on the same requests: each
// figure alone at each end, joint draws of all, and corners. A figure that several scenarios use moves in all
// at once. The draws are independent, each as likely below its value as above and even on either side; so
// errors with a common cause show only in the corners, and the error of the models' form nowhere.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/input/scenario_reader.hpp"
#include "sim/run/simulation.hpp"
#include "sim/study/headline.hpp"
#include "sim/study/parallel.hpp"

namespace racksim {

/// What one scenario gave with one set of figures.
struct Finding {
  std::optional<RunResult> result;
  std::vector<Headline> headlines;
  std::string error;  ///< Why it does not fit, if it has no result.

  /// Null if it does not fit or has nothing of that name.
  [[nodiscard]] const Headline* find(const Headline& like) const;
};

struct Trial {
  std::string name;
  std::map<std::size_t, double> positions;  ///< As `Estimate::at` takes them, by the index of the estimate.
  std::vector<std::shared_ptr<const Finding>> findings;  ///< One for each scenario.
};

struct RangedScenario {
  std::string name;
  const ScenarioFile* file = nullptr;
  SweepPoint point;
  const RunResult* result = nullptr;  ///< With the catalog's own values.
};

struct RangeOptions {
  std::size_t draws = 40;
  std::size_t jobs = 0;
  bool audit = false;
  bool shortcuts = true;
  Progress on_progress;
};

/// A corner has each figure at the end, if any, that gave the highest score alone; no score rules an end out.
struct CornerAim {
  std::string name;
  std::function<std::optional<double>(const Trial&)> score;
};

struct RangeStudy {
  std::vector<std::string> scenarios;
  std::vector<Estimate> estimates;
  Trial given;
  std::vector<std::array<Trial, 2>> ends;  ///< The low and the high end of each estimate.
  std::vector<Trial> draws;
  std::vector<Trial> corners;

  /// The given values, the ends and the draws, which a band spans; then, if asked for, the corners.
  [[nodiscard]] std::vector<const Trial*> trials(bool with_corners) const;
  /// Whether either end of the estimate alone changes a headline.
  [[nodiscard]] bool matters(std::size_t estimate) const;
};

inline constexpr std::array<std::string_view, 2> end_names{"low", "high"};

/// `aims` is asked once the ends have run. The study is the same on any number of threads.
RangeStudy run_ranges(const std::vector<RangedScenario>& scenarios, const Catalog& catalog,
                      const RangeOptions& options,
                      const std::function<std::vector<CornerAim>(const RangeStudy&)>& aims);

}  // namespace racksim
