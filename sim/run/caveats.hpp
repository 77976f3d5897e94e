// What a reader must know before trusting a run's figures.
#pragma once

#include <string>

#include "sim/run/result.hpp"

namespace racksim {

/// Why one run of the scenario cannot give confidence intervals; empty if it can.
std::string why_unsteady(const Scenario& scenario);

/// Adds the warnings that follow from a finished result.
void add_warnings(RunResult& result);

}  // namespace racksim
