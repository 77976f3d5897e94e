// A convolution's time: the quickest of the kernels that the device's library has for its shape.
//
//   time = overhead + transposes + steps x step latency + smooth maximum of (compute, operands, memory)
//
// An implicit GEMM runs in waves of tiles, one on each compute unit; a small tile wastes less on padding and
// needs more operand bytes for each operation. Direct and Winograd kernels run on the vector units. A kernel
// written for the other layout pays for transposing each tensor. Only Winograd, with 16 multiplications for
// every 36, can pass the nominal peak. Left out: FFT, fused bias and activation, tensors that stay in a
// cache.
#pragma once

#include <optional>
#include <string_view>

#include "models/device/kernels/kernel.hpp"
#include "models/neural/conv.hpp"

namespace racksim {

enum class ConvAlgorithm : std::uint8_t { direct, implicit_gemm, winograd };

inline constexpr std::array<std::string_view, 3> conv_algorithm_names{"direct", "implicit_gemm", "winograd"};

constexpr std::string_view name_of(ConvAlgorithm algorithm) {
  return conv_algorithm_names.at(static_cast<std::size_t>(algorithm));
}

/// The parts sum to the time. The first three overlap, and share their time by how near each is to binding.
struct ConvEstimate {
  ConvAlgorithm algorithm = ConvAlgorithm::direct;
  double compute_s = 0;
  double operands_s = 0;  ///< Bringing tiles from the caches to the compute units.
  double memory_s = 0;
  double latency_s = 0;  ///< The steps that one tile takes in turn.
  double overhead_s = 0;
  double transposes_s = 0;

  [[nodiscard]] double total() const;
  /// The name of the largest part.
  [[nodiscard]] std::string_view bound() const;
  /// Adds the parts of so many calls.
  void add(const ConvEstimate& call, double calls);
};

/// Nothing if the library has no such kernel for the shape, which only happens with Winograd.
std::optional<ConvEstimate> estimate_conv(const DeviceSpec& device, const ConvShape& shape,
                                          ConvAlgorithm algorithm);

/// A tuned library takes the quickest algorithm. An untuned one runs depthwise filters directly and all
/// others as an implicit GEMM with the largest tile that the shape fills.
ConvEstimate estimate_conv(const DeviceSpec& device, const ConvShape& shape);

/// For FP32 it is that of TF32, where the library uses it.
FlopRate conv_peak(const DeviceSpec& device, Precision precision);

/// The library's choice, with its fixed cost.
KernelTime conv_time(const DeviceSpec& device, const ConvShape& shape);

}  // namespace racksim
