// An explanation in plain words.
#pragma once

#include "sim/study/explain/explain.hpp"

namespace racksim::explain {

/// A few short paragraphs, not yet wrapped.
std::vector<std::string> verdict_of(const Scenario& scenario, const Explanation& found);

/// Whether the tail loses enough time to other requests' steps to say what made them long.
bool waits_for_steps(const Explanation& found);

}  // namespace racksim::explain
