// What a pilot run saw of one deployment in its latest half, and what follows from that.
#pragma once

#include <array>
#include <cstdint>

#include "sim/stats/trend.hpp"

namespace racksim {

struct PilotWindow {
  Trend in_flight;
  Trend waiting;  ///< In flight, but not in a batch.
  Trend kv_share;
  Trend prefix_hit_share;
  double arrivals = 0;
  std::array<double, Trend::blocks> ended{};
  std::array<double, Trend::blocks> held_back{};  ///< Arrivals that found the backlog at its ceiling.
  std::int64_t unfinished_older = 0;              ///< Of the attempts that were in flight as it began.

  [[nodiscard]] double running() const { return in_flight.mean() - waiting.mean(); }
  [[nodiscard]] double all_ended() const;

  [[nodiscard]] bool has_enough_arrivals() const;
  /// The caches' use and hits go neither up nor down.
  [[nodiscard]] bool caches_are_level() const;
  /// The requests in flight vary far less than they would with no slack to pull them back.
  [[nodiscard]] bool load_is_level() const;
  /// The backlog was at its ceiling throughout, while the batches turned over several times.
  [[nodiscard]] bool is_saturated() const;
  /// As fast as at the very edge of overload, or faster.
  [[nodiscard]] bool backlog_grew_since(const PilotWindow& earlier) const;
  [[nodiscard]] bool load_grew_since(const PilotWindow& earlier) const;
};

}  // namespace racksim
