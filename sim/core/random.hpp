// Named random streams. Each purpose has its own, so a change to one part of a scenario leaves the draws of
// the others as they were. The samplers are ours because the standard library's differ between vendors.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "sim/core/units.hpp"

namespace racksim {

class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::string_view purpose);

  /// 64 random bits, by the SplitMix64 algorithm.
  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31U);
  }

  /// Strictly between 0 and 1.
  double uniform() { return (real(whole_uniform()) + 0.5) * 0x1p-52; }
  /// The same draw as a whole number, which is below `threshold(chance)` just when it is below the chance.
  std::uint64_t whole_uniform() { return bits() >> 12U; }
  static std::uint64_t threshold(double chance) {
    return static_cast<std::uint64_t>(std::max(0.0, std::ceil(chance * 0x1p52 - 0.5)));
  }

  /// One of 0 ... count - 1.
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * real(count)); }

  double exponential();        ///< Mean 1.
  double normal();             ///< Mean 0, standard deviation 1.
  double gamma(double shape);  ///< Scale 1.
  /// As so many calls of `normal`.
  void normals(std::span<double> values);

 private:
  std::uint64_t state_;
  std::optional<double> spare_normal_;
};

}  // namespace racksim
