// For each kind of measurement: the entry that a row bears on, and the problem of one entry's rows.
// The rows and the settings must outlive a problem; the catalog need not.
#pragma once

#include <string>
#include <vector>

#include "sim/study/calibrate/problem.hpp"

namespace racksim::calibrate {

using Measurements = std::vector<const Measurement*>;
using TargetedRows = std::vector<TargetedRow>;

/// GEMM, attention and convolution rows.
TargetedRows target_kernels(const Measurements& rows, const Catalog& catalog);
Problem kernel_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings);

TargetedRows target_collectives(const Measurements& rows, const Catalog& catalog,
                                const FitSettings& settings);
Problem collective_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings);

TargetedRows target_all_reduces(const Measurements& rows, const Catalog& catalog,
                                const FitSettings& settings);
Problem all_reduce_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings);

TargetedRows target_exchanges(const Measurements& rows, const Catalog& catalog, const FitSettings& settings);
Problem exchange_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings);

/// Serving runs, and kernels that were timed inside engines.
TargetedRows target_serving(const Measurements& rows, const Catalog& catalog, const FitSettings& settings);
/// A run whose requests do not all complete is left out, with a warning.
Problem serving_problem(const TargetedRows& rows, const Catalog& catalog, const FitSettings& settings,
                        std::vector<std::string>& warnings);

}  // namespace racksim::calibrate
