// What one fit works on: some keys of catalog entries, the rows that bear on them, and a way to predict
// those rows from values of the keys.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/parameter.hpp"
#include "sim/input/catalog/catalog.hpp"
#include "sim/input/catalog/error_table.hpp"
#include "sim/input/files/measurements.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim::calibrate {

inline std::string_view kind_name(MeasurementKind kind) {
  return measurement_kind_names.at(static_cast<std::size_t>(kind));
}

/// The place in the catalog that a row bears on.
struct Target {
  std::string kind;
  std::string name;
  std::string prefix;  ///< Of the keys' paths: `architecture.` in a device that has its own.

  friend bool operator==(const Target&, const Target&) = default;
};

struct TargetedRow {
  const Measurement* measurement = nullptr;
  Target target;
  std::string device;
  std::optional<Stack> stack;  ///< Of a serving run.
};

struct FitKey {
  std::string path;  ///< Without the target's prefix.
  Dimension dimension = Dimension::number;
  Bounds bounds;
  double present = 0;
  double start = 0;
  Target target;
  std::vector<std::size_t> rows;  ///< Those that it can bear on, in order; empty for all.

  /// As a scenario would write it: with every digit, or with three that keep within the bounds.
  [[nodiscard]] std::string exact_text(double value) const;
  [[nodiscard]] std::string rounded_text(double value) const;
};

struct Observation {
  std::string_view metric;
  double seconds = 0;  ///< Of a rate, its inverse.
  double weight = 1;
  bool is_rate = false;
};

struct FitRow {
  TargetedRow row;
  std::vector<Observation> observations;
  std::vector<std::string> groups;  ///< One for each of the problem's groupings.
};

using KeyValues = std::vector<double>;  ///< One for each key, in base units.

struct Problem {
  std::vector<FitKey> keys;
  std::vector<std::string> held;  ///< Would have been keys.
  std::vector<FitRow> rows;
  std::vector<std::string_view> groupings;  ///< What may be left out together, the sternest test first.
  bool simulated = false;                   ///< Predictions are then slow and not smooth.
  bool measures_bands = false;              ///< Every grouping is left out in turn, as `novelty_names`.
  int starts = 1;                           ///< More where there are local minima.
  /// Seconds for each observation of the chosen rows, in order; not a number where a run failed.
  std::function<std::vector<double>(const KeyValues&, const std::vector<std::size_t>& rows)> predict;
  /// If set, the same from shorter simulations, which serve to measure slopes.
  decltype(predict) predict_roughly;
};

struct FitSettings {
  bool fresh = false;
  std::size_t jobs = 0;
  std::string scenario;           ///< A file that says what the rows do not; or empty.
  std::vector<std::string> held;  ///< The paths of keys that keep their values.
};

/// Adds the key, unless it is no constant to fit: not a quantity, a whole number, absent, published or held.
/// `body` is the map that its reader has read.
void add_key(Problem& problem, const std::string& path, const Parameter& declared, const Node& body,
             const CatalogEntry& entry, const Target& target, const FitSettings& settings);

/// `body` with the keys at these values.
Node with_values(Node body, const std::vector<FitKey>& keys, const KeyValues& values);

/// A row's one time, from its `time_us`.
Observation timed(const Measurement& row);
/// The place of a row's word among the choices.
std::size_t choice_in(const Measurement& row, std::string_view column,
                      const std::vector<std::string_view>& choices);

}  // namespace racksim::calibrate
