#pragma once

#include "models/hardware/conv_library.hpp"
#include "sim/input/catalog/catalog.hpp"

namespace racksim {

ConvLibrary read_conv_library(const Field& field, const Catalog& catalog);

const Section& conv_library_section();

}  // namespace racksim
