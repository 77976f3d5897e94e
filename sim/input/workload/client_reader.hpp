#pragma once

#include "models/serving/client_spec.hpp"
#include "sim/input/values/map_reader.hpp"

namespace racksim {

/// Reads a workload's `timeout`, `cancel_on_timeout`, `retry` and `hedge`.
ClientSpec read_client(MapReader& workload);

const Section& retry_section();
const Section& hedge_section();

}  // namespace racksim
