// Fits catalog entries to measurements. Each kind of row is fitted with the fits of the kinds before it in
// place, and an entry after its base.
#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "sim/study/calibrate/validation.hpp"
#include "sim/study/experiment.hpp"

namespace racksim::calibrate {

struct KeyChange {
  Target target;
  std::string path;
  std::string before;
  std::string after;               ///< Empty if the rows do not determine it.
  std::vector<std::string> range;  ///< In a joint fit: its least and greatest value over the folds.
};

/// One kind of row, fitted to one entry; or the joint fit, to several.
struct EntryFit {
  Target target;  ///< The first.
  MeasurementKind kind = MeasurementKind::gemm;
  std::size_t rows = 0;
  std::vector<std::string> devices;
  std::vector<std::string> sources;
  std::vector<KeyChange> keys;
  CrossValidation validation;
  std::vector<Stack> stacks;  ///< Of its serving runs.

  [[nodiscard]] bool is_joint() const {
    return std::ranges::any_of(keys, [&](const KeyChange& key) { return key.target != target; });
  }
  [[nodiscard]] std::string title() const {
    return is_joint() ? "the joint fit" : target.kind + "/" + target.name;
  }
  /// With its entry, if there are several.
  [[nodiscard]] std::string name_of(const KeyChange& key) const {
    return is_joint() ? key.target.kind + "/" + key.target.name + ":" + key.path : key.path;
  }
};

struct Calibration {
  std::vector<EntryFit> fits;
  std::vector<std::string> files;  ///< That were written.
  std::vector<std::string> warnings;
};

Calibration calibrate(const std::vector<Measurement>& rows, const Catalog& catalog,
                      const FitSettings& settings, const Progress& on_progress);

/// The seconds that the catalog as it is gives for each of the rows, which are not serving runs.
std::vector<double> predict_times(const std::vector<const Measurement*>& rows, const Catalog& catalog,
                                  const FitSettings& settings);

/// Writes `folder/KIND/NAME.yaml` for each fitted entry; none, if one would replace a file that has more in
/// it.
void write_entries(Calibration& calibration, const Catalog& catalog, const std::filesystem::path& folder,
                   bool whole);

std::string calibration_report(const Calibration& calibration);
std::string calibration_json(const Calibration& calibration);

}  // namespace racksim::calibrate
