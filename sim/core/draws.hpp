// The draws of one distribution from a stream that nothing else uses. They are made in batches, where their
// logarithms and roots overlap in the processor, and are those that one call at a time would give.
#pragma once

#include <array>
#include <cstddef>

#include "sim/core/distribution.hpp"
#include "sim/core/error.hpp"

namespace racksim {

class Draws {
 public:
  /// `distribution` must outlive this.
  Draws(const Distribution& distribution, RandomStream stream)
      : distribution_{&distribution}, stream_{stream} {}

  double next() {
    if (used_ == batch_.size()) [[unlikely]] {
      distribution_->draw_many(stream_, batch_);
      used_ = 0;
    }
    return batch_[used_++];
  }

  /// For a user that draws from it in another way, and so never calls `next`.
  RandomStream& stream() {
    ensure(used_ == batch_.size(), "a stream has not run ahead of its user");
    return stream_;
  }

 private:
  static constexpr std::size_t batch_size = 64;

  const Distribution* distribution_;
  RandomStream stream_;
  std::size_t used_ = batch_size;
  std::array<double, batch_size> batch_{};
};

}  // namespace racksim
