#include "models/workload/source_spec.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace racksim {
namespace {

struct TurnMoments {
  double mean = 1;
  double mean_earlier = 0;  ///< Of the turns before a request; long conversations hold more of the requests.
};

TurnMoments turn_moments(const SourceSpec& spec) {
  if (!spec.conversation) return {};
  constexpr int samples = 10'000;
  RandomStream stream{0, "turns"};
  double turns = 0;
  double earlier = 0;
  for (int i = 0; i < samples; ++i) {
    const double drawn = std::round(spec.conversation->turns.draw(stream));
    turns += drawn;
    earlier += drawn * (drawn - 1) / 2;
  }
  return {turns / samples, earlier / turns};
}

}  // namespace

double turns_per_arrival(const SourceSpec& spec) { return turn_moments(spec).mean; }

double mean_shared_tokens(const SourceSpec& spec) {
  const double prefix = spec.prefix ? spec.prefix->share * spec.prefix->tokens.rough_mean() : 0;
  if (!spec.conversation) return prefix;
  return prefix +
         turn_moments(spec).mean_earlier * (spec.input_tokens.rough_mean() + spec.output_tokens.rough_mean());
}

double memory_s(const SourceSpec& spec) {
  const auto* loop = std::get_if<ClosedLoop>(&spec.arrivals);
  if (loop == nullptr && !spec.conversation) return 0;
  constexpr std::size_t samples = 10'000;
  RandomStream stream{0, "memory"};
  std::vector<double> times;
  while (times.size() < samples) {
    times.push_back(loop != nullptr ? loop->think_time.draw(stream) : 0);
    if (!spec.conversation) continue;
    for (auto later = std::llround(spec.conversation->turns.draw(stream)) - 1; later > 0; --later)
      times.push_back(times.back() + spec.conversation->gap.draw(stream));
  }
  const auto rare = times.end() - std::ssize(times) / 1000;
  std::ranges::nth_element(times, rare);
  return *rare;
}

double swing_s(const SourceSpec& spec) {
  const auto* bursty = std::get_if<BurstyArrivals>(&spec.arrivals);
  const double cycle_s = bursty != nullptr ? bursty->calm_for + bursty->burst_for : 0;
  if (!spec.conversation) return cycle_s;
  // The mean time from a conversation's first turn to any of them.
  return std::max(cycle_s, turn_moments(spec).mean_earlier * spec.conversation->gap.rough_mean());
}

}  // namespace racksim
