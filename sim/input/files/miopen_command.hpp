// One MIOpenDriver convolution command: its type word and flags, with the driver's own defaults.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/neural/conv.hpp"
#include "sim/core/error.hpp"

namespace racksim {

struct CommandWord {
  std::string text;
  Origin origin;
};

struct MiopenCommand {
  std::vector<ConvShape> passes;     ///< One for each direction that the command names.
  std::vector<std::string> caveats;  ///< What was assumed or left out.
};

/// The first word is the type, such as `convfp16`.
MiopenCommand read_miopen_command(const std::vector<CommandWord>& words);

}  // namespace racksim
