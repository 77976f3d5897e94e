// Reads routers against the keys that each declares in its own file.
#pragma once

#include "models/serving/routing/router.hpp"
#include "sim/input/admission_reader.hpp"
#include "sim/input/map_reader.hpp"

namespace racksim {

const RouterKind* read_routing(const Field& field);

const Family& routing_family();

}  // namespace racksim
