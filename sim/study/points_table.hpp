// The `points` table: one row for each point of a sweep or candidate of a comparison.
#pragma once

#include <vector>

#include "sim/run/table.hpp"
#include "sim/study/sweep.hpp"

namespace racksim {

Table points_table(const std::vector<PointResult>& points);

/// The value that the point gives a path, as written; empty if it leaves that path alone.
std::string value_at(const SweepPoint& point, const std::string& path);

}  // namespace racksim
