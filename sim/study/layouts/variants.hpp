// The replicas that a search chooses among: each shape, with and without overlap, at each length of draft.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/study/layouts/shapes.hpp"

namespace racksim::layouts {

/// The shapes to search, which are the same in every role. The platform must have a sample.
std::vector<Pool> wanted_shapes(const Platform& platform, LeftOut& left_out);

/// Those shapes with their overlap and draft; none for a role that `--pools` rules out.
std::vector<Pool> list_variants(const Platform& platform, Role role, const std::vector<Pool>& shapes);

/// Why the real engine cannot run a variant, unless the options ask for its parallelism all the same.
std::optional<std::string> why_left_out(const Space& space, const LlmSpec& llm);

}  // namespace racksim::layouts
