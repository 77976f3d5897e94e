// A scenario at a multiple of its load that still asks the same question: no peak, step or fault may move
// into the warm-up or past the end.
#pragma once

#include <string>
#include <vector>

#include "sim/input/scenario.hpp"

namespace racksim::capacity {

bool is_open_loop(const SourceSpec& source);
/// Whether its arrivals follow a clock of their own, and so have no long-run rate.
bool follows_a_timetable(const SourceSpec& source);

Scenario at_load(Scenario scenario, double factor);

/// What `at_load` cannot keep in step.
std::vector<std::string> scaling_warnings(const Scenario& scenario);

}  // namespace racksim::capacity
