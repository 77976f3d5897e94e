// The variants that `size` simulates, chosen by their step costs.
#pragma once

#include <vector>

#include "sim/study/layouts/ratings.hpp"
#include "sim/study/size/question.hpp"

namespace racksim::sizing {

/// Of each shape, the best variant and the likest to the scenario's, since step costs may be wrong. A pool
/// takes only the best few shapes, no two of them equally wide. They have no batching limits.
std::vector<Pool> shortlist(const Platform& platform, Role role, const std::vector<Pool>& shapes,
                            const layouts::Load& load, const layouts::Set& budgets,
                            const Experiment& experiment, layouts::LeftOut& left_out);

}  // namespace racksim::sizing
