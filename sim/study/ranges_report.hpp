// A study across ranges as a terminal shows it.
#pragma once

#include <string>

#include "sim/study/ranges.hpp"

namespace racksim {

/// Of one scenario, with the corners of `best_and_worst`.
std::string bands_report(const RangeStudy& study);

/// Of several candidates.
std::string survival_report(const RangeStudy& study);

}  // namespace racksim
