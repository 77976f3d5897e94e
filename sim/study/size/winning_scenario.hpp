// The winner as a scenario file of its own.
#pragma once

#include <filesystem>
#include <string>

#include "sim/study/size/evaluation.hpp"

namespace racksim::sizing {

/// The scenario as it was written, with the winner's layout, without `extends` or `sweep`, and with its files
/// named from `destination`. `folder` is where the original's own paths start.
std::string winning_scenario(const Question& question, const Evaluation& winner,
                             const std::filesystem::path& folder, const std::filesystem::path& destination);

}  // namespace racksim::sizing
