// A measured serving run's settings and launch flags as ordinary scenario keys.
#pragma once

#include <string>
#include <vector>

#include "sim/input/files/measurements.hpp"
#include "sim/input/sweep_reader.hpp"
#include "sim/input/values/context.hpp"

namespace racksim {

struct RunSettings {
  std::vector<Change> changes;
  std::vector<std::string> unmodelled;  ///< The flags and columns that no key stands for.
};

/// `deployment` is a dotted path. With `complete`, no scenario stands behind the row, so it must say enough.
RunSettings run_settings(const Measurement& row, const std::string& deployment, bool complete,
                         const Catalog& catalog);

}  // namespace racksim
