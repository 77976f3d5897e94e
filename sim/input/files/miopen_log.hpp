// The convolutions in a log of MIOpenDriver command lines, as MIOPEN_ENABLE_LOGGING_CMD=1 writes them or as
// they were typed. Each command is one call for each of its directions; other lines are passed over.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "models/neural/conv.hpp"
#include "sim/core/error.hpp"

namespace racksim {

struct MiopenLog {
  std::vector<ConvCalls> layers;  ///< In order of first appearance, with repeats counted.
  std::uint64_t hash = 0;         ///< Of the layers, however the file spells them.
  std::vector<std::string> warnings;
};

/// A log with no convolution is an error.
MiopenLog read_miopen_log(const std::filesystem::path& file, const Origin& named_at);

}  // namespace racksim
