#include "sim/run/settling/pilot_window.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace racksim {
namespace {

constexpr double least_requests = 256;
constexpr double negligible_share = 0.01;

// With no slack, the count is a random walk that strays by about 0.4 sqrt(arrivals).
bool is_level(const Trend& count, double arrivals) {
  constexpr double stray = 0.04;
  constexpr double ripple = 0.02;
  return count.spread() <= std::max(stray * std::sqrt(arrivals), ripple * count.mean()) &&
         std::abs(count.drift()) <= std::max(1.0, negligible_share * count.mean());
}

// At the edge it grows as the square root of the time, so by 41% from one window to the next.
bool grew(const Trend& count, const Trend& earlier) {
  constexpr double factor = 1.25;
  constexpr double least_rise = 10;
  return count.lowest() > earlier.mean() && count.mean() > factor * earlier.mean() + least_rise;
}

}  // namespace

double PilotWindow::all_ended() const { return std::reduce(ended.begin(), ended.end()); }

bool PilotWindow::has_enough_arrivals() const { return arrivals >= least_requests; }

bool PilotWindow::caches_are_level() const {
  return std::abs(kv_share.drift()) <= negligible_share &&
         std::abs(prefix_hit_share.drift()) <= negligible_share;
}

bool PilotWindow::load_is_level() const {
  return has_enough_arrivals() && std::ranges::max(held_back) == 0 && is_level(in_flight, arrivals) &&
         is_level(waiting, arrivals);
}

bool PilotWindow::is_saturated() const {
  constexpr double turnovers = 3;
  // One very long request can hold a healthy server's queue at the ceiling, but then little else ends.
  const double early = std::reduce(ended.begin(), ended.begin() + Trend::blocks / 2);
  return std::ranges::min(held_back) > 0 && all_ended() >= std::max(least_requests, turnovers * running()) &&
         early >= all_ended() / 4;
}

bool PilotWindow::backlog_grew_since(const PilotWindow& earlier) const {
  return grew(waiting, earlier.waiting) || std::ranges::min(held_back) > 0;
}

bool PilotWindow::load_grew_since(const PilotWindow& earlier) const {
  return grew(in_flight, earlier.in_flight) || backlog_grew_since(earlier);
}

}  // namespace racksim
