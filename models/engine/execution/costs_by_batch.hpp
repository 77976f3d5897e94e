// The costs of one step on the data ranks that only decode. They have a few batch sizes among them, so each
// size is asked for once.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>

#include "models/engine/execution/step_cost.hpp"

namespace racksim {

class CostsByBatch {
 public:
  void clear() { batches_.fill(-1); }

  const StepCost& of(std::int64_t batch, std::invocable auto work_out) {
    const std::size_t place = static_cast<std::size_t>(batch) % places;
    if (batches_[place] != batch) [[unlikely]] {
      costs_[place] = work_out();
      batches_[place] = batch;
    }
    return costs_[place];
  }

 private:
  static constexpr std::size_t places = 4;

  std::array<std::int64_t, places> batches_{};
  std::array<StepCost, places> costs_;
};

}  // namespace racksim
