// From a machine's own account of its topology to a `system` block. What the file leaves out, such as the
// type of an xGMI link or the host's model, is taken from the preset that has the same device.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/input/catalog/catalog.hpp"

namespace racksim::importing {

struct ImportChoices {
  std::optional<std::string> device;
  std::optional<std::string> link;  ///< The type of the scale-up links.
};

struct ImportedSystem {
  Node system;
  std::string doubt;  ///< About the device; it is also among the warnings.
  std::vector<std::string> warnings;
};

/// The format is recognised from the content.
ImportedSystem import_system(const std::filesystem::path& file, const ImportChoices& choices,
                             const Catalog& catalog);

}  // namespace racksim::importing
