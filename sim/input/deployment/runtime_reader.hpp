#pragma once

#include <vector>

#include "models/hardware/runtime.hpp"
#include "sim/input/catalog/catalog.hpp"

namespace racksim {

Runtime read_runtime(const Field& field, const Catalog& catalog);

const Section& runtime_section();
std::vector<Parameter> runtime_fitted_keys();

}  // namespace racksim
