// Predicts measured rows with the catalog as it is, and compares.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/study/calibrate/calibrate.hpp"

namespace racksim::validate {

struct PredictedFigure {
  std::string_view column;
  std::optional<double> predicted;
  std::optional<double> measured;
  std::optional<ErrorRange> band;
};

struct PredictedRow {
  const Measurement* row = nullptr;
  std::string error;  ///< Why it has no figures.
  std::vector<PredictedFigure> figures;
  std::string stack;  ///< Its device, model and engine; of other rows, their kind.
  std::vector<std::string> unmodelled;
  std::string scenario;  ///< If asked for.
};

std::vector<PredictedRow> predict_rows(const std::vector<Measurement>& rows, const Catalog& catalog,
                                       const calibrate::FitSettings& settings, Experiment experiment,
                                       bool keep_scenarios);

std::string validation_report(const std::vector<PredictedRow>& rows);
std::string validation_json(const std::vector<PredictedRow>& rows, const std::vector<std::string>& warnings);

}  // namespace racksim::validate
