// What the loss of an accelerator or a host does to the replicas that run on it.
#pragma once

#include "models/faults/fault_effect.hpp"

namespace racksim {

/// Called as each occurrence of `node_down` begins, before the node's links go down, for a node of any kind.
/// Occurrences of different faults may overlap on one node.
void lose_replicas_on(NodeId node, const FaultSpec& fault, const FaultParts& parts);
/// Called as each of those occurrences ends, after the links are back.
void restore_replicas_on(NodeId node, const FaultSpec& fault, const FaultParts& parts);

}  // namespace racksim
