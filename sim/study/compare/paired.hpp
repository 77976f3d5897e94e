// Whether a difference between candidates is real. Each replication sends all of them the same requests, so
// the luck of a seed mostly cancels from its differences, and their mean has a narrow interval.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sim/study/headline.hpp"

namespace racksim::compare {

/// A candidate's figure less the first candidate's.
struct PairedDifference {
  std::string candidate;
  std::string of;  ///< A workload's name, or traffic's.
  bool is_traffic = false;
  Reading figure;
  double mean = 0;
  Interval interval;
  double baseline = 0;  ///< The first candidate's mean.
  /// Only one of the two loses requests, so their percentiles are not of the same ones.
  bool unlike_requests = false;

  [[nodiscard]] bool is_real() const { return interval.low > 0 || interval.high < 0; }
};

struct PairedStudy {
  std::size_t replications = 1;
  std::vector<PairedDifference> differences;  ///< Of the figures that every replication has.
  /// On how many seeds each candidate that has SLOs met them all.
  std::vector<std::pair<std::string, std::size_t>> slo_met;
};

/// A candidate's headlines on each seed.
struct Replicated {
  std::string name;
  std::vector<std::vector<Headline>> seeds;
};

PairedStudy paired_differences(const std::vector<Replicated>& candidates);

}  // namespace racksim::compare
