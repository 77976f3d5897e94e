// The changes that give links twice their bandwidth.
#pragma once

#include "sim/study/explain/suspects.hpp"

namespace racksim::explain {

/// Each group that is saturated at some time. If `fabric_matters`, also each tier that carried anything, as a
/// whole and by its busiest group: a transfer lasts as long as its bytes take, however idle the link is
/// between transfers.
std::vector<Suspect> link_upgrades(const Topology& topology, const Node& root,
                                   const std::vector<LinkSign>& links, bool fabric_matters);

}  // namespace racksim::explain
