// Convolutions side by side on several devices, and what another layout or precision would change.
#pragma once

#include "sim/cli/probe/conv_question.hpp"

namespace racksim::cli {

/// The time and the bound are those of the first device, over all calls.
ProbeAnswer compare_convolutions(const ConvQuestion& question);

}  // namespace racksim::cli
