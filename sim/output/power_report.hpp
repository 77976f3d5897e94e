// A run's power, heat and cost, for the terminal.
#pragma once

#include <string>

#include "sim/run/result.hpp"

namespace racksim {

/// Empty if the run has none of them.
std::string power_report(const RunResult& result);

}  // namespace racksim
