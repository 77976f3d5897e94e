// Counts of values in buckets whose width is at most 1/1024 of their value. A bucket is named by the
// exponent and first ten mantissa bits of a double, so finding it takes one shift, and an octave is allocated
// when its first value comes. Each bucket stands for the mean of its values.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "sim/stats/ranking.hpp"
#include "sim/stats/sample.hpp"

namespace racksim {

/// Values are finite, and +0 or more.
class LogHistogram {
 public:
  LogHistogram() = default;
  LogHistogram(LogHistogram&&) = default;
  LogHistogram& operator=(LogHistogram&&) = default;

  void add(Sample sample) { put(sample.value, sample.weight, 0); }
  /// Of a sample that has been added.
  void add_causes(double value, const CauseSeconds& causes);
  /// Takes one step for each bucket that receives values.
  void add(SampleRamp ramp);

  /// The bucket of a value holds those from `lower_edge` up to, but without, `upper_edge`.
  static double lower_edge(double value) { return edge(key(value)); }
  static double upper_edge(double value) { return edge(key(value) + 1); }

  [[nodiscard]] Ranking ranking() const;
  /// Whether the bucket of a value that was ranked holds no other value.
  [[nodiscard]] bool is_single_value(double value) const;
  /// The mean causes of the `count` largest samples and their equals. Their buckets must have had all causes.
  [[nodiscard]] CauseSeconds tail(std::uint64_t count) const;

 private:
  static constexpr unsigned bucket_bits = 10;
  static constexpr unsigned dropped_bits = 52 - bucket_bits;
  static constexpr std::size_t octave_size = std::size_t{1} << bucket_bits;
  static constexpr std::size_t octave_count = 2048;  ///< A double's exponents.

  /// The sum is kept as distances from the first value, so that repeats of one value cause no rounding.
  struct Bucket {
    std::uint64_t count = 0;
    double first = 0;
    double excess = 0;
  };
  struct Octave {
    std::array<Bucket, octave_size> buckets;
    std::vector<CauseSeconds> causes;
  };

  static std::uint64_t key(double value) { return std::bit_cast<std::uint64_t>(value) >> dropped_bits; }
  static double edge(std::uint64_t key) { return std::bit_cast<double>(key << dropped_bits); }
  static double edge_before(std::uint64_t key) { return std::bit_cast<double>((key << dropped_bits) - 1); }
  static std::size_t octave_of(double value) { return key(value) / octave_size; }
  static std::size_t bucket_of(double value) { return key(value) % octave_size; }

  /// Adds `count` samples of the bucket of `value`, whose mean is `value + offset`.
  void put(double value, std::uint64_t count, double offset) {
    std::unique_ptr<Octave>& octave = octaves_[octave_of(value)];
    if (octave == nullptr) [[unlikely]]
      allocate(octave);
    Bucket& bucket = octave->buckets[bucket_of(value)];
    if (bucket.count == 0) [[unlikely]]
      bucket.first = value;
    bucket.count += count;
    bucket.excess += (value - bucket.first + offset) * real(static_cast<std::int64_t>(count));
  }
  static void allocate(std::unique_ptr<Octave>& octave);
  static std::uint64_t run_in_bucket(const SampleRamp& ramp);

  std::vector<std::unique_ptr<Octave>> octaves_{octave_count};
};

}  // namespace racksim
