#include "sim/run/measuring/recorder.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/core/text.hpp"

namespace racksim {
namespace {

/// A peak that a measured request meets counts even if it comes after the measured time.
void carry_on(UsageReading& reading, const UsageReading& later, bool with_counts) {
  reading.energy.hottest = later.energy.hottest;
  reading.energy.peak_w = later.energy.peak_w;
  reading.energy.peak_rack_w = later.energy.peak_rack_w;
  for (std::size_t deployment = 0; deployment < reading.replicas.size(); ++deployment) {
    for (std::size_t replica = 0; replica < reading.replicas[deployment].size(); ++replica) {
      ReplicaUsage& usage = reading.replicas[deployment][replica];
      const ReplicaUsage& end = later.replicas[deployment][replica];
      usage.peak_kv_share = std::max(usage.peak_kv_share, end.peak_kv_share);
      if (!with_counts) continue;
      usage.preemptions = end.preemptions;
      usage.prompt_tokens = end.prompt_tokens;
      usage.cached_tokens = end.cached_tokens;
    }
  }
}

}  // namespace

Recorder::Recorder(const Scenario& scenario, Rack& rack, Instant start, bool keep_rows, StepLog* step_log)
    : scenario_{&scenario}, rack_{&rack}, step_log_{step_log}, start_{start} {
  if (step_log != nullptr) rack.speeds.step_log = this;
  if (keep_rows)
    series_.emplace(AllSeries{{scenario, rack.fabric}, {scenario, rack}, {scenario, rack}, {scenario, rack}});
  if (keep_rows && scenario.window) limit_rows(*scenario.window);
}

void Recorder::limit_rows(Duration window) {
  constexpr std::size_t most_rows = 20'000'000;
  constexpr std::size_t rows_before_rehearsing = 1'000'000;
  constexpr std::size_t overhead_of_a_window = 10;  // In rows.
  const auto [rows, table] = std::ranges::max(std::array<std::pair<std::size_t, std::string_view>, 3>{
      {{std::max<std::size_t>(1, rack_->fabric.counters().size()), "links"},
       {series_ ? series_->devices.size() : 0, "devices"},
       {scenario_->workloads.size(), "windows"}}});
  const auto after = [&](std::size_t windows) {
    const bool fits = window.seconds() * real(windows) <= horizon_seconds;
    return fits ? scenario_->zero.after(Instant{} + window * static_cast<std::int64_t>(windows))
                : Instant::never();
  };
  row_limit_ = {after(most_rows / rows), table};
  rehearse_at_ = after(rows_before_rehearsing / (rows + overhead_of_a_window));
}

void Recorder::end_at(Instant at) {
  if (last_) return;
  end_ = std::min(end_, at + Duration::from_ticks(1));
  next_reading_ = std::min(next_reading_, end_);
}

void Recorder::finish(bool load_stayed_on) {
  end_ = Instant::never();
  UsageReading reading = read_usage(*scenario_, *rack_);
  if (last_) {
    carry_on(*last_, reading, !load_stayed_on);
  } else {
    last_ = std::move(reading);
  }
}

const UsageReading& Recorder::last() const {
  if (!last_) report_bug("the last reading is taken before it is used");
  return *last_;
}

Duration Recorder::window() const { return series_ ? series_->links.window() : Duration{}; }

std::vector<Table> Recorder::series_tables() && {
  std::vector<Table> tables;
  if (!series_) return tables;
  tables.push_back(std::move(series_->links).table(scenario_->from_zero(rack_->events.now())));
  tables.push_back(std::move(series_->devices).table());
  tables.push_back(std::move(series_->hosts).table());
  tables.push_back(std::move(series_->deployments).table());
  return tables;
}

Instant Recorder::catch_up() {
  EventQueue& events = rack_->events;
  PowerManager& power = rack_->power;
  while (events.next_time() >= next_reading_ && events.next_time() != Instant::never()) {
    events.advance_to(next_reading_);
    if (events.now() == power.next_look()) power.look();
    if (!first_ && events.now() == start_) {
      first_ = read_usage(*scenario_, *rack_);
      power.reset_peaks();
    }
    if (events.now() == end_) {
      last_ = read_usage(*scenario_, *rack_);
      end_ = Instant::never();
    }
    if (events.now() == row_limit_.at) {
      throw InputError{{scenario_->origin.file, 0, 0, "run.window"},
                       "the {} table would pass 20,000,000 rows after {}; widen the window or leave it out",
                       row_limit_.table,
                       format_seconds(scenario_->from_zero(row_limit_.at).seconds())};
    }
    if (series_ && events.now() == series_->links.next_time()) sample_series(*series_);
    next_reading_ = std::min({power.next_look(), first_ ? Instant::never() : start_, end_, row_limit_.at,
                              series_ ? series_->links.next_time() : Instant::never()});
  }
  return next_reading_;
}

void Recorder::sample_series(AllSeries& series) {
  if (rack_->events.now() == rehearse_at_ && row_limit_.at != Instant::never()) rehearsal_(row_limit_);
  series.links.sample();
  series.devices.sample(window());
  series.hosts.sample(window());
  series.deployments.sample(window());
}

void Recorder::add(std::span<const NodeId> devices, const StepRun& step_run) {
  if (step_run.end <= scenario_->zero) return;
  StepRun from_zero = step_run;
  from_zero.end = scenario_->from_zero(step_run.end);
  step_log_->add(devices, from_zero);
}

}  // namespace racksim
