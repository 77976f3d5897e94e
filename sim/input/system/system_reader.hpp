#pragma once

#include <optional>
#include <string>

#include "sim/input/values/context.hpp"
#include "sim/input/values/node_names.hpp"

namespace racksim {

struct System {
  std::string name;  ///< The preset, or `custom`.
  std::size_t copies = 1;
  Topology topology;
  NodeNames names;
  std::vector<std::size_t> copy_of;   ///< For each node of the copies.
  std::optional<LayoutError> misfit;  ///< Held back, so that a wrong key elsewhere is reported first.
};

System read_system(const Field& field, Context& context);

const Section& system_section();
const Family& node_family();

}  // namespace racksim
