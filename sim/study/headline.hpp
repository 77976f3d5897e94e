// The few numbers of a result that comparisons and ranges follow.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/run/result.hpp"

namespace racksim {

struct Reading {
  std::string title;       ///< Such as `TTFT p99`.
  std::string metric;      ///< As in a run's JSON, such as `ttft_s`.
  std::string percentile;  ///< Empty for goodput, which alone is better when higher.
  std::optional<double> value;

  [[nodiscard]] bool is_rate() const { return percentile.empty(); }
  friend bool operator==(const Reading&, const Reading&) = default;
};

/// Of a workload, a training job, or other traffic in a scenario without workloads.
struct Headline {
  std::string name;
  bool is_traffic = false;
  std::vector<Reading> readings;
  std::optional<bool> slo_met;
  bool overloaded = false;
  bool loses_requests = false;  ///< Over 1%, so that its p99 says too little.
  std::optional<double> p99_s;  ///< Of latency, or of a transfer's or step's time.
  std::optional<double> goodput_per_s;

  /// This headline's value of the same metric and percentile.
  [[nodiscard]] std::optional<double> value_of(const Reading& like) const;
  friend bool operator==(const Headline&, const Headline&) = default;
};

std::vector<Headline> headlines_of(const RunResult& result);

/// The one of the same workload or traffic; null if there is none.
const Headline* find_like(const std::vector<Headline>& headlines, const Headline& like);

}  // namespace racksim
