#pragma once

#include "models/workload/request_source.hpp"
#include "sim/input/values/map_reader.hpp"

namespace racksim {

/// Reads a workload's `prefix` and `conversation`, once its arrivals are in `source`.
void read_sharing(MapReader& workload, SourceSpec& source);

const Section& prefix_section();
const Section& conversation_section();

}  // namespace racksim
