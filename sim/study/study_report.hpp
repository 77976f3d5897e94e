// Sweeps and comparisons as terminal text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "sim/output/json.hpp"
#include "sim/study/compare.hpp"
#include "sim/study/point_record.hpp"

namespace racksim {

/// A point's figures in the terminal's table.
std::vector<GridRow> sweep_rows(const RunResult& result);
/// `paths` are those of the grid; a case's name stands for its changes.
std::string sweep_report(const std::vector<std::string>& paths, const std::vector<PointRecord>& points);
std::string sweep_json(const std::vector<PointRecord>& points);

std::string comparison_report(const std::vector<Candidate>& candidates);
Json comparison_document(const std::vector<Candidate>& candidates);

}  // namespace racksim
