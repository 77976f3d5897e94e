// When requests arrive. Rates are requests a second and lengths of time are seconds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "models/workload/trace.hpp"
#include "sim/core/distribution.hpp"
#include "sim/core/time.hpp"

namespace racksim {

/// Independent gaps: Poisson at a `cv` of 1, gamma otherwise.
struct RenewalArrivals {
  double rate = 1;
  double cv = 1;
};

/// Evenly spaced, from time zero.
struct ConstantArrivals {
  double rate = 1;
};

/// Poisson at one of two rates, switching after exponential times; it starts calm.
struct BurstyArrivals {
  double rate = 1;
  double burst_rate = 1;
  double calm_for = 1;
  double burst_for = 1;
};

/// Poisson at a rate that changes at set times; nothing arrives before the first.
struct ScheduledArrivals {
  struct Step {
    double at = 0;
    double rate = 0;
  };
  /// Multiplies the rate for a while.
  struct Burst {
    double at = 0;
    double length = 0;
    double factor = 1;
  };
  std::vector<Step> steps;
  double period = 0;  ///< If above zero, the steps start from time zero and repeat.
  std::vector<Burst> bursts;
};

/// A cosine between two rates, in steps that are too small to matter.
ScheduledArrivals daily_curve(double peak, double trough, double peak_at, double day);

struct AllAtOnce {};

struct TraceArrivals {
  std::shared_ptr<const Trace> trace;
  std::size_t first = 0;  ///< The rows replayed are `first` up to, but not, `last`.
  std::size_t last = 0;
  double speedup = 1;
  std::int64_t repeat = 1;  ///< Passes follow each other after the mean gap of the rows.
  double period_s = 0;      ///< But they begin at least so far apart.
};

/// From the start of one pass to that of the next.
double pass_s(const TraceArrivals& spec);

/// Each client sends a request at the start, and another `think_time` after each one ends.
struct ClosedLoop {
  std::int64_t clients = 1;
  Distribution think_time;
  double ramp_s = 0;  ///< The clients' first requests are spread evenly over this time.
};

using ArrivalSpec = std::variant<RenewalArrivals, ConstantArrivals, BurstyArrivals, ScheduledArrivals,
                                 AllAtOnce, TraceArrivals, ClosedLoop>;

struct Arrival {
  Instant at;
  const TraceRow* row = nullptr;
};

/// The arrivals that do not depend on the system's answers; for a closed loop, the clients' first requests.
class ArrivalProcess {
 public:
  virtual ~ArrivalProcess() = default;
  /// Nothing once the process has run out. An arrival beyond the clock's horizon is at `Instant::never()`.
  virtual std::optional<Arrival> next() = 0;
};

std::unique_ptr<ArrivalProcess> make_arrivals(const ArrivalSpec& spec, RandomStream stream);

/// The arrivals of an open loop before time zero, which is at `zero` on the clock; the latest first. They are
/// drawn backward from there, so a longer lead-in only adds earlier ones.
std::vector<Instant> lead_in_arrivals(const ArrivalSpec& spec, RandomStream stream, Instant zero);

/// The steady process that leads in to this one: itself, or a schedule's first rate. A trace has none.
std::optional<ArrivalSpec> leading_process(const ArrivalSpec& spec);

/// Whether the process runs out by itself.
bool runs_out(const ArrivalSpec& spec);

/// The long-run rate, where the process has one.
std::optional<double> mean_rate(const ArrivalSpec& spec);

/// Whether one long run stands for all others, so that it can give confidence intervals.
bool is_steady(const ArrivalSpec& spec);

}  // namespace racksim
