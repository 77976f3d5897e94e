// The leaf-spine network that joins the copies of a system: one leaf for each copy, and every leaf to every
// spine.
#pragma once

#include "sim/input/system/system_reader.hpp"

namespace racksim {

/// `system` holds the nodes of its copies. One copy needs no network, but the keys are still checked.
void add_scale_out(const Field& field, const NodeNames& names_in_copy, const Catalog& catalog,
                   System& system);

const Section& scale_out_section();

}  // namespace racksim
