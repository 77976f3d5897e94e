// A study across ranges as terminal text, as JSON and as tables. docs/ranges.md has the fields.
#pragma once

#include <string>

#include "sim/output/json.hpp"
#include "sim/study/ranges/ranges.hpp"

namespace racksim::ranges {

/// Of one scenario, with the corners of `best_and_worst`.
std::string bands_report(const RangeStudy& study);

/// Of several candidates.
std::string survival_report(const RangeStudy& study);

/// The run's or the comparison's own document, with `ranges` added.
std::string run_json(const RunResult& result, const RangeStudy& study);
Json comparison_document(const std::vector<compare::Candidate>& candidates, const RangeStudy& study);

/// `bands` and `range_runs`.
std::vector<Table> range_tables(const RangeStudy& study);

}  // namespace racksim::ranges
