// Whether a difference between candidates is real. Each replication sends all of them the same requests, so
// the luck of a seed mostly cancels from its differences, and their mean has a narrow interval.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/output/json.hpp"
#include "sim/study/compare.hpp"
#include "sim/study/headline.hpp"

namespace racksim {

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

using ReadReplication = std::function<Scenario(std::size_t candidate, std::size_t replication)>;

/// The candidates' own results are replication zero.
PairedStudy pair_candidates(const std::vector<Candidate>& candidates, const ReadReplication& read,
                            std::size_t replications, std::size_t jobs, const Progress& on_progress);

std::string paired_report(const PairedStudy& study, const std::string& first_candidate);
/// Of the candidates whose verdict depends on the seed.
std::vector<std::string> paired_warnings(const PairedStudy& study);
Table differences_table(const PairedStudy& study);
/// Adds `replications`, each candidate's `slo_met_on`, and `differences` to each candidate but the first.
void add_differences(Json& comparison, const PairedStudy& study);

}  // namespace racksim
