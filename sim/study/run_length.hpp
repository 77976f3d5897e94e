// Runs that are as long as a verdict on their SLOs needs, whatever length the scenario gives.
#pragma once

#include "sim/run/result.hpp"

namespace racksim {

/// How many times the length of a search's runs those are that confirm its answer.
inline constexpr double confirming_length = 4;

/// How many fresh seeds confirm an answer that was found on so many.
std::size_t confirming_seeds(std::size_t replications);

/// Whether a longer run asks the same question.
bool can_lengthen(const Scenario& scenario);

/// Whether a verdict gives its queues time to grow.
bool shows_the_long_run(const Scenario& scenario);

/// Simulates `times` the scenario's own length or the length that its SLOs need, whichever is more, within a
/// budget. A scenario that cannot be lengthened, or is overloaded, runs as it is. If one that changes with
/// time holds and the state that it ends in does not, or its traces when looped, the result is that of the
/// miss.
RunResult simulate_for_verdict(Scenario scenario, double times = 1);

}  // namespace racksim
