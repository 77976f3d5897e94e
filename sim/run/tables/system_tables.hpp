// The `nodes` and `wiring` tables: the system as a graph, so that a result can be drawn without its catalog.
#pragma once

#include "sim/run/measuring/usage.hpp"
#include "sim/run/tables/table.hpp"

namespace racksim {

Table nodes_table(const Topology& topology);

/// With each link's utilisation between the two readings.
Table wiring_table(const Topology& topology, const Fabric& fabric, const UsageReading& first,
                   const UsageReading& last);

}  // namespace racksim
