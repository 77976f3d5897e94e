#include "sim/run/simulation.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <unordered_map>

#include <fmt/core.h>

#include "models/serving/client.hpp"
#include "sim/core/text.hpp"
#include "sim/run/caveats.hpp"
#include "sim/run/device_series.hpp"
#include "sim/run/energy.hpp"
#include "sim/run/fault_table.hpp"
#include "sim/run/host_series.hpp"
#include "sim/run/link_series.hpp"
#include "sim/run/request_log.hpp"
#include "sim/run/stall_watch.hpp"
#include "sim/run/system_tables.hpp"
#include "sim/run/traffic_tally.hpp"
#include "sim/run/usage.hpp"
#include "sim/run/window_table.hpp"
#include "sim/run/workload_tally.hpp"

namespace racksim {
namespace {

constexpr std::uint64_t events_between_progress = 1U << 14U;

struct Unanswered {
  Ticket ticket;
  Ask ask;
  Instant arrival;
};

class Simulation final : private RequestObserver {
 public:
  Simulation(const Scenario& scenario, const RunOptions& options)
      : scenario_{&scenario},
        options_{&options},
        rack_{scenario, *this, options.shortcuts},
        watch_{scenario, rack_, [this] { return expects_more(); }},
        traffic_tally_{scenario, options.keep_rows},
        histories_(scenario.workloads.size()) {
    rack_.speeds.step_log = options.step_log;
    if (options.keep_rows) {
      log_.emplace(scenario);
      link_series_.emplace(scenario, rack_.fabric);
    }
    for (const WorkloadSpec& workload : scenario.workloads) {
      const auto index = static_cast<std::uint32_t>(tallies_.size());
      tallies_.emplace_back(workload, scenario.deployments[workload.target].llm() != nullptr,
                            options.shortcuts);
      auto& client = clients_.emplace_back();
      if (!workload.client.only_waits()) {
        client = std::make_unique<Client>(
            workload.client, workload.source, scenario.seed, rack_.events,
            rack_.deployments.at(workload.target),
            [this](const Request& request, const Ending& ending) { conclude(request, ending); });
      }
      sources_.emplace_back(workload.source, scenario.seed, rack_.events,
                            [this, index](const Ask& ask) { arrive(index, ask); });
    }
    for (const TrafficSpec& spec : scenario.traffic) {
      const auto record = [this, index = traffic_.size()](const FlowRecord& flow) {
        traffic_tally_.add(index, flow);
      };
      traffic_.push_back(make_background_load(
          spec, {&scenario.topology, &rack_.events, &rack_.fabric, &rack_.speeds, scenario.seed, record}));
    }
    rack_.power.start([this] {
      const PowerParts joules = other_joules(scenario_->topology, rack_);
      return std::reduce(joules.begin(), joules.end());
    });
    if (options.keep_rows) device_series_.emplace(scenario, rack_);
    if (options.keep_rows) host_series_.emplace(scenario.topology, rack_);
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> warnings = scenario_->warnings;
    for (std::size_t index = 0; index < rack_.fleets.size(); ++index) {
      const DeploymentSpec& spec = scenario_->deployments[index];
      if ((spec.llm() == nullptr && spec.pass() == nullptr) || rack_.fleets[index]->every_replica_has_host())
        continue;
      warnings.push_back(fmt::format(
          "deployments.{}: no host reaches a replica, so its requests spend no time on a host CPU or link",
          spec.name));
    }
    return warnings;
  }

  RunResult run() {
    while ((in_flight_ > 0 || std::ranges::any_of(sources_, &RequestSource::has_more)) && !watch_.stalled())
      fire_next();
    give_up_requests();
    std::optional<UsageReading> last;
    if (!sources_.empty()) {
      last = read_usage(*scenario_, rack_);
      for (const auto& source : traffic_) source->stop_repeating();
    }
    watch_.watch_traffic();
    while (!std::ranges::all_of(traffic_, &BackgroundLoad::done) && !watch_.stalled()) fire_next();
    give_up_traffic();
    rack_.audit();
    return summarise(last ? *last : read_usage(*scenario_, rack_));
  }

 private:
  void fire_next() {
    EventQueue& events = rack_.events;
    if (events.next_time() >= next_reading_) [[unlikely]]
      take_readings();
    if (!events.fire_next())
      report_bug(
          fmt::format("an event is pending while work is left; {} requests wait for none", in_flight_));
    if (options_->audit) rack_.audit();
    if (events.fired() % events_between_progress == 0 && options_->on_progress)
      options_->on_progress(progress());
  }

  [[nodiscard]] bool expects_more() const {
    if (requests_over_) return std::ranges::any_of(traffic_, &BackgroundLoad::has_plans);
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const bool will_time_out =
          scenario_->workloads[index].client.timeout && histories_[index].unanswered > 0;
      if (will_time_out || sources_[index].has_more()) return true;
    }
    return false;
  }

  /// The models keep them, so all that is known of their time is that faults took it.
  void give_up_requests() {
    requests_over_ = true;
    if (unanswered_.empty()) return;
    stall_warnings_.push_back(fmt::format("faults: {}, so the run ended with {} unfinished", watch_.reason(),
                                          counted(std::ssize(unanswered_), "request")));
    const std::map<std::int64_t, Unanswered> in_order(unanswered_.begin(), unanswered_.end());
    for (const auto& [id, left] : in_order) {
      Request request{
          .ticket = left.ticket, .ask = left.ask, .arrival = left.arrival, .accounted = left.arrival};
      request.charge(Cause::fault, rack_.events.now());
      record(request, {Outcome::unfinished, "stalled"});
    }
  }

  void give_up_traffic() {
    for (std::size_t index = 0; index < traffic_.size(); ++index) {
      const std::vector<FlowRecord> left = traffic_[index]->undelivered();
      if (left.empty()) continue;
      for (const FlowRecord& flow : left) traffic_tally_.add(index, flow);
      const TrafficSpec& spec = scenario_->traffic[index];
      const std::string lost = std::holds_alternative<Training>(spec.pattern)
                                   ? "a step unfinished"
                                   : counted(std::ssize(left), "transfer") + " undelivered";
      stall_warnings_.push_back(
          fmt::format("traffic.{}: {}, so the run ended with {}", spec.name, watch_.reason(), lost));
    }
  }

  /// Takes, outside the event queue, the readings that are due before the next event.
  void take_readings() {
    EventQueue& events = rack_.events;
    while (events.next_time() >= next_reading_ && events.next_time() != Instant::never()) {
      events.advance_to(next_reading_);
      if (events.now() == rack_.power.next_look()) rack_.power.look();
      if (!after_warmup_ && events.now() == scenario_->warmup_end) {
        after_warmup_ = read_usage(*scenario_, rack_);
        rack_.power.reset_peaks();
      }
      if (link_series_ && device_series_ && host_series_ && events.now() == link_series_->next_time()) {
        link_series_->sample();
        device_series_->sample(link_series_->window());
        host_series_->sample(link_series_->window());
      }
      next_reading_ =
          std::min({rack_.power.next_look(), after_warmup_ ? Instant::never() : scenario_->warmup_end,
                    link_series_ ? link_series_->next_time() : Instant::never()});
    }
  }

  [[nodiscard]] double progress() const {
    double done = 1;
    for (const RequestSource& source : sources_) done = std::min(done, source.progress());
    if (!sources_.empty())
      return done * static_cast<double>(arrivals_ - in_flight_) /
             std::max(1.0, static_cast<double>(arrivals_));
    for (const auto& source : traffic_) done = std::min(done, source->progress());
    return done;
  }

  void arrive(std::uint32_t workload, const Ask& ask) {
    const WorkloadSpec& spec = scenario_->workloads[workload];
    const Ticket ticket{arrivals_++, workload, rack_.events.now() >= scenario_->warmup_end, &spec.tenant};
    ++in_flight_;
    if (!scenario_->faults.empty())
      unanswered_.emplace(ticket.id, Unanswered{ticket, ask, rack_.events.now()});
    watch_.note_progress();
    if (ticket.measured) tallies_[workload].add_arrival(rack_.events.now());
    Deployment& deployment = rack_.deployments.at(spec.target);
    note_arrival(histories_[workload], deployment);
    histories_[workload].longest_prompt = std::max(histories_[workload].longest_prompt, ask.input_tokens);
    if (clients_[workload]) {
      clients_[workload]->send(ticket, ask);
    } else {
      deployment.submit(ticket, ask);
    }
  }

  void on_ended(const Request& request, const Ending& ending) override {
    watch_.note_progress();
    if (const auto& client = clients_[request.ticket.workload]) {
      client->on_attempt_ended(request, ending);
    } else {
      conclude(request, ending);
    }
  }

  void conclude(const Request& request, const Ending& ending) {
    if (requests_over_) return;  // It has been counted as unfinished.
    record(request, ending);
    if (!unanswered_.empty()) unanswered_.erase(request.ticket.id);
    --in_flight_;
    --histories_[request.ticket.workload].unanswered;
    sources_[request.ticket.workload].on_request_ended();
  }

  void record(const Request& request, const Ending& ending) {
    WorkloadTally& tally = tallies_[request.ticket.workload];
    const bool completed = ending.outcome == Outcome::completed;
    const RequestMetrics metrics =
        completed ? RequestMetrics{request, rack_.events.now(), tally.has_tokens()} : RequestMetrics{};
    if (request.ticket.measured && completed) tally.add_completion(request, metrics);
    if (request.ticket.measured && !completed) tally.add_loss(request, ending);
    if (log_) log_->add(request, ending, metrics, completed && tally.is_good(metrics));
    if (completed && options_->on_completed) options_->on_completed(request);
  }

  void on_gaps(std::uint32_t workload, const TokenGaps& gaps) override { tallies_[workload].add_gaps(gaps); }

  void note_arrival(ArrivalHistory& history, const Deployment& deployment) const {
    ++history.arrivals;
    if (history.own.wants_sample()) history.own.sample(history.unanswered);
    ++history.unanswered;
    history.last = rack_.events.now();
    const auto in_flight = static_cast<std::int64_t>(deployment.in_flight());
    if (history.in_flight.wants_sample()) history.in_flight.sample(in_flight);
    if (history.not_running.wants_sample())
      history.not_running.sample(in_flight - deployment.load(false).running);
  }

  RunResult summarise(const UsageReading& last) {
    RunResult result{scenario_->seed, rack_.events.now().seconds(), rack_.events.fired(), warnings()};
    std::vector<bool> piling_up;
    std::ranges::transform(traffic_, std::back_inserter(piling_up), &BackgroundLoad::fell_behind);
    const Caveats caveats{*scenario_, histories_, piling_up};
    const double span_s = (last.at - scenario_->warmup_end).seconds();
    for (std::size_t workload = 0; workload < tallies_.size(); ++workload) {
      const std::string because = caveats.why_unsteady(workload);
      WorkloadSummary& summary =
          result.workloads.emplace_back(tallies_[workload].summary(span_s, because.empty()));
      summary.overloaded = caveats.overloaded(workload);
      summary.no_intervals_because = because;
    }
    result.traffic = traffic_tally_.summaries();
    const UsageReading& first = after_warmup_ && after_warmup_->at <= last.at ? *after_warmup_ : last;
    report_usage(*scenario_, first, last, result);
    for (std::size_t index = 0; index < result.deployments.size(); ++index)
      result.deployments[index].basis = scenario_->device_bases.at(index);
    for (const std::string& warning : rack_.fabric.warnings())
      result.warnings.push_back("run.fabric: " + warning);
    if (after_warmup_) report_energy(*scenario_, rack_.power, after_warmup_->energy, last.energy, result);
    std::ranges::copy(stall_warnings_, std::back_inserter(result.warnings));
    caveats.add_warnings(result, *rack_.faults);
    if (log_) {
      result.tables.push_back(std::move(*log_).table());
      result.tables.push_back(std::move(traffic_tally_).table());
      result.tables.push_back(
          window_table(result.tables.front(), link_series_->window(), rack_.events.now()));
      result.tables.push_back(std::move(*link_series_).table(rack_.events.now()));
      result.tables.push_back(std::move(*device_series_).table());
      result.tables.push_back(std::move(*host_series_).table());
      result.tables.push_back(fault_table(rack_.faults->log(), rack_.events.now()));
      result.tables.push_back(nodes_table(scenario_->topology));
      result.tables.push_back(wiring_table(scenario_->topology, rack_.fabric, first, last));
    }
    return result;
  }

  const Scenario* scenario_;
  const RunOptions* options_;
  Rack rack_;
  StallWatch watch_;
  std::vector<WorkloadTally> tallies_;
  TrafficTally traffic_tally_;
  std::vector<ArrivalHistory> histories_;
  std::optional<RequestLog> log_;
  std::deque<RequestSource> sources_;
  std::vector<std::unique_ptr<Client>> clients_;  ///< Null for a workload whose clients only wait.
  std::vector<std::unique_ptr<BackgroundLoad>> traffic_;
  std::optional<LinkSeries> link_series_;
  std::optional<DeviceSeries> device_series_;
  std::optional<HostSeries> host_series_;
  Instant next_reading_;
  std::optional<UsageReading> after_warmup_;
  std::int64_t arrivals_ = 0;
  std::int64_t in_flight_ = 0;
  /// Kept only where faults could leave some unfinished.
  std::unordered_map<std::int64_t, Unanswered> unanswered_;
  bool requests_over_ = false;
  std::vector<std::string> stall_warnings_;
};

}  // namespace

RunResult simulate(const Scenario& scenario, const RunOptions& options) {
  try {
    return Simulation{scenario, options}.run();
  } catch (const LayoutError& error) {
    // The clock and the fabric do not know which file they are running.
    if (error.without_file() != error.what()) throw;
    throw LayoutError{scenario.origin, error.what()};
  }
}

std::vector<std::string> assemble(const Scenario& scenario) { return Simulation{scenario, {}}.warnings(); }

}  // namespace racksim
