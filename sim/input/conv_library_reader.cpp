#include "sim/input/conv_library_reader.hpp"

#include "sim/input/entry_keys.hpp"

namespace racksim {

const Section& conv_library_section() {
  static const Section section{
      "convolution",
      "A device's `convolution`: a name from `racksim catalog convolutions`, or a map.",
      {base_key(), calibrated_on_key(),
       key::quantity("efficiency", Dimension::share, up_to_one, "40%",
                     "The share of the peak that a large implicit GEMM reaches.")}};
  return section;
}

ConvLibrary read_conv_library(const Field& field, const Catalog& catalog) {
  ConvLibrary library{inherited_name(field, catalog, "convolutions")};
  MapReader map{field, conv_library_section()};
  library.calibrated_on = read_calibrated_on(map);
  library.efficiency = map.number("efficiency");
  return library;
}

}  // namespace racksim
