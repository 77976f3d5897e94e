// The precision of a checkpoint's weights, as its Hugging Face config.json gives it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/hardware/precision.hpp"
#include "sim/input/yaml/node.hpp"

namespace racksim {

/// From `quantization_config` or else the data type, in the language model's map or else the file's `root`.
/// A format that it does not know gives nothing, and a warning.
std::optional<Precision> hf_precision(const Node& text, const Node& root, std::vector<std::string>& warnings);

}  // namespace racksim
