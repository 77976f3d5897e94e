// Where a run in the flow model went that the packet mode would answer differently.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/fabric/sharing/queueing.hpp"

namespace racksim {

/// At most one sentence for each way, which names the link where it went furthest.
std::vector<std::string> flow_model_warnings(const SharedLinks& links,
                                             std::span<const Queueing::Totals> totals,
                                             std::span<const LinkCounters> counters);

}  // namespace racksim
