// One batch of an operator list: a copy from the host, the kernels, the lookups in another tier and a copy
// back, one after another, plus the engine's host time. The copies are standing demands on the host link.
// Left out: copying one batch while another runs.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "models/device/kernels/op_kernels.hpp"
#include "models/engine/execution/placed_data.hpp"
#include "models/engine/replica_spec.hpp"

namespace racksim {

struct PassBatch {
  PassShape shape;
  /// The requests whose data goes with the batch. Those with bytes of their own have crossed on their own.
  std::int64_t inputs = 0;
  std::int64_t outputs = 0;
};

class PassStepModel {
 public:
  /// Adds its channels. `spec` must have a `pass`, and outlive the model.
  PassStepModel(const ReplicaSpec& spec, const Site& site, Channels& channels);

  /// With the pass's FLOPs and bytes. Each shape is worked out once.
  [[nodiscard]] PassKernels kernels(PassShape shape) { return known(shape).kernels; }
  void add_ops(const PassBatch& batch, std::vector<TimedOp>& ops);

 private:
  struct Known {
    PassKernels kernels;
    Bytes looked_up;
    Bytes input;  ///< These two are of one request.
    Bytes output;
  };
  struct Copy {
    std::size_t channel = 0;
    PatternCost path;
  };

  const Known& known(PassShape shape);
  static void add_copy(const std::optional<Copy>& copy, Bytes bytes, std::vector<TimedOp>& ops);

  const PassSpec* spec_;
  const DeviceSpec* device_;
  PassOptions options_;
  std::optional<PlacedData> tables_;
  std::optional<Copy> inbound_;
  std::optional<Copy> outbound_;
  std::unordered_map<std::int64_t, Known> known_;
};

}  // namespace racksim
