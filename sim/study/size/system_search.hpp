// The cheapest layout on one system. The best so far has always met the SLOs on every seed, so that a lucky
// run rules nothing out.
#pragma once

#include "sim/study/size/evaluator.hpp"

namespace racksim::sizing {

/// Leaves in the evaluator the best layout, the misses just below it, and larger ones that show what more
/// hardware buys.
void search_system(const Platform& platform, const Designs& designs, Evaluator& evaluator,
                   const Progress& on_progress);

}  // namespace racksim::sizing
