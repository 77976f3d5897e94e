// What a new transfer or message would wait, beside everything that is on its links now.
#pragma once

#include "models/fabric/sharing/link_load.hpp"
#include "models/fabric/sharing/queueing.hpp"

namespace racksim {

Duration newcomer_wait(const SharedLinks& links, const Queueing& queueing, const LinkLoad& load,
                       const Route& route, ClassId traffic_class, Bytes bytes);

}  // namespace racksim
