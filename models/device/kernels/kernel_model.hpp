// The third stage of a step: the time of one operator on a healthy device.
#pragma once

#include <memory>

#include "models/device/kernels/kernel.hpp"
#include "models/hardware/engine_spec.hpp"
#include "models/neural/lowering.hpp"

namespace racksim {

class KernelModel {
 public:
  virtual ~KernelModel() = default;
  /// It depends on the operator alone, and never beats the device's peak.
  [[nodiscard]] virtual KernelTime time(const LlmOp& op) const = 0;

  /// One after another.
  [[nodiscard]] KernelTime total(const OpList& list) const {
    KernelTime sum;
    for (const OpGroup& group : list) {
      KernelTime layer;
      for (const LlmOp& op : group.ops) layer += time(op);
      sum += layer * group.layers;
    }
    return sum;
  }
};

/// From the data sheet, the architecture's constants and the engine's speeds. `device` must outlive it.
std::unique_ptr<KernelModel> make_roofline(const DeviceSpec& device, const EngineSpec& engine);

Arithmetic arithmetic_on(const DeviceSpec& device, const LlmShard& shard);

}  // namespace racksim
