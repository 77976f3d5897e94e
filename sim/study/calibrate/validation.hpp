// A fit's error on rows that it has not seen. The rows are dealt into at most five folds, and each fold is
// predicted by a fit to the others. Rows that are alike would flatter it, so whole groups stay together.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "sim/study/calibrate/fit.hpp"

namespace racksim::calibrate {

/// Of |predicted / measured - 1|.
struct ErrorSpread {
  double median = 0;
  double p90 = 0;
  double bias = 0;  ///< The median with its sign.
};

struct ErrorLine {
  std::string name;
  std::size_t values = 0;
  ErrorSpread before;    ///< With the entry as it was.
  ErrorSpread fitted;    ///< With the fit to every row.
  ErrorSpread held_out;  ///< With the fit that lacked the row.
};

struct HeldOutValue {
  Origin origin;
  std::string_view metric;
  double fitted = 0;  ///< These are predicted / measured.
  double held_out = 0;
};

struct CrossValidation {
  std::string grouping;  ///< Empty if the rows were dealt one by one.
  std::size_t folds = 0;
  ErrorLine all;
  std::vector<ErrorLine> metrics;
  std::vector<ErrorLine> groups;
  /// Where the problem `measures_bands`: the errors by metric, and the band, with each grouping left out.
  std::map<std::string, std::vector<ErrorLine>> by_grouping;
  std::map<std::string, std::map<std::string, ErrorBand>>
      bands;        ///< First by engine, which is empty for all.
  KeyValues least;  ///< Of each key, over the fit and its folds.
  KeyValues most;
  std::vector<HeldOutValue> values;  ///< Of its serving runs.

  /// Such as `each model` or `every 5th row`.
  [[nodiscard]] std::string what_was_held_out() const;
};

/// Of predicted / measured, which must not be empty.
ErrorSpread spread_of(const std::vector<double>& ratios);

/// `written` holds the fit's values as they go into the catalog.
CrossValidation cross_validate(const Problem& problem, const Fit& fit, const KeyValues& written,
                               const Progress& on_progress);

}  // namespace racksim::calibrate
