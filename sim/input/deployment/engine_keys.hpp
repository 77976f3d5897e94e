#pragma once

#include "sim/input/deployment/bound_key.hpp"

namespace racksim {

/// Every key of an engine, tied to the fields of `engine`.
BoundKeys engine_keys(EngineSpec& engine);

}  // namespace racksim
