#include "sim/input/architecture_reader.hpp"

#include "sim/input/entry_keys.hpp"

namespace racksim {

using enum Dimension;

const Section& architecture_section() {
  static const Section section{
      "architecture",
      "A device's `architecture`: a name from `racksim catalog architectures`, or a map.",
      {base_key(), calibrated_on_key(),
       key::quantity("memory_efficiency", share, up_to_one, "80%",
                     "The share of the bandwidth that a long read reaches."),
       key::quantity("kernel_overhead", time, {0, true, 1}, "4 us", "The fixed cost of each kernel."),
       key::nested("gemm", "{}", "The constants of matrix products."),
       key::nested("attention", "{}", "The constants of attention.")}};
  return section;
}

const Section& gemm_section() {
  static const Section section{"gemm",
                               "An architecture's `gemm`.",
                               {key::quantity("efficiency", share, up_to_one, "65%",
                                              "The share of the peak that a large product reaches.")}};
  return section;
}

const Section& attention_section() {
  static const Section section{"attention",
                               "An architecture's `attention`.",
                               {key::quantity("efficiency", share, up_to_one, "50%",
                                              "The share of the peak that a long prompt reaches.")}};
  return section;
}

Architecture read_architecture(const Field& field, const Catalog& catalog) {
  Architecture architecture{inherited_name(field, catalog, "architectures")};
  MapReader map{field, architecture_section()};
  architecture.calibrated_on = read_calibrated_on(map);
  architecture.memory_efficiency = map.number("memory_efficiency");
  architecture.kernel_overhead_s = map.number("kernel_overhead");
  MapReader gemm{map.field("gemm"), gemm_section()};
  architecture.gemm.efficiency = gemm.number("efficiency");
  MapReader attention{map.field("attention"), attention_section()};
  architecture.attention.efficiency = attention.number("efficiency");
  return architecture;
}

}  // namespace racksim
