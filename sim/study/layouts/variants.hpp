// The replicas that a search chooses among: each shape, with and without overlap, at each length of draft.
#pragma once

#include <vector>

#include "sim/study/layouts/shapes.hpp"

namespace racksim::layouts {

/// The tokens to draft; 0 is no speculation.
Set drafts_of(const Platform& platform);

/// Pools with their parallelism, overlap and draft. Each shape is there with no draft too, for a prefill
/// pool. The platform must have a sample.
std::vector<Pool> list_variants(const Platform& platform, LeftOut& left_out);

}  // namespace racksim::layouts
