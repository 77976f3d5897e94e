#include "models/device/kernels/conv.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

constexpr std::array tile_sides{32.0, 64.0, 128.0, 256.0};
constexpr double largest_tile = 256 * 128;  // accumulators that fit a unit's registers
constexpr double untuned_tile_side = 128;
constexpr std::array depth_splits{1.0, 4.0, 16.0, 64.0, 256.0, 1024.0};
constexpr double step_bytes = 64;  // along the depth, for each row and column of a tile
constexpr double load_bytes = 16;  // of one vector load
constexpr double accumulator_bytes = 4;
constexpr double vector_operations_per_clock = 256;  // 64 lanes, each with a two-element dot product
constexpr double direct_output_cost = 6;             // addressing and storing, in multiplications
constexpr double winograd_tile_side = 32;            // 2x2 patches, and filters
constexpr double winograd_output_cost = 256;         // the transforms of a patch, in multiplications

double pieces(double whole, double piece) { return std::ceil(whole / piece); }
double round_up(double value, double step) { return pieces(value, step) * step; }

/// `copies` products, each of `rows` x `depth` by `depth` x `columns`.
struct Product {
  double copies = 1;
  double rows = 1;
  double columns = 1;
  double depth = 1;
};

struct Tiling {
  double rows = 1;
  double columns = 1;
  double splits = 1;  ///< Of the depth among tiles, whose partial sums a second kernel adds.
};

class Quickest {
 public:
  void offer(const std::optional<ConvEstimate>& other) {
    if (other && (!best_ || other->total() < best_->total())) best_ = other;
  }
  [[nodiscard]] ConvEstimate take() const {
    if (!best_) report_bug("a library has a kernel for every convolution");
    return *best_;
  }

 private:
  std::optional<ConvEstimate> best_;
};

std::optional<FlopRate> tf32_peak(const DeviceSpec& device, Precision precision) {
  const auto fp16 = device.peak.find(Precision::fp16);
  if (precision != Precision::fp32 || device.convolution.tf32_share == 0 || fp16 == device.peak.end())
    return std::nullopt;
  return fp16->second * device.convolution.tf32_share;
}

/// The kernels for one convolution on one device.
class Kernels {
 public:
  Kernels(const DeviceSpec& device, const ConvShape& shape)
      : device_{&device},
        library_{&device.convolution},
        shape_{shape.plain()},
        element_{element_bytes(shape.precision)},
        operand_{element_bytes(device.arithmetic_for(shape.precision).value_or(shape.precision))},
        peak_{peak_for(device, shape.precision).value},
        pixels_{real(shape_.batch) * volume(shape_.output())},
        channels_{real(shape_.channels / shape_.groups)},
        filters_{real(shape_.filters / shape_.groups)},
        taps_{volume(shape_.filter)},
        memory_s_{read_seconds(device, moved())} {}

  [[nodiscard]] bool is_depthwise() const { return shape_.groups > 1 && channels_ == 1; }

  [[nodiscard]] ConvEstimate direct() const {
    const double efficiency = shape_.layout == ConvLayout::nchw ? library_->direct_nchw_efficiency
                                                                : library_->direct_nhwc_efficiency;
    const double operations = 2 * shape_.output_elements() * (channels_ * taps_ + direct_output_cost);
    return overlapped(ConvAlgorithm::direct, operations / (vector_peak() * clocked(efficiency)), 0,
                      memory_s_);
  }

  [[nodiscard]] ConvEstimate implicit_gemm() const {
    // The layouts that a library lacks are those of its matrix-unit kernels; wide types have NCHW ones
    // everywhere.
    Quickest quickest;
    offer_gemms(quickest, library_->nchw_kernels || element_ > 2);
    if (const std::optional<FlopRate> peak = tf32_peak(*device_, shape_.precision)) {
      Kernels in_tf32 = *this;
      in_tf32.peak_ = peak->value;
      in_tf32.offer_gemms(quickest, library_->nchw_kernels);
    }
    return quickest.take();
  }

  /// F(2x2, 3x3). A larger filter is cut into 3x3 pieces, and a stride of 2 into its even and odd taps.
  [[nodiscard]] std::optional<ConvEstimate> winograd() const {
    if (!has_winograd()) return std::nullopt;
    const bool is_forward = shape_.direction == ConvDirection::forward;
    const Extent written = is_forward ? shape_.output() : shape_.input;
    double patches = real(shape_.batch);
    double multiplications = round_up(is_forward ? channels_ : filters_, 2);
    for (const std::size_t axis : {1U, 2U}) {
      const double stride = real(shape_.stride[axis]);
      patches *= pieces(real(written[axis]), 2);
      multiplications *= 4 * stride * pieces(pieces(real(shape_.filter[axis]), stride), 3);
    }
    const double tiles = real(shape_.groups) * pieces(patches, winograd_tile_side) *
                         pieces(is_forward ? filters_ : channels_, winograd_tile_side);
    const double operations = round_up(tiles, device_->units) * 2 * winograd_tile_side * winograd_tile_side *
                              (multiplications + winograd_output_cost);
    const double compute_s = operations / (vector_peak() * clocked(library_->winograd_efficiency));
    return in_layout(ConvLayout::nchw, overlapped(ConvAlgorithm::winograd, compute_s, 0, memory_s_));
  }

 private:
  void offer_gemms(Quickest& quickest, bool has_nchw) const {
    if (library_->nhwc_kernels) quickest.offer(in_layout(ConvLayout::nhwc, tiled(product(true), 1, true)));
    if (has_nchw)
      quickest.offer(in_layout(ConvLayout::nchw, tiled(product(false), library_->nchw_share, false)));
    if (taps_ == 1 && volume(shape_.stride) == 1 && shape_.pad == Extent{0, 0, 0})
      quickest.offer(tiled(product(false), library_->pointwise_share, false));
  }

  /// A stride beyond the filter skips input, though the data gradient writes all of it.
  [[nodiscard]] Bytes moved() const {
    double input = shape_.input_elements();
    if (shape_.direction != ConvDirection::data_gradient) input *= phases() / volume(shape_.stride);
    return Bytes{(input + shape_.weight_elements() + shape_.output_elements()) * element_};
  }

  /// The input positions within one stride that some tap meets.
  [[nodiscard]] double phases() const {
    Extent met{};
    for (std::size_t axis = 0; axis < met.size(); ++axis)
      met[axis] = std::min(shape_.filter[axis], shape_.stride[axis]);
    return volume(met);
  }

  [[nodiscard]] double clocked(double efficiency) const {
    return std::min(1.0, efficiency * device_->clock_factor);
  }

  [[nodiscard]] double vector_peak() const {
    const auto fp32 = device_->peak.find(Precision::fp32);
    const double packed = device_->units * device_->clock_hz * vector_operations_per_clock;
    return std::min(peak_, fp32 == device_->peak.end() ? packed : std::max(packed, fp32->second.value));
  }

  [[nodiscard]] bool has_winograd() const {
    const bool has_type = shape_.precision == Precision::fp32 ||
                          (shape_.precision == Precision::fp16 && library_->fp16_winograd);
    const bool is_flat = shape_.input[0] == 1 && shape_.filter[0] == 1 && shape_.pad[0] == 0;
    const std::int64_t longest_stride = shape_.direction == ConvDirection::forward ? 2 : 1;
    return has_type && is_flat && taps_ > 1 && volume(shape_.dilation) == 1 &&
           shape_.direction != ConvDirection::weight_gradient &&
           std::ranges::max(shape_.stride) <= longest_stride;
  }

  /// A kernel that loads along the channels pads them.
  [[nodiscard]] Product product(bool loads_channels) const {
    const auto loaded = [&](double channels) {
      if (!loads_channels) return channels;
      return std::max(round_up(channels * operand_, load_bytes), library_->least_channel_bytes) / operand_;
    };
    const double groups = real(shape_.groups);
    if (shape_.direction == ConvDirection::forward)
      return {groups, pixels_, filters_, loaded(channels_) * taps_};
    // Each phase of the stride meets its own taps, so no zeros are multiplied.
    if (shape_.direction == ConvDirection::data_gradient)
      return {groups * phases(), pixels_, channels_, loaded(filters_) * taps_ / phases()};
    return {groups, loaded(channels_) * taps_, filters_, pixels_};
  }

  /// The weight gradient is a small result of a very deep sum, so its kernels can always split the depth.
  [[nodiscard]] ConvEstimate tiled(const Product& product, double operand_share, bool can_split) const {
    const bool splits_depth =
        (can_split && library_->tuned) || shape_.direction == ConvDirection::weight_gradient;
    Quickest quickest;
    for (const double rows : tile_sides) {
      for (const double columns : tile_sides) {
        if (!has_tile(product, rows, columns)) continue;
        for (const double splits : depth_splits) {
          if (splits > 1 && (!splits_depth || product.depth * operand_ < splits * step_bytes)) break;
          quickest.offer(with_tiling(product, {rows, columns, splits}, operand_share));
        }
      }
    }
    return quickest.take();
  }

  [[nodiscard]] bool has_tile(const Product& product, double rows, double columns) const {
    if (library_->tuned) return rows * columns <= largest_tile;
    const auto filled = [](double length) {
      return std::clamp(std::exp2(std::floor(std::log2(length))), tile_sides.front(), untuned_tile_side);
    };
    return rows == filled(product.rows) && columns == filled(product.columns);
  }

  [[nodiscard]] ConvEstimate with_tiling(const Product& product, const Tiling& tile,
                                         double operand_share) const {
    const double steps = pieces(product.depth * operand_ / tile.splits, step_bytes);
    const double depth = steps * step_bytes / operand_;
    const double waves = pieces(product.copies * tile.splits * pieces(product.rows, tile.rows) *
                                    pieces(product.columns, tile.columns),
                                device_->units);
    const double area = tile.rows * tile.columns;
    const double compute_s =
        waves * device_->units * 2 * area * depth / (peak_ * clocked(library_->efficiency));
    const double operands_s =
        waves * ((tile.rows + tile.columns) * depth + area) * element_ /
        (library_->operand_bytes_per_clock * operand_share * device_->clock_hz * device_->clock_factor);
    const bool is_split = tile.splits > 1;
    const Bytes partial_sums{tile.splits * product.copies * product.rows * product.columns *
                             accumulator_bytes};
    ConvEstimate estimate = overlapped(ConvAlgorithm::implicit_gemm, compute_s, operands_s,
                                       memory_s_ + (is_split ? read_seconds(*device_, partial_sums) : 0));
    estimate.latency_s = steps * library_->step_latency_s;
    if (is_split) estimate.overhead_s += library_->transpose_overhead_s;
    return estimate;
  }

  [[nodiscard]] ConvEstimate overlapped(ConvAlgorithm algorithm, double compute_s, double operands_s,
                                        double memory_s) const {
    const KernelTime on_chip = overlap(compute_s, operands_s);
    const KernelTime whole = overlap(on_chip.total(), memory_s);
    const double computing = whole.compute * on_chip.compute / on_chip.total();
    return {algorithm, computing, whole.compute - computing, whole.memory, 0, library_->overhead_s};
  }

  /// A tensor with one channel or one position is the same in both layouts.
  [[nodiscard]] ConvEstimate in_layout(ConvLayout kernel_layout, ConvEstimate estimate) const {
    if (kernel_layout == shape_.layout) return estimate;
    const auto transpose = [&](double elements, double channels, double positions) {
      if (channels == 1 || positions == 1) return 0.0;
      return library_->transpose_overhead_s +
             read_seconds(*device_, Bytes{2 * elements * element_}) / library_->transpose_efficiency;
    };
    estimate.transposes_s =
        transpose(shape_.input_elements(), real(shape_.channels), volume(shape_.input)) +
        transpose(shape_.weight_elements(), channels_, taps_) +
        transpose(shape_.output_elements(), real(shape_.filters), volume(shape_.output()));
    return estimate;
  }

  const DeviceSpec* device_;
  const ConvLibrary* library_;
  ConvShape shape_;
  double element_;  ///< Bytes as stored.
  double operand_;  ///< Bytes as multiplied, which set a tile's depth.
  double peak_;
  double pixels_;    ///< Of the output, over the batch.
  double channels_;  ///< In each group, as are the filters.
  double filters_;
  double taps_;
  double memory_s_;
};

}  // namespace

double ConvEstimate::total() const {
  return compute_s + operands_s + memory_s + latency_s + overhead_s + transposes_s;
}

std::string_view ConvEstimate::bound() const {
  using Part = std::pair<double, std::string_view>;
  return std::ranges::max({Part{compute_s, "compute"}, Part{operands_s, "operands"}, Part{memory_s, "memory"},
                           Part{latency_s, "latency"}, Part{overhead_s, "overhead"},
                           Part{transposes_s, "transposes"}})
      .second;
}

void ConvEstimate::add(const ConvEstimate& call, double calls) {
  compute_s += call.compute_s * calls;
  operands_s += call.operands_s * calls;
  memory_s += call.memory_s * calls;
  latency_s += call.latency_s * calls;
  overhead_s += call.overhead_s * calls;
  transposes_s += call.transposes_s * calls;
}

std::optional<ConvEstimate> estimate_conv(const DeviceSpec& device, const ConvShape& shape,
                                          ConvAlgorithm algorithm) {
  const Kernels kernels{device, shape};
  if (algorithm == ConvAlgorithm::winograd) return kernels.winograd();
  return algorithm == ConvAlgorithm::direct ? kernels.direct() : kernels.implicit_gemm();
}

ConvEstimate estimate_conv(const DeviceSpec& device, const ConvShape& shape) {
  const Kernels kernels{device, shape};
  if (!device.convolution.tuned) return kernels.is_depthwise() ? kernels.direct() : kernels.implicit_gemm();
  Quickest quickest;
  quickest.offer(kernels.implicit_gemm());
  quickest.offer(kernels.direct());
  quickest.offer(kernels.winograd());
  return quickest.take();
}

FlopRate conv_peak(const DeviceSpec& device, Precision precision) {
  return std::max(peak_for(device, precision), tf32_peak(device, precision).value_or(FlopRate{}));
}

KernelTime conv_time(const DeviceSpec& device, const ConvShape& shape) {
  const ConvEstimate estimate = estimate_conv(device, shape);
  const double memory_s = estimate.memory_s + estimate.transposes_s;
  return {estimate.total() - memory_s, memory_s};
}

}  // namespace racksim
