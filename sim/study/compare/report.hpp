// Comparisons as terminal text and as JSON.
#pragma once

#include <string>
#include <vector>

#include "sim/output/json.hpp"
#include "sim/study/compare/compare.hpp"

namespace racksim::compare {

std::string comparison_report(const std::vector<Candidate>& candidates);
Json comparison_document(const std::vector<Candidate>& candidates);

std::string paired_report(const PairedStudy& study, const std::string& first_candidate);
/// Of the candidates whose verdict depends on the seed.
std::vector<std::string> paired_warnings(const PairedStudy& study);
Table differences_table(const PairedStudy& study);
/// Adds `replications`, each candidate's `slo_met_on`, and `differences` to each candidate but the first.
void add_differences(Json& comparison, const PairedStudy& study);

}  // namespace racksim::compare
