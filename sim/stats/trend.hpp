// Whether a quantity has settled, from its means over consecutive equal blocks of time.
#pragma once

#include <array>

namespace racksim {

class Trend {
 public:
  static constexpr std::size_t blocks = 8;

  void add(std::size_t block, double sample) {
    sums_.at(block) += sample;
    ++counts_.at(block);
  }

  /// The figures below are of the blocks that have samples, and zero without any.
  [[nodiscard]] double mean() const;
  [[nodiscard]] double lowest() const;
  /// The standard deviation of the blocks' means.
  [[nodiscard]] double spread() const;
  /// How far a straight line through them rises; zero unless that stands well clear of their scatter.
  [[nodiscard]] double drift() const;

 private:
  std::array<double, blocks> sums_{};
  std::array<double, blocks> counts_{};
};

}  // namespace racksim
