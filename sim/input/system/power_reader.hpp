// A device's `power` and `thermal` maps.
#pragma once

#include "models/hardware/power_spec.hpp"
#include "sim/input/values/map_reader.hpp"

namespace racksim {

PowerSpec read_power(const Field& field);
/// What is not given is that of the measured H100, scaled to the device's power limit.
ThermalSpec read_thermal(const Field& field, const PowerSpec& draw);

const Section& power_section();
const Section& thermal_section();

}  // namespace racksim
