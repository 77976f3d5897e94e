#pragma once

#include <memory>

#include "models/hardware/topology.hpp"
#include "sim/input/catalog/catalog.hpp"

namespace racksim {

/// A bare name, a map over a `base`, or a map of its own.
std::shared_ptr<const CollectiveLibrary> read_library(const Field& field, const Catalog& catalog);

const Section& library_section();
const Section& library_protocol_section();
const Section& library_algorithm_section();

}  // namespace racksim
