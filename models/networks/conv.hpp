// The shape of one convolution. A 2-D one has a depth of 1.
#pragma once

#include <array>
#include <cstdint>

#include "models/hardware/precision.hpp"

namespace racksim {

enum class ConvLayout : std::uint8_t { nchw, nhwc };
enum class ConvDirection : std::uint8_t { forward, data_gradient, weight_gradient };

/// Depth, height and width.
using Extent = std::array<std::int64_t, 3>;

struct ConvShape {
  std::int64_t batch = 1;
  std::int64_t channels = 1;
  std::int64_t filters = 1;
  Extent input{1, 1, 1};
  Extent filter{1, 1, 1};
  Extent stride{1, 1, 1};
  Extent pad{0, 0, 0};
  Extent dilation{1, 1, 1};
  std::int64_t groups = 1;
  Precision precision = Precision::fp16;
  ConvLayout layout = ConvLayout::nchw;
  ConvDirection direction = ConvDirection::forward;

  [[nodiscard]] Extent output() const;
  /// Two for each multiplication of the direct method.
  [[nodiscard]] double flops() const;
  [[nodiscard]] double input_elements() const;
  [[nodiscard]] double weight_elements() const;
  [[nodiscard]] double output_elements() const;

  friend bool operator==(const ConvShape&, const ConvShape&) = default;
};

/// A convolution that a model runs so many times in one pass.
struct ConvCalls {
  ConvShape shape;
  std::int64_t calls = 1;
};

}  // namespace racksim
