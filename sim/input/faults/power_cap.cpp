// A power limit below the default one, on each of some accelerators or on whole racks.
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "models/device/power/power_manager.hpp"
#include "sim/input/faults/kinds.hpp"

namespace racksim {
namespace {

class DeviceCap final : public FaultEffect {
 public:
  DeviceCap(const FaultSpec& fault, PowerManager& power, double watts) : power_{&power}, watts_{watts} {
    for (const NodeId node : fault.nodes) power.single_out(node);
  }

  void begin(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) power_->set_cap(node, occurrence.id, watts_);
  }
  void end(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) power_->set_cap(node, occurrence.id, std::nullopt);
  }

 private:
  PowerManager* power_;
  double watts_;
};

class RackCap final : public FaultEffect {
 public:
  RackCap(std::set<std::uint32_t> racks, PowerManager& power, double watts)
      : racks_{std::move(racks)}, power_{&power}, watts_{watts} {}

  void begin(const Occurrence& occurrence) override {
    for (const std::uint32_t rack : racks_) power_->set_rack_cap(rack, occurrence.id, watts_);
  }
  void end(const Occurrence& occurrence) override {
    for (const std::uint32_t rack : racks_) power_->set_rack_cap(rack, occurrence.id, std::nullopt);
  }

 private:
  std::set<std::uint32_t> racks_;
  PowerManager* power_;
  double watts_;
};

const PowerSpec& power_of(const NodeSpec& node, const Field& cap) {
  const std::optional<PowerSpec>& power = node.device->power;
  if (!power) cap.fail(fmt::format("what {} draws is not known; give its model a 'power'", node.name));
  return *power;
}

void read_device_cap(FaultReader& reader, FaultSpec& fault) {
  const double watts = reader.map.number("power");
  const Field field = reader.map.field("power");
  fault.nodes = reader.nodes({NodeKind::accelerator});
  bool binds = false;
  for (const NodeId node : fault.nodes) {
    const NodeSpec& spec = reader.topology->nodes[node];
    const PowerSpec& power = power_of(spec, field);
    if (watts < lowest_cap_w(power)) {
      field.fail(fmt::format("{} draws {} W at its lowest clock, so it cannot hold this cap", spec.name,
                             std::ceil(lowest_cap_w(power))));
    }
    binds = binds || watts < power.limit_w;
  }
  if (!binds) {
    reader.context->warn(field.origin(),
                         "is for each accelerator and is not below their default limit, so it has no effect");
  }
  fault.make_effect = [watts](const FaultSpec& spec, const FaultParts& parts) {
    return std::make_unique<DeviceCap>(spec, *parts.power, watts);
  };
}

void read_rack_cap(FaultReader& reader, FaultSpec& fault) {
  reader.map.refuse("mtbf", "draws for each node by itself, so it cannot go with 'rack_power'");
  const double watts = reader.map.number("rack_power");
  const Field field = reader.map.field("rack_power");
  const std::vector<NodeSpec>& nodes = reader.topology->nodes;
  std::set<std::uint32_t> racks;
  const bool everywhere = !reader.map.has("node");
  if (!everywhere) {
    for (const NodeId node : reader.nodes({NodeKind::accelerator}))
      racks.insert(nodes[node].copy.value_or(0));
  }
  std::map<std::uint32_t, double> least_w;
  for (NodeId node = 0; node < nodes.size(); ++node) {
    const NodeSpec& spec = nodes[node];
    if (!spec.copy || !(everywhere || racks.contains(*spec.copy))) continue;
    racks.insert(*spec.copy);
    least_w[*spec.copy] +=
        spec.device ? lowest_cap_w(power_of(spec, field)) : spec.power.value_or(NodePower{}).idle_w;
    if (spec.device) fault.nodes.push_back(node);
  }
  if (fault.nodes.empty()) field.fail("slows accelerators, and this system has none");
  for (const auto& [rack, least] : least_w) {
    if (watts < least)
      field.fail(fmt::format("a rack draws {} W at its lowest clocks, so it cannot hold this cap",
                             std::ceil(least)));
  }
  fault.make_effect = [racks, watts](const FaultSpec&, const FaultParts& parts) {
    return std::make_unique<RackCap>(racks, *parts.power, watts);
  };
}

void read_power_cap(FaultReader& reader, FaultSpec& fault) {
  if (reader.map.has("power") == reader.map.has("rack_power"))
    reader.map.self().fail("needs exactly one of 'power', for each accelerator in 'node', or 'rack_power'");
  (reader.map.has("power") ? read_device_cap : read_rack_cap)(reader, fault);
}

}  // namespace

FaultKind power_cap_fault() {
  return {
      {"power_cap",
       "Lowers clocks to hold a [cap](power.md#caps): `power` on accelerators, or `rack_power` on racks.",
       {key::nested("node", no_default,
                    "The accelerators; `power` requires it. With `rack_power`, the racks that hold them are "
                    "capped, and by default every rack."),
        key::quantity("power", Dimension::power, positive, no_default, "What each accelerator may draw."),
        key::quantity("rack_power", Dimension::power, positive, no_default,
                      "What one copy of the system may draw, with its hosts, switches and links.")}},
      read_power_cap,
      FaultNature::condition};
}

}  // namespace racksim
