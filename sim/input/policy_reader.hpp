// Reads routers and admission policies against the keys that each declares in its own file.
#pragma once

#include <vector>

#include "models/serving/admission/policy.hpp"
#include "models/serving/routing/router.hpp"
#include "sim/input/map_reader.hpp"

namespace racksim {

const RouterKind* read_routing(const Field& field);
std::vector<AdmissionSpec> read_admission(const Field& field);

const Family& routing_family();
const Family& admission_family();

}  // namespace racksim
