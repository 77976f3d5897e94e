// What one run found. Every figure leaves out the lead-in and the warm-up; times are seconds.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/input/scenario.hpp"
#include "sim/run/measuring/open_loop.hpp"
#include "sim/run/tables/table.hpp"
#include "sim/stats/series.hpp"

namespace racksim {

struct ReportedPercentile {
  std::string_view name;
  double fraction;
  bool has_interval;
};

inline constexpr std::array<ReportedPercentile, 4> reported_percentiles{
    {{"p50", 0.5, true}, {"p95", 0.95, true}, {"p99", 0.99, true}, {"p999", 0.999, false}}};

inline constexpr std::size_t p50_index = 0;
inline constexpr std::size_t p95_index = 1;
inline constexpr std::size_t p99_index = 2;
static_assert(reported_percentiles[p50_index].name == "p50" &&
              reported_percentiles[p95_index].name == "p95" && reported_percentiles[p99_index].name == "p99");

struct MetricSummary {
  std::optional<double> mean;
  std::optional<double> max;
  std::array<std::optional<double>, reported_percentiles.size()> percentiles;
  std::array<std::optional<Interval>, reported_percentiles.size()> intervals;
  std::optional<CauseSeconds> tail;  ///< The mean time by cause at or above p99.
};

/// How an objective fared in the windows of `slo.every` that had anything to judge.
struct WindowsVerdict {
  double every_s = 0;
  std::int64_t judged = 0;
  std::int64_t missed = 0;
  double worst_start_s = 0;
};

struct ObjectiveVerdict {
  Objective objective;
  std::optional<double> value_s;  ///< Infinite if too many requests did not complete; absent with no samples.
  bool met = false;
  std::optional<WindowsVerdict> windows;  ///< With these, the value is that of the worst.

  /// The value over its limit.
  [[nodiscard]] double ratio() const { return value_s.value_or(met ? 0 : HUGE_VAL) / objective.limit_s; }
};

/// A session is measured if the request that ends it is.
struct SessionSummary {
  std::int64_t completed = 0;
  std::int64_t refused = 0;
  std::int64_t abandoned = 0;
  std::int64_t incomplete = 0;
  std::int64_t good = 0;  ///< Completed within the limit at the SLO's highest `session` percentile.
  std::int64_t open = 0;  ///< They had reported requests, and ended later or never.
  std::optional<double> completed_per_s;
  std::optional<double> good_per_s;
  double served_share = 1;  ///< Of the completed ones' time; the rest is their own pauses.

  [[nodiscard]] std::int64_t ended() const { return completed + refused + abandoned + incomplete; }
};

struct WorkloadSummary {
  std::string name;
  bool has_tokens = false;
  std::int64_t offered = 0;
  std::array<std::int64_t, outcome_names.size()> outcomes{};
  std::map<std::string, std::int64_t, std::less<>> reasons;  ///< Why requests did not complete.
  std::optional<double> offered_per_s;                       ///< Over the time in which requests arrived.
  std::optional<double> throughput_per_s;
  std::optional<double> goodput_per_s;
  std::optional<double> output_tokens_per_s;
  std::optional<double> input_tokens_per_s;  ///< Whole prompts, with what a cache held of them.
  std::array<MetricSummary, metric_names.size()> metrics;
  std::vector<ObjectiveVerdict> verdicts;
  std::optional<bool> slo_met;  ///< Absent without an SLO.
  bool overloaded = false;
  std::string no_intervals_because;  ///< Empty if one run can give them.
  std::int64_t attempts = 0;         ///< Retries and hedges included.
  std::optional<ErrorBand> band;
  std::int64_t deferred = 0;
  std::optional<SessionSummary> sessions;
  std::optional<OpenLoop> open_loop;
  double max_rejected = 0;  ///< These two are its SLO's.
  std::optional<double> max_abandoned;

  /// The multiples of that figure in its band, before any open loop widens them.
  [[nodiscard]] ErrorRange error_range(Metric which, double percentile, double value) const;
  /// Where a real system would have that figure nine times in ten; none with given times.
  [[nodiscard]] std::optional<Interval> band90(Metric which, double percentile,
                                               std::optional<double> value) const;
  /// Whether that band holds the limit, so that a real system may well have the other verdict.
  [[nodiscard]] bool is_in_doubt(const ObjectiveVerdict& verdict) const;
  /// Of the SLO as a whole: a miss is in doubt only if every missed objective is.
  [[nodiscard]] bool has_verdict_in_doubt() const;
  /// What did not complete, over the most that leaves the percentile bounded. Times do not show this margin.
  [[nodiscard]] double loss_ratio(const Objective& objective) const;
  /// For a load that cannot be sustained, whatever its requests saw.
  void miss_slo();

  [[nodiscard]] std::int64_t count(Outcome outcome) const {
    return outcomes.at(static_cast<std::size_t>(outcome));
  }
  [[nodiscard]] const MetricSummary& metric(Metric which) const {
    return metrics.at(static_cast<std::size_t>(which));
  }
};

struct DeploymentSummary {
  std::string name;
  double utilisation = 0;  ///< The share of the time that its replicas spent in steps.
  std::optional<double> mean_batch;
  std::optional<double> peak_kv_share;
  std::int64_t preemptions = 0;
  double mean_replicas = 0;                                 ///< In service.
  std::optional<double> prefix_hit_share;                   ///< Of the prompts' tokens.
  std::vector<std::pair<MemoryTier, double>> hits_by_tier;  ///< They sum to that.
  DeviceBasis basis;
};

struct TrafficSummary {
  std::string name;
  std::int64_t transfers = 0;
  Bytes bytes;
  MetricSummary duration;
  bool training = false;    ///< Its transfers are then steps.
  bool overloaded = false;  ///< It sends faster than its links carry.
};

/// A link in one direction, a replica's devices, or a host.
struct BusyPart {
  std::string name;
  double utilisation = 0;
};

/// The kinds of node, in their order, and then the links.
inline constexpr std::array<std::string_view, node_kind_names.size() + 1> power_part_names{
    "accelerators", "hosts", "switches", "pools", "drives", "links"};
using PowerParts = std::array<double, power_part_names.size()>;

struct PowerSummary {
  double energy_j = 0;
  double mean_w = 0;
  double peak_w = 0;
  double peak_rack_w = 0;  ///< Of the copy that drew most.
  PowerParts mean_w_by_part{};
  std::optional<double> joules_per_token;  ///< For each output token of a completed request.
  std::optional<double> joules_per_request;
  std::optional<double> budget_w;
  std::optional<double> headroom;  ///< The share of the budget that `peak_rack_w` leaves.
  std::int64_t nodes_not_counted = 0;
  /// The mean of the accelerators that deployments or training jobs occupy, and their share of all the rest.
  double in_use_w = 0;
  double pue = 1;  ///< The facility draws this many times as much; no figure here includes it.
};

struct HeatSummary {
  std::string hottest_device;
  double die_c = 0;  ///< That device's highest.
  double hbm_c = 0;
  std::int64_t throttled_devices = 0;
};

/// Each figure divides the whole cost by its own count, so they do not add up.
struct TokenCost {
  double usd_per_hour = 0;
  std::optional<double> usd_per_million_input_tokens;
  std::optional<double> usd_per_million_output_tokens;
  std::optional<double> usd_per_million_total_tokens;
  std::optional<double> usd_per_million_requests;

  static constexpr std::array<std::string_view, 5> names{
      "usd_per_hour", "usd_per_million_input_tokens", "usd_per_million_output_tokens",
      "usd_per_million_total_tokens", "usd_per_million_requests"};
  /// In the order of `names`.
  [[nodiscard]] std::array<std::optional<double>, names.size()> figures() const {
    return {usd_per_hour, usd_per_million_input_tokens, usd_per_million_output_tokens,
            usd_per_million_total_tokens, usd_per_million_requests};
  }
};

struct CostSummary {
  double usd = 0;
  double usd_per_hour = 0;
  std::optional<double> hardware_usd_per_hour;
  std::optional<double> energy_usd_per_hour;
  std::optional<double> usd_per_million_tokens;
  std::optional<double> usd_per_million_requests;
  TokenCost in_use;  ///< Of the same hardware as `PowerSummary::in_use_w`.
  TokenCost whole_system;
  bool estimated = false;             ///< Some price is a catalog's estimate.
  bool all_in = false;                ///< It is the system's `price_estimate`, which includes energy.
  Interval price_range{1, 1};         ///< Factors on the cost in use, from the prices' ranges.
  std::vector<std::string> unpriced;  ///< The parts that count as nothing, such as `pools` or `energy`.
};

struct CostScope {
  std::string_view name;
  std::string_view title;
  TokenCost CostSummary::* member;
};

inline constexpr std::array<CostScope, 2> cost_scopes{
    {{"in_use", "devices in use", &CostSummary::in_use},
     {"whole_system", "whole system", &CostSummary::whole_system}}};

struct RunResult {
  std::uint64_t seed = 0;
  double simulated_s = 0;
  std::uint64_t events = 0;
  std::vector<std::string> warnings;
  std::vector<WorkloadSummary> workloads;
  std::vector<DeploymentSummary> deployments;
  std::vector<TrafficSummary> traffic;
  std::vector<BusyPart> busiest_links;
  std::vector<BusyPart> busiest_devices;
  std::vector<Table> tables;
  std::optional<PowerSummary> power;  ///< Absent unless the power of every accelerator is known.
  std::optional<HeatSummary> heat;
  std::optional<CostSummary> cost;  ///< Absent without prices.
  double lead_in_s = 0;
  Instant last_reported_arrival;

  [[nodiscard]] bool missed_an_slo() const;
  [[nodiscard]] bool is_extrapolated() const;
};

/// `lifetimes` is as in `Series::interval`; without it there are no intervals.
MetricSummary summarise(const Series& series, std::optional<double> lifetimes = std::nullopt);

}  // namespace racksim
