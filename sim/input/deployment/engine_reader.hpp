#pragma once

#include <string_view>
#include <vector>

#include "models/hardware/engine_spec.hpp"
#include "sim/input/catalog/catalog.hpp"

namespace racksim {

EngineSpec read_engine(const Field& field, const Catalog& catalog);

/// The keys that only an LLM's steps use, and in which `engine` differs from the entry that it is based on.
std::vector<std::string> changed_llm_keys(const EngineSpec& engine, const Catalog& catalog);

const Section& engine_section();

/// The keys that serving runs are fitted to. The others are settings, or come from other measurements.
std::vector<std::string_view> engine_fitted_keys();

}  // namespace racksim
