// Sizes and rates as distinct types, so that a bandwidth cannot be passed for a size. Values are in base
// units: bytes, operations and seconds. An amount over its rate is a time in seconds.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>

namespace racksim {

inline constexpr double bits_per_byte = 8;

constexpr double real(std::integral auto count) { return static_cast<double>(count); }

/// As `llround` for a value of zero or more, which is a call where this is a few instructions.
constexpr std::int64_t nearest_whole(double value) {
  constexpr double most = 1e18;
  const auto whole = static_cast<std::int64_t>(value < most ? value : most);
  return whole + (value - real(whole) >= 0.5 ? 1 : 0);
}

template <class Tag>
struct Quantity {
  double value = 0;

  constexpr Quantity() = default;
  constexpr explicit Quantity(double base_units) : value{base_units} {}

  friend constexpr Quantity operator+(Quantity a, Quantity b) { return Quantity{a.value + b.value}; }
  friend constexpr Quantity operator-(Quantity a, Quantity b) { return Quantity{a.value - b.value}; }
  friend constexpr Quantity operator*(Quantity a, double factor) { return Quantity{a.value * factor}; }
  friend constexpr Quantity operator/(Quantity a, double divisor) { return Quantity{a.value / divisor}; }
  friend constexpr double operator/(Quantity a, Quantity b) { return a.value / b.value; }
  constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
  friend constexpr auto operator<=>(Quantity, Quantity) = default;
};

using Bytes = Quantity<struct BytesTag>;
using Bandwidth = Quantity<struct BandwidthTag>;  ///< Always one direction.
using Flops = Quantity<struct FlopsTag>;
using FlopRate = Quantity<struct FlopRateTag>;

constexpr double operator/(Bytes amount, Bandwidth rate) { return amount.value / rate.value; }
constexpr double operator/(Flops amount, FlopRate rate) { return amount.value / rate.value; }

}  // namespace racksim
