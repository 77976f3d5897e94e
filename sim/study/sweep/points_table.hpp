// The `points` table: one row for each point of a sweep or candidate of a comparison.
#pragma once

#include <vector>

#include "sim/run/tables/table.hpp"
#include "sim/study/sweep/point_record.hpp"

namespace racksim::sweep {

/// The numeric columns that a result fills.
std::vector<PointFigure> point_figures(const RunResult& result);

/// What `points` refers to must outlive the parts.
InParts<Table> points_table(const PointRecords& points);
/// Numbers them from zero.
Table points_table(const std::vector<PointResult>& points);

}  // namespace racksim::sweep
