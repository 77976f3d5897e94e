// The shape of one convolution. A 2-D one has a depth of 1.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "models/hardware/precision.hpp"

namespace racksim {

enum class ConvLayout : std::uint8_t { nchw, nhwc };
enum class ConvDirection : std::uint8_t { forward, data_gradient, weight_gradient };

inline constexpr std::array<std::string_view, 2> conv_layout_names{"nchw", "nhwc"};
inline constexpr std::array<std::string_view, 3> conv_direction_names{"forward", "data_gradient",
                                                                      "weight_gradient"};

constexpr std::string_view name_of(ConvLayout layout) {
  return conv_layout_names.at(static_cast<std::size_t>(layout));
}
constexpr std::string_view name_of(ConvDirection direction) {
  return conv_direction_names.at(static_cast<std::size_t>(direction));
}

/// The largest count or length in a shape, which keeps every output length within 64 bits.
inline constexpr std::int64_t largest_conv_size = 1'000'000'000;

/// Depth, height and width.
using Extent = std::array<std::int64_t, 3>;

double volume(const Extent& extent);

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
  bool transposed = false;     ///< Then the stride enlarges the input and the padding trims the output.
  Extent output_pad{0, 0, 0};  ///< What a transposed convolution adds to its output.

  [[nodiscard]] Extent output() const;
  /// Two for each multiplication of the direct method.
  [[nodiscard]] double flops() const;
  [[nodiscard]] double input_elements() const;
  [[nodiscard]] double weight_elements() const;
  [[nodiscard]] double output_elements() const;
  /// The ordinary convolution that does the same work: a transposed one is the data gradient of its mirror.
  [[nodiscard]] ConvShape plain() const;
  /// Why sizes that are each in range do not make a convolution.
  [[nodiscard]] std::optional<std::string> problem() const;

  friend auto operator<=>(const ConvShape&, const ConvShape&) = default;
};

/// A convolution that a model runs so many times in one pass.
struct ConvCalls {
  ConvShape shape;
  std::int64_t calls = 1;
};

}  // namespace racksim
