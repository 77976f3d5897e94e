#pragma once

#include <cstdint>
#include <optional>

#include "sim/core/time.hpp"

namespace racksim {

struct ClientSpec {
  std::optional<Duration> timeout;  ///< For each try.
  bool cancel_on_timeout = false;
  std::int32_t attempts = 1;
  Duration backoff;
  double multiplier = 1;
  std::optional<Duration> max_backoff;
  double jitter = 0;
  std::optional<double> budget;  ///< Retries for each request.
  std::optional<Duration> hedge_after;
  bool cancel_hedge = true;

  [[nodiscard]] bool only_waits() const { return !timeout && attempts == 1 && !hedge_after; }
};

}  // namespace racksim
