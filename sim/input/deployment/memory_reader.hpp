#pragma once

#include <optional>

#include "models/serving/deployment_spec.hpp"
#include "sim/input/values/map_reader.hpp"

namespace racksim {

/// Reads a deployment's `memory`, and for an LLM notes in `spec` what share of its weights leaves the
/// devices.
std::optional<PlacedSpec> read_placed_data(const Field& field, std::size_t devices_each,
                                           DeploymentSpec& spec);

const Section& memory_section();
const Section& weights_section();
const Section& embeddings_section();

}  // namespace racksim
