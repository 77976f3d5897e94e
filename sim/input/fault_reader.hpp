#pragma once

#include "models/faults/fault_spec.hpp"
#include "sim/input/context.hpp"
#include "sim/input/node_names.hpp"

namespace racksim {

FaultSpec read_fault(const Field& field, const Topology& topology, const NodeNames& names, Context& context);

const Family& fault_family();

}  // namespace racksim
