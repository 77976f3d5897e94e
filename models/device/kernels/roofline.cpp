#include <algorithm>

#include "models/device/kernels/attention.hpp"
#include "models/device/kernels/gemm.hpp"
#include "models/device/kernels/kernel_model.hpp"

namespace racksim {
namespace {

class Roofline final : public KernelModel {
 public:
  Roofline(const DeviceSpec& device, const EngineSpec& engine)
      : device_{&device}, speeds_{engine.speeds}, launch_s_{engine.launch_overhead_s} {}

  [[nodiscard]] KernelTime time(const LlmOp& op) const override {
    return std::visit([this](const auto& each) { return time_of(each); }, op);
  }

 private:
  /// The seconds of each unit of an `AttentionWork`.
  struct AttentionTimes {
    const AttentionWork* of = nullptr;
    double pair = 0;
    double decode_pair = 0;
    double expansion = 0;
    double token_read = 0;
  };

  [[nodiscard]] KernelTime time_of(const op::Launches& op) const { return {op.kernels * launch_s_, 0}; }

  [[nodiscard]] KernelTime time_of(const op::Elementwise& op) const {
    return small_kernels(op.kernels) + KernelTime{0, read_seconds(*device_, op.moved)};
  }

  [[nodiscard]] KernelTime time_of(const op::Gemm& op) const {
    const GemmShape shape{op.rows, op.matrix.outputs, op.matrix.inputs, op.precision};
    return gemm_time(*device_, shape) * (1 / speeds_.gemm) + small_kernels(op.small_kernels);
  }

  [[nodiscard]] KernelTime time_of(const op::GroupedGemm& op) const {
    const GemmShape shape{op.rows_each, op.matrix.outputs, op.matrix.inputs, op.precision, op.experts};
    const double slower_s = gemm_flops(shape) / gemm_rate(*device_, op.precision) * (1 / speeds_.experts - 1);
    return gemm_time(*device_, shape) + KernelTime{slower_s, 0};
  }

  // Latent attention either expands the cached tokens again or works on the latents, whichever is quicker.
  [[nodiscard]] KernelTime time_of(const op::PrefillAttention& op) const {
    const AttentionTimes& each = times_of(*op.work);
    return overlap(std::min(op.pairs * each.pair + op.cached * each.expansion, op.pairs * each.decode_pair),
                   (op.cached + op.own) * each.token_read) *
           (1 / speeds_.prompt_attention) * op.work->layer_share;
  }

  [[nodiscard]] KernelTime time_of(const op::DecodeAttention& op) const {
    const AttentionTimes& each = times_of(*op.work);
    return overlap(op.queries * each.decode_pair, each.token_read) *
           (op.work->layer_share / speeds_.decode_attention);
  }

  /// Engines merge about half of such kernels into their neighbours.
  [[nodiscard]] KernelTime small_kernels(double count) const { return fixed_cost(*device_) * (count / 2); }

  /// Remembered, since every prompt chunk asks.
  const AttentionTimes& times_of(const AttentionWork& work) const {
    if (const auto found = std::ranges::find(known_, &work, &AttentionTimes::of); found != known_.end())
      return *found;
    const FlopRate rate = attention_rate(*device_, work.arithmetic.attention, work.head_dim);
    return known_.emplace_back(AttentionTimes{&work, work.per_pair / rate, work.per_decode_pair / rate,
                                              work.to_expand / gemm_rate(*device_, work.arithmetic.unrouted),
                                              decode_read_seconds(*device_, work.per_token)});
  }

  const DeviceSpec* device_;
  KernelSpeeds speeds_;
  double launch_s_;
  mutable std::vector<AttentionTimes> known_;
};

}  // namespace

std::unique_ptr<KernelModel> make_roofline(const DeviceSpec& device, const EngineSpec& engine) {
  return std::make_unique<Roofline>(device, engine);
}

// Attention multiplies activations, which narrow weights leave 16 bits wide. A device with no such rate has
// only that of the weights.
Arithmetic arithmetic_on(const DeviceSpec& device, const LlmShard& shard) {
  const Precision half = device.peak.contains(Precision::fp16) ? Precision::fp16 : Precision::bf16;
  const Precision wide =
      element_bytes(shard.weights) <= 2 && device.arithmetic_for(half) ? half : shard.weights;
  const Precision stored = shard.unrouted_weights();
  return {stored == shard.weights ? shard.weights : wide, wide,
          element_bytes(device.arithmetic_for(stored).value_or(stored)) < 2};
}

}  // namespace racksim
