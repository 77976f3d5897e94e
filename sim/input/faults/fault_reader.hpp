#pragma once

#include "models/faults/fault_spec.hpp"
#include "sim/input/values/context.hpp"
#include "sim/input/values/node_names.hpp"

namespace racksim {

FaultSpec read_fault(const Field& field, const Topology& topology, const NodeNames& names, Context& context);

const Family& fault_family();

}  // namespace racksim
