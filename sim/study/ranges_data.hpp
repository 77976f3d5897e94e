// A study across ranges as JSON and as tables. docs/ranges.md has the fields.
#pragma once

#include <string>
#include <vector>

#include "sim/output/json.hpp"
#include "sim/study/compare.hpp"
#include "sim/study/ranges.hpp"

namespace racksim {

/// The run's or the comparison's own document, with `ranges` added.
std::string run_json(const RunResult& result, const RangeStudy& study);
Json comparison_document(const std::vector<Candidate>& candidates, const RangeStudy& study);

/// `bands` and `range_runs`.
std::vector<Table> range_tables(const RangeStudy& study);

}  // namespace racksim
