// Fits catalog entries to measurements. Each kind of row is fitted with the fits of the kinds before it in
// place, and an entry after its base.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/study/calibrate/validation.hpp"
#include "sim/study/experiment.hpp"

namespace racksim::calibrate {

struct KeyChange {
  std::string path;
  std::string before;
  std::string after;  ///< Empty if the rows do not determine it.
};

/// One kind of row, fitted to one entry.
struct EntryFit {
  Target target;
  MeasurementKind kind = MeasurementKind::gemm;
  std::size_t rows = 0;
  std::vector<std::string> devices;
  std::vector<std::string> sources;
  std::vector<KeyChange> keys;
  CrossValidation validation;
};

struct Calibration {
  std::vector<EntryFit> fits;
  std::vector<std::string> files;  ///< That were written.
  std::vector<std::string> warnings;
};

Calibration calibrate(const std::vector<Measurement>& rows, const Catalog& catalog,
                      const FitSettings& settings, const Progress& on_progress);

/// Writes `folder/KIND/NAME.yaml` for each fitted entry; none, if one would replace a file that has more in
/// it.
void write_entries(Calibration& calibration, const Catalog& catalog, const std::filesystem::path& folder,
                   bool whole);

std::string calibration_report(const Calibration& calibration);
std::string calibration_json(const Calibration& calibration);

}  // namespace racksim::calibrate
