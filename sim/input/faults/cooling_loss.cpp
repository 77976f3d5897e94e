// A blocked cold plate or a failed fan: the cooler's resistance rises, and the device throttles once it is
// hot.
#include <fmt/core.h>

#include "models/device/power/power_manager.hpp"
#include "sim/input/faults/kinds.hpp"

namespace racksim {
namespace {

class CoolingLoss final : public FaultEffect {
 public:
  CoolingLoss(const FaultSpec& fault, PowerManager& power, double factor) : power_{&power}, factor_{factor} {
    for (const NodeId node : fault.nodes) power.single_out(node);
  }

  void begin(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) power_->set_cooling(node, occurrence.id, factor_);
  }
  void end(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) power_->set_cooling(node, occurrence.id, std::nullopt);
  }

 private:
  PowerManager* power_;
  double factor_;
};

void read_cooling_loss(FaultReader& reader, FaultSpec& fault) {
  const double factor = reader.map.number("factor");
  fault.nodes = reader.nodes({NodeKind::accelerator});
  for (const NodeId node : fault.nodes) {
    const NodeSpec& spec = reader.topology->nodes[node];
    if (!spec.device->power)
      reader.map.field("node").fail(fmt::format("{} makes no heat; give its model a 'power'", spec.name));
  }
  fault.make_effect = [factor](const FaultSpec& spec, const FaultParts& parts) {
    return std::make_unique<CoolingLoss>(spec, *parts.power, factor);
  };
}

}  // namespace

FaultKind cooling_loss_fault() {
  return {{"cooling_loss",
           "Accelerators lose cooling, heat up, and [throttle](power.md#heat) to hold their limits.",
           {fault_node_key(), key::quantity("factor", Dimension::share, {1e-6, true, 1}, required,
                                            "The share of the cooling that is left.")}},
          read_cooling_loss,
          FaultNature::condition};
}

}  // namespace racksim
