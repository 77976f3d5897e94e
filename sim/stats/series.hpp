// The distribution of one metric over a run, in bounded memory: every sample up to 200,000, and from then on
// a histogram good to 0.1%. docs/statistics.md has the definitions.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/stats/batched_histogram.hpp"
#include "sim/stats/exact_samples.hpp"
#include "sim/stats/ranking.hpp"
#include "sim/stats/sample.hpp"
#include "sim/stats/tail_floor.hpp"

namespace racksim {

struct Interval {
  double low = 0;
  double high = 0;
};

/// Add values of zero or more, roughly in the order of time. Use one form of `add` with causes, or the forms
/// without, for all of a series. Every statistic of an empty series is absent. Queries share a cache, so two
/// threads must not query one series at once.
class Series {
 public:
  /// Promises, before any sample, how many there are at most, and that `tail` is asked for no lower fraction.
  void expect(std::uint64_t most_samples, double tail_fraction);

  void add(double value, const CauseSeconds& causes);
  /// Asks for the causes only if the sample may be in the tail.
  void add(double value, std::invocable auto causes_of) {
    if (value < tail_floor_.value()) {
      add_sample(value, 1, true);
    } else {
      add(value, causes_of());
    }
  }
  void add(double value, std::uint64_t weight) {
    if (weight > 0) add_sample(value, weight, false);
  }
  /// Adds `first`, `first + step`, ..., `count` values in all, each `weight` times.
  void add_ramp(double first, double step, std::uint64_t count, std::uint64_t weight);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::optional<double> mean() const;
  [[nodiscard]] std::optional<double> max() const;
  /// `fraction` is from 0 to 1.
  [[nodiscard]] std::optional<double> quantile(double fraction) const;
  /// A 95% interval for the quantile of a steady process; absent if the run is too short to give one.
  /// `lifetimes` is the length of the run over the time for which a sample's cause stays in the system.
  [[nodiscard]] std::optional<Interval> interval(double fraction, double lifetimes = HUGE_VAL) const;
  /// The mean time by cause of the samples at or above the quantile; absent if they came without causes.
  [[nodiscard]] std::optional<CauseSeconds> tail(double fraction) const;

 private:
  void add_sample(double value, std::uint64_t weight, bool with_causes) {
    // Nearly all of a long series are neither its largest so far nor zero, and need no check.
    const bool is_usual = value > 0 && value <= max_ && with_causes == with_causes_;
    if (is_usual && histogram_) {
      count_ += weight;
      histogram_->add(Sample{value, weight});
    } else if (is_usual && count_ + weight <= ExactSamples::limit) {
      count_ += weight;
      exact_.add({value, weight});
    } else {
      add_any_sample(value, weight, with_causes);
    }
  }
  void add_any_sample(double value, std::uint64_t weight, bool with_causes);
  /// Accounts for samples that are about to be stored.
  void admit(double largest, std::uint64_t count, bool with_causes);
  void move_to_histogram();
  [[nodiscard]] const Ranking& ranking() const;
  [[nodiscard]] std::vector<BatchTally> tally_at(double fraction) const;
  /// From the quantiles of so many consecutive sections, taken as independent.
  [[nodiscard]] double section_margin(double fraction, std::size_t sections) const;
  [[nodiscard]] Interval widened_to_buckets(double low_fraction, double high_fraction) const;

  ExactSamples exact_;
  std::optional<BatchedHistogram> histogram_;
  std::uint64_t count_ = 0;
  double max_ = 0;
  bool with_causes_ = false;
  TailFloor tail_floor_;
  std::uint64_t most_samples_ = UINT64_MAX;
  double least_tail_fraction_ = 0;
  mutable Ranking ranking_;  ///< Stale when its count is not `count_`.
};

}  // namespace racksim
