// A sweep as terminal text and as JSON, a point at a time. What `points` refers to must outlive the parts.
#pragma once

#include <string>
#include <vector>

#include "sim/study/sweep/point_record.hpp"

namespace racksim::sweep {

/// A point's figures in the terminal's table.
std::vector<GridRow> sweep_rows(const RunResult& result);

/// `paths` are those of the grid; a case's name stands for its changes.
InParts<std::string> sweep_report(const std::vector<std::string>& paths, const PointRecords& points);
InParts<std::string> sweep_json(const PointRecords& points);

/// Each warning once, after the first point that gave it; of very many, only the first ones.
std::vector<std::string> sweep_warnings(const PointRecords& points);

}  // namespace racksim::sweep
