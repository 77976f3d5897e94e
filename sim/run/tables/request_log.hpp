// The `requests` table: one row for each request that is reported, in order of arrival.
#pragma once

#include <array>
#include <vector>

#include "sim/input/scenario.hpp"
#include "sim/run/measuring/request_metrics.hpp"
#include "sim/run/tables/table.hpp"

namespace racksim {

class RequestLog {
 public:
  /// `scenario` must outlive the log.
  explicit RequestLog(const Scenario& scenario);

  void add(const Request& request, const Ending& ending, const RequestMetrics& metrics, bool good);
  Table table() &&;

 private:
  void resize(std::size_t rows);

  const Scenario* scenario_;
  Labels workload_;
  Labels outcome_;
  Labels reason_;
  std::vector<std::int64_t> warmup_;
  std::vector<std::int64_t> input_tokens_;
  std::vector<std::int64_t> output_tokens_;
  std::vector<std::int64_t> replica_;
  std::vector<std::int64_t> preemptions_;
  std::vector<std::int64_t> attempts_;
  std::vector<std::int64_t> cached_tokens_;
  std::vector<std::int64_t> good_;
  std::vector<double> arrival_;
  std::vector<double> latency_;
  std::vector<double> ttft_;
  std::vector<double> tpot_;
  std::vector<double> longest_gap_;
  std::array<std::vector<double>, cause_count> causes_;
};

}  // namespace racksim
