#include "models/faults/replica_loss.hpp"

namespace racksim {

void lose_replicas_on(NodeId /*node*/, const FaultSpec& /*fault*/, const FaultParts& /*parts*/) {}

void restore_replicas_on(NodeId /*node*/, const FaultSpec& /*fault*/, const FaultParts& /*parts*/) {}

}  // namespace racksim
