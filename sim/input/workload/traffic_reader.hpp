#pragma once

#include "models/traffic/traffic_spec.hpp"
#include "sim/input/values/context.hpp"
#include "sim/input/values/node_names.hpp"

namespace racksim {

TrafficSpec read_traffic(const Field& field, const Topology& topology, const NodeNames& names,
                         Context& context);

const Section& traffic_section();
const Section& training_section();

}  // namespace racksim
