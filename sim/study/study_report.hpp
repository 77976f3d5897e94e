// Sweeps and comparisons as terminal text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "sim/output/json.hpp"
#include "sim/study/compare.hpp"
#include "sim/study/sweep.hpp"

namespace racksim {

std::string sweep_report(const Sweep& sweep, const std::vector<PointResult>& points);
std::string sweep_json(const std::vector<PointResult>& points);

std::string comparison_report(const std::vector<Candidate>& candidates);
Json comparison_document(const std::vector<Candidate>& candidates);
std::string comparison_json(const std::vector<Candidate>& candidates);

}  // namespace racksim
