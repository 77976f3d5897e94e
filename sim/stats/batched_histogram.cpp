#include "sim/stats/batched_histogram.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

void BatchedHistogram::add(SampleRamp ramp) {
  while ((ramp.end - ramp.begin) * ramp.weight >= room_) {
    SampleRamp inside = ramp;
    inside.end = ramp.begin + (room_ - 1) / ramp.weight;
    whole_.add(inside);
    room_ -= (inside.end - inside.begin) * ramp.weight;
    add_across_batches({ramp.at(inside.end), ramp.weight});
    ramp.begin = inside.end + 1;
  }
  whole_.add(ramp);
  room_ -= (ramp.end - ramp.begin) * ramp.weight;
}

void BatchedHistogram::add_across_batches(Sample sample) {
  while (sample.weight > 0) {
    const std::uint64_t taken = std::min(sample.weight, room_);
    whole_.add(Sample{sample.value, taken});
    sample.weight -= taken;
    room_ -= taken;
    if (room_ == 0) close_batch();
  }
}

void BatchedHistogram::close_batch() {
  batch_ends_.push_back(whole_.ranking());
  if (batch_size_for(batch_ends_.back().count()) > batch_size_) {
    const std::size_t pairs = batch_ends_.size() / 2;
    for (std::size_t i = 0; i < pairs; ++i) batch_ends_[i] = std::move(batch_ends_[2 * i + 1]);
    batch_ends_.resize(pairs);
    batch_size_ *= 2;
  }
  room_ = batch_size_;
}

std::vector<BatchTally> BatchedHistogram::tally(double value, const Ranking& latest) const {
  std::vector<BatchTally> batches;
  BatchTally before;
  const auto end_batch_at = [&](const Ranking& end) {
    const BatchTally now{end.count(), end.count_below(LogHistogram::lower_edge(value)),
                         end.count_below(LogHistogram::upper_edge(value))};
    batches.push_back({now.size - before.size, now.below - before.below, now.at_most - before.at_most});
    before = now;
  };
  for (const Ranking& end : batch_ends_) end_batch_at(end);
  if (latest.count() > before.size) end_batch_at(latest);
  return batches;
}

}  // namespace racksim
