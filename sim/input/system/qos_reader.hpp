#pragma once

#include <vector>

#include "models/hardware/topology.hpp"
#include "sim/input/values/map_reader.hpp"

namespace racksim {

/// The class `default` comes first, whether or not `qos` restates it; the others follow as written.
std::vector<TrafficClass> read_classes(const Field& qos);

const Section& qos_section();

}  // namespace racksim
