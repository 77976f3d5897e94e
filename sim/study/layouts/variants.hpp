// The replicas that a search chooses among: each shape, with and without overlap, at each length of draft.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/study/layouts/shapes.hpp"

namespace racksim::layouts {

/// Pools with their parallelism, overlap and draft; none for a role that `--pools` rules out. The platform
/// must have a sample.
std::vector<Pool> list_variants(const Platform& platform, Role role, LeftOut& left_out);

/// Why the real engine cannot run a variant, unless the options ask for its parallelism all the same.
std::optional<std::string> why_left_out(const Space& space, const LlmSpec& llm);

}  // namespace racksim::layouts
