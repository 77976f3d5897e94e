// The leaf-spine network that joins the copies of a system: one leaf for each copy, and every leaf to every
// spine.
#pragma once

#include "sim/input/catalog.hpp"
#include "sim/input/node_names.hpp"

namespace racksim {

/// `topology` holds `copies` equal runs of nodes. One copy needs no network, but the keys are still checked.
void add_scale_out(const Field& field, std::size_t copies, const Catalog& catalog, Topology& topology,
                   NodeNames& names);

const Section& scale_out_section();

}  // namespace racksim
