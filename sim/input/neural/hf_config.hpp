// Translates a Hugging Face config.json into the keys of an LLM's shape. An architecture or a kind of layer
// that the shape cannot describe is refused by name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/input/yaml/node.hpp"

namespace racksim {

struct HfConfig {
  Node shape;  ///< A map whose values keep their places in the file.
  std::vector<std::string> warnings;
};

/// A file that cannot be opened is reported at `named_at`.
HfConfig read_hf_config(const std::filesystem::path& file, const Origin& named_at);

}  // namespace racksim
