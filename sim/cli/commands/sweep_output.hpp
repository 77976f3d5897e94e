// What `sweep` and `merge` give for a finished sweep.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "sim/cli/command.hpp"
#include "sim/study/sweep/journal.hpp"

namespace racksim::cli {

/// For a journal that need not last: beside the result, where there must be room, or else the temporary
/// folder.
std::filesystem::path scratch_folder(const std::optional<std::string>& output);

/// Writes the result file, if there is one, and then prints the sweep.
ExitStatus output_sweep(const Arguments& arguments, const sweep::Journal& sweep,
                        const std::optional<std::string>& output);

}  // namespace racksim::cli
