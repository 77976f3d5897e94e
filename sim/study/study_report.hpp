// Comparisons as terminal text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "sim/output/json.hpp"
#include "sim/study/compare.hpp"

namespace racksim {

/// `met`, `MISSED` or `none`.
std::string verdict_cell(const WorkloadSummary& workload);

std::string comparison_report(const std::vector<Candidate>& candidates);
Json comparison_document(const std::vector<Candidate>& candidates);

}  // namespace racksim
