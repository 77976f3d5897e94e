// The kernels of one pass of an operator list, one after another. Unfused, each operator is a library kernel.
// A fusing engine applies maps and batch norms inside the kernel before them, which leaves only the reading
// of their further inputs; layer norms and pools reduce across elements, so they stay kernels. Left out:
// results that stay in a cache from one kernel to the next, and kernels that run side by side.
#pragma once

#include "models/device/kernels/kernel.hpp"
#include "models/neural/ops.hpp"

namespace racksim {

struct PassKernels {
  KernelTime time;
  double launches = 0;
  Flops flops;
  Bytes moved;  ///< To and from the device's own memory.
};

struct PassOptions {
  bool fuses = false;
  double local_lookups = 1;  ///< The share that the device's own memory answers.
};

/// The device must be able to multiply the model's precisions.
PassKernels pass_kernels(const DeviceSpec& device, const OpModel& model, PassShape pass,
                         const PassOptions& options);

}  // namespace racksim
