// The ways to divide a replica of an LLM among devices that are worth trying on one system.
#pragma once

#include <map>
#include <set>
#include <string>

#include "sim/study/layouts/platform.hpp"

namespace racksim::layouts {

/// What could not be laid out, and why.
using LeftOut = std::map<std::string, std::string>;

Set powers(std::int64_t base, std::int64_t most);

/// The model with the pool's parallelism.
LlmSpec divided(LlmSpec llm, const Pool& pool);

/// Pools with their parallelism alone, the scenario's own among them. The platform must have a sample.
std::set<Pool> list_shapes(const Platform& platform, LeftOut& left_out);

}  // namespace racksim::layouts
