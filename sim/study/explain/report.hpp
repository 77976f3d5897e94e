// An explanation as a terminal shows it, in 100 columns.
#pragma once

#include "sim/study/explain/explain.hpp"

namespace racksim {

std::string explanation_report(const Scenario& scenario, const Explanation& found);

}  // namespace racksim
