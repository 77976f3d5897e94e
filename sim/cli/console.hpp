// Results go to standard output; progress and warnings to standard error.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/cli/command.hpp"

namespace racksim::cli {

/// Throws an EnvironmentError if the text cannot be written.
void print(std::string_view text);

/// Does nothing under `--quiet`.
void print_warnings(const Arguments& arguments, const std::vector<std::string>& warnings,
                    std::string_view about = {});

/// Shown only on a terminal, once a job has taken long enough to need it; erased with the function's last
/// copy. Under `--progress` it is a line for each change instead, wherever it goes.
std::function<void(double)> progress_bar(const Arguments& arguments);

}  // namespace racksim::cli
