#pragma once

#include "models/hardware/architecture.hpp"
#include "sim/input/catalog/catalog.hpp"

namespace racksim {

Architecture read_architecture(const Field& field, const Catalog& catalog);

const Section& architecture_section();
const Section& gemm_section();
const Section& attention_section();

}  // namespace racksim
