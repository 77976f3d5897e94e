#pragma once

#include "models/faults/traffic_spec.hpp"
#include "sim/input/context.hpp"
#include "sim/input/node_names.hpp"

namespace racksim {

TrafficSpec read_traffic(const Field& field, const Topology& topology, const NodeNames& names,
                         Context& context);

const Section& traffic_section();
const Section& training_section();

}  // namespace racksim
