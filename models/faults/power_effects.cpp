// Less cooling, or a power limit below the default one, on some accelerators or on whole racks.
#include "models/device/power/power_manager.hpp"
#include "models/faults/effects.hpp"

namespace racksim {
namespace {

/// Holds a setting of the power manager on each accelerator of an occurrence.
MakeFaultEffect hold_on_devices(auto set, double value) {
  return [set, value](const FaultSpec& fault, const FaultParts& parts) {
    for (const NodeId node : fault.nodes) parts.power->single_out(node);
    const auto set_to = [&](std::optional<double> setting) {
      return [set, setting, power = parts.power](const Occurrence& by) {
        for (const NodeId node : by.nodes) (power->*set)(node, by.id, setting);
      };
    };
    return effect_of(set_to(value), set_to(std::nullopt));
  };
}

}  // namespace

MakeFaultEffect cooling_loss_effect(double factor) {
  return hold_on_devices(&PowerManager::set_cooling, factor);
}

MakeFaultEffect device_cap_effect(double watts) { return hold_on_devices(&PowerManager::set_cap, watts); }

MakeFaultEffect rack_cap_effect(const std::set<std::uint32_t>& racks, double watts) {
  return [racks, watts](const FaultSpec&, const FaultParts& parts) {
    const auto set_to = [&](std::optional<double> cap) {
      return [racks, cap, power = parts.power](const Occurrence& by) {
        for (const std::uint32_t rack : racks) power->set_rack_cap(rack, by.id, cap);
      };
    };
    return effect_of(set_to(watts), set_to(std::nullopt));
  };
}

}  // namespace racksim
