#pragma once

#include "models/engine/replica_spec.hpp"
#include "sim/input/values/map_reader.hpp"

namespace racksim {

/// Also gives the model its drafting layer.
void read_speculation(const Field& field, LlmSpec& llm);

const Section& speculation_section();

}  // namespace racksim
