#pragma once

#include <algorithm>
#include <limits>

#include "models/engine/request.hpp"

namespace racksim {

/// A completed request's figures in seconds; NaN where it has none.
struct RequestMetrics {
  static constexpr double none = std::numeric_limits<double>::quiet_NaN();
  double latency = none;
  double ttft = none;
  double tpot = none;
  double longest_gap = none;

  RequestMetrics() = default;
  RequestMetrics(const Request& request, Instant end, bool has_tokens)
      : latency{(end - request.arrival).seconds()} {
    if (!has_tokens) return;
    const Duration first = request.first_token_causes.total();
    ttft = first.seconds();
    if (request.shape.output_tokens < 2) return;
    tpot = (end - request.arrival - first).seconds() / real(request.shape.output_tokens - 1);
    // Gaps are timed at the replica, and the first and last tokens wait differently on their way from it.
    longest_gap = std::max(tpot, std::min(request.longest_gap, end - request.arrival - first).seconds());
  }
};

}  // namespace racksim
