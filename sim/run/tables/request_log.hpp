// The `requests` table: one row for each request that is reported, in order of arrival.
#pragma once

#include "sim/input/scenario.hpp"
#include "sim/run/measuring/request_metrics.hpp"
#include "sim/run/tables/table.hpp"

namespace racksim {

class RequestLog {
 public:
  /// `scenario` must outlive the log.
  explicit RequestLog(const Scenario& scenario);

  void add(const Request& request, const Ending& ending, const RequestMetrics& metrics, bool good);
  Table table() && { return std::move(table_); }

 private:
  const Scenario* scenario_;
  Table table_{"requests"};
};

}  // namespace racksim
