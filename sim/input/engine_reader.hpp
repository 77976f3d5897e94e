#pragma once

#include <string_view>
#include <vector>

#include "models/hardware/engine_spec.hpp"
#include "sim/input/catalog.hpp"

namespace racksim {

EngineSpec read_engine(const Field& field, const Catalog& catalog);

const Section& engine_section();

/// The keys that serving runs are fitted to. The others are settings, or come from other measurements.
std::vector<std::string_view> engine_fitted_keys();

}  // namespace racksim
