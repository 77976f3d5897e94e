#include "models/device/kernels/op_kernels.hpp"

#include "models/device/kernels/attention.hpp"
#include "models/device/kernels/conv.hpp"
#include "models/device/kernels/gemm.hpp"

namespace racksim {
namespace {

/// A kernel that only streams has no pipeline of tiles to fill, so it starts sooner than a matrix product. On
/// an H100, copies of 1 to 16 MiB take 1.7 us beyond their bytes, and a product 3.2 us; others keep that
/// ratio.
KernelTime streaming(const DeviceSpec& device, KernelTime time) {
  constexpr double share_of_fixed_cost = 1.7 / 3.2;
  time.compute -= fixed_cost(device).compute * (1 - share_of_fixed_cost);
  return time;
}

/// Times one run of each kind of operator.
struct OpTimer {
  const DeviceSpec* device;
  PassShape pass;
  Precision precision;
  OpWork work;
  bool fuses;
  double local_lookups;

  [[nodiscard]] double batch() const { return static_cast<double>(pass.batch); }
  [[nodiscard]] PassKernels one(KernelTime time) const { return {time, 1, work.flops, work.moved()}; }

  PassKernels operator()(const GemmOp& op) const {
    return one(gemm_time(*device,
                         {.m = op.m.at(pass.tokens) * batch(), .n = op.n, .k = op.k, .weights = precision}));
  }

  PassKernels operator()(const AttentionOp& op) const {
    const double length = op.length.at(pass.tokens);
    return one(attention_time(*device, {.batch = batch(),
                                        .heads = op.heads,
                                        .kv_heads = op.kv_heads,
                                        .head_dim = op.head_dim,
                                        .q_len = length,
                                        .kv_len = length,
                                        .causal = op.causal,
                                        .precision = activations()}));
  }

  PassKernels operator()(ConvShape shape) const {
    shape.batch *= pass.batch;
    if (element_bytes(device->arithmetic_for(precision).value_or(precision)) >= 2)
      shape.precision = activations();
    KernelTime time = conv_time(*device, shape);
    // Narrow arithmetic still reads and writes wide activations.
    const double unread = 1 - element_bytes(shape.precision) / element_bytes(activations());
    time.memory += read_seconds(*device, (work.input + work.output) * unread);
    return one(time);
  }

  PassKernels operator()(const ElementwiseOp& op) const {
    const bool is_batch_norm = op.function == ElementFunction::batch_norm;
    if (fuses && (is_batch_norm || op.function == ElementFunction::map)) {
      const Bytes further = work.input * (1 - 1 / op.inputs);
      return {.time = {0, read_seconds(*device, further)}, .moved = further};
    }
    PassKernels kernels = one(streaming(*device, elementwise_time(*device, work.moved())));
    if (is_batch_norm) {
      // PyTorch's own batch norm first copies the means and inverts the deviations, each in a kernel
      // (batch_norm_cuda_out in aten/src/ATen/native/cuda/Normalization.cu).
      constexpr double preparations = 2;
      kernels.time += streaming(*device, elementwise_time(*device, work.weights)) * preparations;
      kernels.launches += preparations;
    }
    return kernels;
  }

  PassKernels operator()(const EmbeddingOp& op) const {
    const double lookups = op.lookups.at(pass.tokens) * batch() * local_lookups;
    KernelTime time =
        streaming(*device, embedding_time(*device, lookups, Bytes{op.width * element_bytes(precision)}));
    time.memory += read_seconds(*device, work.output);
    return {.time = time, .launches = 1, .moved = work.weights * local_lookups + work.output};
  }

  /// Beside narrow weights, they are in whichever 16 bits the device has.
  [[nodiscard]] Precision activations() const {
    const Precision usual = activation_precision(precision);
    return usual != precision && !device->peak.contains(usual) ? Precision::fp16 : usual;
  }
};

}  // namespace

PassKernels pass_kernels(const DeviceSpec& device, const OpModel& model, PassShape pass,
                         const PassOptions& options) {
  PassKernels sum;
  for (const Op& op : model.ops) {
    const bool follows_a_kernel = sum.launches > 0;
    const PassKernels each = std::visit(OpTimer{&device, pass, model.precision_of(op), model.work(op, pass),
                                                options.fuses && follows_a_kernel, options.local_lookups},
                                        op.kind);
    sum.time += each.time * op.repeat;
    sum.launches += each.launches * op.repeat;
    sum.flops += each.flops * op.repeat;
    sum.moved += each.moved * op.repeat;
  }
  return sum;
}

}  // namespace racksim
