// The options that narrow a search of layouts.
#pragma once

#include "sim/cli/command.hpp"
#include "sim/study/layouts/subject.hpp"

namespace racksim::cli {

/// A command's own options, and then those that `space_of` reads.
std::vector<Option> with_space_options(std::vector<Option> own);

layouts::Space space_of(const Arguments& arguments);
/// Those of `--system`.
std::vector<std::string> presets_of(const Arguments& arguments);

}  // namespace racksim::cli
