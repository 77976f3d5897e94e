#include "models/device/kernels/measured_kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

namespace racksim {
namespace {

using Kind = MeasuredKernel::Kind;

/// What two operators share if one's time says something of the other's, and what they may differ in.
struct Likeness {
  std::array<double, 6> shape{};  ///< Zeros for the kinds that no table has.
  double size = 0;
};

Likeness likeness_of(const LlmOp& any) {
  const auto cache = [](Kind kind, const AttentionWork& work, double size) {
    return Likeness{{1 + static_cast<double>(kind), work.read.per_decode_pair.value,
                     work.read.per_token.value, static_cast<double>(work.read.reach)},
                    size};
  };
  if (const auto* op = std::get_if<op::Gemm>(&any)) {
    return {{1, op->matrix.outputs, op->matrix.inputs, op->copies, std::floor(op->format.bits),
             element_bytes(element_of(op->format.activations))},
            op->rows};
  }
  if (const auto* op = std::get_if<op::Experts>(&any)) {
    return {{2, op->up.outputs, op->up.inputs, op->held, std::floor(op->format.bits),
             element_bytes(element_of(op->format.activations))},
            op->tokens};
  }
  if (const auto* op = std::get_if<op::PrefillAttention>(&any))
    return cache(Kind::prefill_attention, *op->work, op->pairs);
  // A step's cost is a line in its context, so it takes the slope of the largest measurement.
  if (const auto* op = std::get_if<op::DecodeAttention>(&any))
    return cache(Kind::decode_attention, *op->work, HUGE_VAL);
  return {};
}

/// A measurement as `calls` of one operator, and the fixed costs that come with them.
class Lowered {
 public:
  Lowered(const MeasuredKernel& kernel, const DeviceSpec& device)
      : lowering_{kernel.shard, arithmetic_on(device, kernel.shard)} {
    if (kernel.kind == Kind::gemm) {
      op = op::Gemm{real(kernel.tokens), kernel.matrix, kernel.shard.weights};
      // Its time includes quantising the input.
      if (element_bytes(kernel.shard.weights.activations) < 2)
        beside = {op::Elementwise{1, Bytes{3 * real(kernel.tokens) * kernel.matrix.inputs}}};
    } else if (kernel.kind == Kind::experts) {
      op = lowering_.experts(kernel.tokens).front().ops.front();
    } else {
      const AttentionWork& work = lowering_.attention().front();
      beside = {op::Elementwise{2},
                work.read.latent ? op::Launches{.latent = 1} : op::Launches{.attention = 1}};
      calls = real(kernel.batch);
      op = lowering_.prefill_attention(work, {0, kernel.tokens});
      if (kernel.kind == Kind::prefill_attention) return;
      const std::int64_t window = kernel.shard.shape.window;
      calls *= real(window > 0 ? std::min(window, kernel.tokens) : kernel.tokens);
      op = op::DecodeAttention{&work};
    }
  }

  LlmOp op;
  double calls = 1;
  std::vector<LlmOp> beside;

 private:
  Lowering lowering_;  ///< `op` points into it.
};

class Tabulated final : public KernelModel {
 public:
  Tabulated(const DeviceSpec& device, const EngineSpec& engine, const MeasuredKernels& table)
      : formula_{make_roofline(device, engine)} {
    EngineSpec lossless;
    lossless.fixed.kernel_share = 0;
    peak_ = make_roofline(at_peak(device), lossless);
    for (const MeasuredKernel& kernel : table) {
      const Lowered lowered{kernel, device};
      const auto [shape, size] = likeness_of(lowered.op);
      Point& point = ratios_[shape][std::log(std::isinf(size) ? lowered.calls : size)];
      point.measured_s += kernel.seconds;
      point.formula_s += predicted_seconds(kernel, device, engine);
    }
  }

  [[nodiscard]] KernelTime time(const LlmOp& op) const override {
    const KernelTime formula = formula_->time(op);
    const auto [shape, size] = likeness_of(op);
    const auto measured = ratios_.find(shape);
    if (measured == ratios_.end()) return formula;
    const double ratio =
        std::max(ratio_at(measured->second, std::log(size)), peak_->time(op).total() / formula.total());
    return {formula.compute * ratio, formula.memory * ratio, formula.arithmetic};
  }

 private:
  /// Sums, since a size may have been measured several times.
  struct Point {
    double measured_s = 0;
    double formula_s = 0;

    [[nodiscard]] double ratio() const { return measured_s / formula_s; }
  };
  using Points = std::map<double, Point>;  ///< By the logarithm of the size.

  static double ratio_at(const Points& points, double place) {
    const auto above = points.lower_bound(place);
    if (above == points.begin()) return above->second.ratio();
    const auto below = std::prev(above);
    if (above == points.end()) return below->second.ratio();
    return std::lerp(below->second.ratio(), above->second.ratio(),
                     (place - below->first) / (above->first - below->first));
  }

  /// Kernels timed back to back can find their operands cached, which a whole step cannot.
  const DeviceSpec& at_peak(const DeviceSpec& device) {
    lossless_ = device;
    lossless_.architecture = {};
    return lossless_;
  }

  DeviceSpec lossless_;
  std::unique_ptr<KernelModel> formula_;
  std::unique_ptr<KernelModel> peak_;
  std::map<std::array<double, 6>, Points> ratios_;
};

}  // namespace

double predicted_seconds(const MeasuredKernel& kernel, const DeviceSpec& device, const EngineSpec& engine) {
  const Lowered lowered{kernel, device};
  return make_roofline(device, engine)->total({{lowered.calls, {lowered.op}}, {1, lowered.beside}}).total() +
         kernel.launch_s;
}

std::unique_ptr<KernelModel> make_kernel_model(const DeviceSpec& device, const EngineSpec& engine,
                                               const MeasuredKernels& table) {
  return table.empty() ? make_roofline(device, engine) : std::make_unique<Tabulated>(device, engine, table);
}

bool has_measured_shape(const DeviceSpec& device, const LlmShard& shard, const MeasuredKernels& table) {
  const Lowering lowering{shard, arithmetic_on(device, shard)};
  std::set<std::array<double, 6>> shapes;
  for (const OpList& list : {lowering.layers(1), lowering.output(1),
                             lowering.expert_layers() > 0 ? lowering.experts(1) : OpList{}}) {
    for (const OpGroup& group : list) {
      for (const LlmOp& op : group.ops) shapes.insert(likeness_of(op).shape);
    }
  }
  for (const AttentionWork& work : lowering.attention())
    shapes.insert(
        {likeness_of(op::PrefillAttention{&work}).shape, likeness_of(op::DecodeAttention{&work}).shape});
  return std::ranges::any_of(table, [&](const MeasuredKernel& kernel) {
    return shapes.contains(likeness_of(Lowered{kernel, device}.op).shape);
  });
}

}  // namespace racksim
