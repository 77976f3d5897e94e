#include "sim/run/simulation.hpp"

#include <algorithm>
#include <map>
#include <new>
#include <set>
#include <unordered_map>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/run/backlog_limit.hpp"
#include "sim/run/loaded_rack.hpp"
#include "sim/run/measuring/caveats.hpp"
#include "sim/run/measuring/energy.hpp"
#include "sim/run/measuring/load_meter.hpp"
#include "sim/run/measuring/recorder.hpp"
#include "sim/run/measuring/traffic_tally.hpp"
#include "sim/run/measuring/workload_tally.hpp"
#include "sim/run/rough_capacity/plan.hpp"
#include "sim/run/settling/lasting_load.hpp"
#include "sim/run/settling/lead_in.hpp"
#include "sim/run/stall_watch.hpp"
#include "sim/run/tables/fault_table.hpp"
#include "sim/run/tables/request_log.hpp"
#include "sim/run/tables/system_tables.hpp"
#include "sim/run/tables/window_table.hpp"

namespace racksim {
namespace {

constexpr std::uint64_t events_between_progress = 1U << 14U;
/// What may be sent to keep the load on, unless the run is longer than this already.
constexpr std::int64_t usual_unreported = 2'000'000;

struct Unanswered {
  Ticket ticket;
  RequestShape shape;
  Instant arrival;
};

/// Of a request that has completed; any other has the default.
struct Verdict {
  RequestMetrics metrics;
  bool is_good = false;
};

bool limits_gaps(const Scenario& scenario) {
  return std::ranges::any_of(scenario.workloads, [](const WorkloadSpec& workload) {
    return std::ranges::count(workload.slo.objectives, Metric::itl, &Objective::metric) > 0;
  });
}

/// Whether data ranks or speculating requests each report the same step.
bool repeats_gaps(const Scenario& scenario) {
  return std::ranges::any_of(scenario.deployments, [](const DeploymentSpec& spec) {
    return spec.llm() != nullptr && (spec.llm()->shard.data > 1 || spec.llm()->speculation.tokens > 0);
  });
}

/// A scenario on the clock of its run.
struct Setting {
  Setting(const Scenario& given, const LeadIn& its_lead_in)
      : as_given{&given},
        scenario{after_lead_in(given, its_lead_in)},
        lead_in{&its_lead_in},
        early_traffic{lead_in_traffic(given, its_lead_in)},
        stationary{is_stationary(given)} {}

  const Scenario* as_given;
  Scenario scenario;
  const LeadIn* lead_in;
  std::vector<TrafficSpec> early_traffic;
  bool stationary;
};

class Simulation final : private LoadedRack {
 public:
  Simulation(const Setting& setting, const RunOptions& options)
      : LoadedRack{setting.scenario, setting.early_traffic, options.shortcuts},
        setting_{&setting},
        lead_in_{*setting.lead_in},
        options_{&options},
        watch_{scenario(), rack(), [this] { return expects_more(); }},
        meters_{make_meters(setting)},
        recorder_{scenario(), rack(), measured_from(), options.keep_rows, options.step_log},
        traffic_tally_{scenario(), options.keep_rows},
        histories_(meters_.size()),
        caveats_{scenario(), lead_in_, setting.stationary, histories_},
        reporting_{meters_.size()} {
    if (options.keep_rows) log_.emplace(scenario());
    if (options.shortcuts && !options.keep_rows && !options.on_completed && !limits_gaps(scenario()))
      ignore_longest_gaps();
    recorder_.rehearse_with([&setting](const Recorder::RowLimit& limit) {
      const RunOptions without_rows;
      Simulation rehearsal{setting, without_rows};
      rehearsal.recorder_.enforce(limit);
      rehearsal.play();
    });
    const bool merges_gaps = repeats_gaps(scenario());
    const auto steps = std::make_shared<PackedGaps::Steps>();
    for (const WorkloadSpec& workload : scenario().workloads) {
      tallies_.emplace_back(workload, scenario().deployments[workload.target].llm() != nullptr,
                            scenario().zero, options.shortcuts);
      if (options.shortcuts && scenario().workloads.size() > 1) tallies_.back().pack_gaps(steps);
      if (merges_gaps) tallies_.back().merge_equal_gaps();
      if (workload.source.stays_on) rack().events.schedule(stop_, workload.source.stop, Phase::fault);
    }
    if (lead_in_.length > Duration{}) rack().events.schedule(zero_, scenario().zero, Phase::fault);
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> warnings = scenario().warnings;
    for (std::size_t index = 0; index < rack().fleets.size(); ++index) {
      const DeploymentSpec& spec = scenario().deployments[index];
      if ((spec.llm() == nullptr && spec.pass() == nullptr) ||
          rack().fleets[index]->replicas().every_replica_has_host())
        continue;
      warnings.push_back(fmt::format(
          "deployments.{}: no host reaches a replica, so its requests spend no time on a host CPU or link",
          spec.name));
    }
    return warnings;
  }

  RunResult run() {
    play();
    if (!unanswered_.empty() && recorder_.last().at > stalled_at_) leave_out_stall();
    return summarise();
  }

  /// The deployment with the most requests in flight, and how many.
  [[nodiscard]] std::pair<std::size_t, std::size_t> deepest_backlog() const {
    std::pair<std::size_t, std::size_t> deepest;
    for (const auto& [entry, deployment] : rack().deployments) {
      if (deployment.in_flight() > deepest.second) deepest = {entry, deployment.in_flight()};
    }
    return deepest;
  }

 private:
  void play() {
    while (zero_.pending()) fire_events(next_progress_);
    review_everyone();
    review();
    while ((in_flight_ > 0 || reporting_ > 0) && !watch_.stalled()) {
      fire_events(next_progress_);
      if (!to_review_.empty()) review();
    }
    for (std::size_t workload = 0; workload < meters_.size(); ++workload) end_reporting(workload);
    give_up_requests();
    count_open_sessions();
    if (!meters_.empty()) {
      recorder_.finish(unreported_ > 0);
      for (const auto& source : sources()) source->switch_off();
      for (const auto& source : traffic()) source->stop_repeating();
    }
    watch_.watch_traffic();
    while (!std::ranges::all_of(traffic(), &BackgroundLoad::done) && !watch_.stalled()) fire_events(0);
    give_up_traffic();
    rack().audit();
    if (meters_.empty()) recorder_.finish(false);
  }

  /// Only the end shows that a wait was for nothing, so a second run takes the reading from before it.
  void leave_out_stall() {
    const RunOptions without_rows{.shortcuts = options_->shortcuts};
    Simulation again{*setting_, without_rows};
    again.recorder_.end_at(stalled_at_);
    again.play();
    recorder_.end_as(again.recorder_);
  }

  [[nodiscard]] std::vector<LoadMeter> make_meters(const Setting& setting) const {
    std::vector<LoadMeter> meters;
    meters.reserve(scenario().workloads.size());
    for (std::size_t index = 0; index < scenario().workloads.size(); ++index)
      meters.emplace_back(scenario(), index, lead_in_.workloads[index], target_of(index), setting.stationary);
    return meters;
  }

  [[nodiscard]] bool is_whole() const { return scenario().measure == Measure::whole; }

  [[nodiscard]] Instant measured_from() const {
    if (meters_.empty() || is_whole()) return scenario().warmup_end;
    return std::ranges::min_element(meters_, {}, &LoadMeter::start)->start();
  }

  /// At least one. Whatever could end a loop of `play`, or needs a review, must `observe`.
  void fire_events(std::uint64_t until_fired) {
    EventQueue& events = rack().events;
    const Instant next_reading = recorder_.catch_up();
    events.unobserved_until(options_->shortcuts ? next_reading : Instant{});
    if (!events.fire_unobserved(options_->audit ? 0 : until_fired))
      report_bug(
          fmt::format("an event is pending while work is left; {} requests wait for none", in_flight_));
    if (options_->audit) rack().audit();
    if (events.fired() < next_progress_) return;
    next_progress_ = events.fired() + events_between_progress;
    if (options_->on_progress) options_->on_progress(progress());
  }

  [[nodiscard]] bool expects_more() const {
    if (requests_over_) return std::ranges::any_of(traffic(), &BackgroundLoad::has_plans);
    for (std::size_t index = 0; index < sources().size(); ++index) {
      const bool will_time_out =
          scenario().workloads[index].client.timeout && histories_[index].unanswered > 0;
      if (will_time_out || sources()[index]->has_more()) return true;
    }
    return false;
  }

  void ask_review(std::uint32_t workload) {
    to_review_.push_back(workload);
    rack().events.observe();
  }

  void review_everyone() {
    for (std::uint32_t workload = 0; workload < meters_.size(); ++workload) ask_review(workload);
  }

  /// Between events, when a source has planned what follows its last one.
  void review() {
    for (const std::uint32_t workload : to_review_) {
      if (!sources()[workload]->reports_more()) end_reporting(workload);
    }
    to_review_.clear();
    if (reporting_ > 0 || measured_time_over_ || is_whole() || meters_.empty()) return;
    measured_time_over_ = std::ranges::all_of(meters_, [&](const LoadMeter& meter) {
      // Beside a healthy tenant, an overloaded one's backlog is a drain.
      return meter.is_over() ||
             (meter.is_overloaded() && !std::ranges::all_of(meters_, &LoadMeter::is_overloaded));
    });
    if (measured_time_over_) recorder_.end_at(now());
  }

  void end_reporting(std::size_t workload) {
    ArrivalHistory& history = histories_[workload];
    if (std::exchange(history.all_reported, true)) return;
    history.backlog_is_deep = has_deep_backlog(target_of(workload));
    const bool overloaded = caveats_.overloaded(workload);
    meters_[workload].end_arrivals(now(), overloaded);
    if (overloaded) switch_off(workload);
    if (--reporting_ > 0) return;
    // A request that is passed over for ever must not keep the load on for ever.
    constexpr double longest_requests = 4;
    switch_off_at_ = now().after_seconds(
        std::max(longest_requests * lead_in_.longest_request.seconds(), (now() - Instant{}).seconds()));
  }

  void switch_off(std::size_t workload) {
    sources()[workload]->switch_off();
    histories_[workload].switched_off = true;
  }

  /// The models keep them, so all that is known of their time is that faults took it.
  void give_up_requests() {
    if (!unanswered_.empty()) {
      stalled_at_ = std::max(last_ending_,
                             std::ranges::max(histories_, {}, &ArrivalHistory::last_reported).last_reported);
      if (stalled_at_ <= measured_from()) stalled_at_ = now();  // There would be no time to measure.
      stall_warnings_.push_back(fmt::format("faults: {}, so the run ended with {} unfinished",
                                            watch_.reason(), counted(std::ssize(unanswered_), "request")));
    }
    const std::map<std::int64_t, Unanswered> in_order(unanswered_.begin(), unanswered_.end());
    std::set<std::uint64_t> stalled_sessions;
    for (const auto& [id, left] : in_order) {
      Request request{
          .ticket = left.ticket, .shape = left.shape, .arrival = left.arrival, .accounted = left.arrival};
      request.charge(Cause::fault, now());
      record(request, {Outcome::unfinished, "stalled"});
      const TurnPlace& place = left.shape.place;
      if (left.ticket.measured && place.in_conversation() &&
          sources()[left.ticket.workload]->sessions().is_open(place) &&
          stalled_sessions.insert(session_key(left.ticket.workload, place.session)).second) {
        tallies_[left.ticket.workload].add_session(
            {.ending = EndedSession::Ending::abandoned, .last_arrival = left.arrival}, now());
      }
    }
    requests_over_ = true;
  }

  void count_open_sessions() {
    for (std::size_t workload = 0; workload < tallies_.size(); ++workload) {
      const std::vector<double> ages_s = sources()[workload]->sessions().unfinished_ages_s();
      open_sessions_.push_back(std::ssize(ages_s));
      // In a steady state the sessions of the lead-in stand for them.
      if (scenario().workloads[workload].source.leads_in && caveats_.why_unsteady(workload).empty()) continue;
      tallies_[workload].add_unfinished_sessions(ages_s, meters_[workload].last_arrival());
    }
  }

  void give_up_traffic() {
    for (std::size_t index = 0; index < traffic().size(); ++index) {
      const std::vector<FlowRecord> left = traffic()[index]->undelivered();
      if (left.empty()) continue;
      for (const FlowRecord& flow : left) traffic_tally_.add(index, flow);
      const TrafficSpec& spec = scenario().traffic[index];
      const std::string lost = std::holds_alternative<Training>(spec.pattern)
                                   ? "a step unfinished"
                                   : counted(std::ssize(left), "transfer") + " undelivered";
      stall_warnings_.push_back(
          fmt::format("traffic.{}: {}, so the run ended with {}", spec.name, watch_.reason(), lost));
    }
  }

  [[nodiscard]] double progress() const {
    double done = 1;
    for (const auto& source : sources()) done = std::min(done, source->progress());
    if (!sources().empty()) return done * real(rows_ - in_flight_) / std::max(1.0, real(rows_));
    for (const auto& source : traffic()) done = std::min(done, source->progress());
    return done;
  }

  // Inlined into its source, it loses its profile in GCC 12, and is compiled as if it never ran.
  [[gnu::noinline]] void on_arrival(std::uint32_t workload, const RequestShape& shape,
                                    bool reported) override {
    ArrivalHistory& history = histories_[workload];
    Ticket ticket{arrivals_++, workload, reported && now() >= scenario().warmup_end,
                  &scenario().workloads[workload].tenant};
    watch_.note_progress();
    history.last = now();
    if (reported) {
      ticket.row = rows_++;
      history.last_reported = now();
      ++in_flight_;
      if (!scenario().faults.empty()) unanswered_.emplace(ticket.id, Unanswered{ticket, shape, now()});
      history.note_arrival(target_of(workload));
      if (!sources()[workload]->is_sure_to_report()) ask_review(workload);
    } else if (now() >= scenario().zero) {
      bound_unreported();
    }
    if (ticket.measured) {
      tallies_[workload].add_arrival(now());
      meters_[workload].add_arrival(now());
    }
    ++history.unanswered;
    submit(ticket, shape);
  }

  void bound_unreported() {
    ++unreported_;
    if (now() < switch_off_at_ && unreported_ <= std::max(usual_unreported, arrivals_ - unreported_)) return;
    for (std::size_t workload = 0; workload < histories_.size(); ++workload) {
      if (histories_[workload].all_reported) switch_off(workload);
    }
  }

  void on_attempt_ended(const Request& /*attempt*/, const Ending& /*ending*/) override {
    watch_.note_progress();
  }

  void on_concluded(const Request& request, const Ending& ending) override {
    if (requests_over_) return;  // It is not reported, or has been counted as unfinished.
    --histories_[request.ticket.workload].unanswered;
    const RequestSource& source = *sources()[request.ticket.workload];
    if (now() >= scenario().zero && !source.is_sure_to_report() && !source.plans_to_report())
      ask_review(request.ticket.workload);
    LoadMeter& meter = meters_[request.ticket.workload];
    const bool is_served = ending.outcome == Outcome::completed && now() > meter.served_from();
    const bool is_reported = request.ticket.row >= 0;
    if (!is_reported && !is_served) return;
    const Verdict verdict = judge(request, ending);
    if (is_served) meter.add_served(request, verdict.is_good, now());
    if (!is_reported) return;
    record(request, ending, verdict);
    last_ending_ = now();
    if (!unanswered_.empty()) unanswered_.erase(request.ticket.id);
    if (--in_flight_ == 0) rack().events.observe();
  }

  void on_session_ended(std::uint32_t workload, const EndedSession& session) override {
    if (requests_over_) return;
    if (now() >= scenario().zero) ask_review(workload);
    if (session.reported && session.last_arrival >= scenario().warmup_end)
      tallies_[workload].add_session(session, now());
  }

  [[nodiscard]] Verdict judge(const Request& request, const Ending& ending) const {
    const WorkloadTally& tally = tallies_[request.ticket.workload];
    const bool completed = ending.outcome == Outcome::completed;
    Verdict verdict{completed ? RequestMetrics{request, now(), tally.has_tokens()} : RequestMetrics{}};
    verdict.is_good = completed && tally.is_good(verdict.metrics);
    return verdict;
  }

  void record(const Request& request, const Ending& ending, const Verdict& verdict = {}) {
    WorkloadTally& tally = tallies_[request.ticket.workload];
    const bool completed = ending.outcome == Outcome::completed;
    if (request.ticket.measured)
      meters_[request.ticket.workload].add_ending(request, ending, std::min(now(), stalled_at_));
    if (request.ticket.measured && completed) tally.add_completion(request, verdict.metrics, verdict.is_good);
    if (request.ticket.measured && !completed) tally.add_loss(request, ending);
    if (log_) log_->add(request, ending, verdict.metrics, verdict.is_good);
    if (!completed || !options_->on_completed) return;
    Request from_zero = request;
    for (Instant* at : {&from_zero.arrival, &from_zero.queued}) *at = scenario().from_zero(*at);
    options_->on_completed(from_zero);
  }

  void on_gaps(std::uint32_t workload, const TokenGaps& gaps) override { tallies_[workload].add_gaps(gaps); }
  void on_flow(std::size_t source, const FlowRecord& flow) override { traffic_tally_.add(source, flow); }

  [[nodiscard]] Rates rates_of(std::size_t workload) const {
    const LoadMeter& meter = meters_[workload];
    if (is_whole()) return meter.whole_rates(recorder_.last().at);
    return meter.rates(sources()[workload]->mean_think_s(), [&](double rate_per_s) {
      return is_within_rough_capacity(*setting_->as_given, scenario().workloads[workload].target, rate_per_s);
    });
  }

  [[nodiscard]] WorkloadSummary summarise_workload(std::size_t workload, const Rates& rates) {
    const std::string because = caveats_.why_unsteady(workload);
    WorkloadSummary summary =
        tallies_[workload].summary(rates.span_s, rates.sending_s, options_->intervals && because.empty());
    summary.offered_per_s = rates.offered_per_s;
    if (summary.sessions) summary.sessions->open = open_sessions_[workload];
    if (const std::optional<Served>& served = rates.served) {
      summary.throughput_per_s = served->completed / served->span_s;
      summary.goodput_per_s = served->good / served->span_s;
      if (summary.has_tokens) {
        summary.input_tokens_per_s = served->input_tokens / served->span_s;
        summary.output_tokens_per_s = served->output_tokens / served->span_s;
      }
    }
    summary.overloaded = caveats_.overloaded(workload) || caveats_.collapses(workload);
    summary.no_intervals_because = because;
    summary.max_rejected = scenario().workloads[workload].slo.max_rejected;
    summary.max_abandoned = scenario().workloads[workload].slo.max_abandoned;
    summary.band = scenario().band_of(scenario().workloads[workload]);
    if (summary.overloaded && !is_whole()) summary.miss_slo();
    return summary;
  }

  [[nodiscard]] MeasuredTime measured_time(const std::vector<Rates>& rates) const {
    MeasuredTime time{(recorder_.last().at - recorder_.first().at).seconds(), std::vector(rates.size(), 1.0)};
    if (is_whole() || rates.empty()) return time;
    const auto late_s = [&](std::size_t workload) {
      return (meters_[workload].start() - measured_from()).seconds();
    };
    const bool all_overloaded = std::ranges::all_of(meters_, &LoadMeter::is_overloaded);
    time.span_s = 0;
    for (std::size_t workload = 0; workload < rates.size(); ++workload) {
      const double on_s = all_overloaded ? rates[workload].span_s : rates[workload].on_s;
      if (on_s > 0) time.span_s = std::max(time.span_s, late_s(workload) + on_s);
    }
    for (std::size_t workload = 0; workload < rates.size() && time.span_s > 0; ++workload) {
      const Instant until = caveats_.stayed_on(workload) ? Instant::never() : histories_[workload].last;
      const double on_s = std::max(rates[workload].span_s, (until - meters_[workload].start()).seconds());
      time.shares_on[workload] = std::max(0.0, std::min(on_s, time.span_s - late_s(workload)) / time.span_s);
    }
    return time;
  }

  RunResult summarise() {
    const Instant end = scenario().from_zero(now());
    RunResult result{scenario().seed, end.seconds(), rack().events.fired(), warnings()};
    result.lead_in_s = lead_in_.length.seconds();
    std::ranges::copy(lead_in_.warnings, std::back_inserter(result.warnings));
    for (const auto& source : traffic()) caveats_.note_traffic(source->fell_behind());
    for (const ArrivalHistory& history : histories_)
      result.last_reported_arrival =
          std::max(result.last_reported_arrival, scenario().from_zero(history.last_reported));
    judge_lasting_load(*setting_->as_given, result.last_reported_arrival, lead_in_);
    std::vector<Rates> rates;
    for (std::size_t workload = 0; workload < meters_.size(); ++workload)
      result.workloads.push_back(summarise_workload(workload, rates.emplace_back(rates_of(workload))));
    result.traffic = traffic_tally_.summaries();
    const UsageReading& first = recorder_.first();
    const UsageReading& last = recorder_.last();
    report_usage(scenario(), first, last, result);
    for (std::size_t index = 0; index < result.deployments.size(); ++index)
      result.deployments[index].basis = scenario().device_bases.at(index);
    if (options_->open_loop_bands) add_open_loops(*setting_->as_given, rack().fabric, result);
    for (const std::string& warning : rack().fabric.warnings())
      result.warnings.push_back("run.fabric: " + warning);
    report_energy(scenario(), rack().power, first.energy, last.energy, measured_time(rates), result);
    std::ranges::copy(stall_warnings_, std::back_inserter(result.warnings));
    caveats_.add_warnings(result, *rack().faults);
    if (!log_) return result;
    Table wiring = wiring_table(scenario().topology, rack().fabric, first, last);
    result.tables.push_back(std::move(*log_).table());
    result.tables.push_back(std::move(traffic_tally_).table());
    result.tables.push_back(window_table(result.tables.front(), recorder_.window(), end));
    std::ranges::move(std::move(recorder_).series_tables(), std::back_inserter(result.tables));
    result.tables.push_back(fault_table(scenario(), rack().faults->log(), now()));
    result.tables.push_back(nodes_table(scenario().topology));
    result.tables.push_back(std::move(wiring));
    return result;
  }

  const Setting* setting_;
  LeadIn lead_in_;
  const RunOptions* options_;
  StallWatch watch_;
  std::vector<LoadMeter> meters_;
  Recorder recorder_;
  std::vector<WorkloadTally> tallies_;
  TrafficTally traffic_tally_;
  std::vector<ArrivalHistory> histories_;
  std::vector<std::int64_t> open_sessions_;
  Caveats caveats_;
  std::optional<RequestLog> log_;
  Timer zero_{[this] { rack().events.observe(); }};
  Timer stop_{[this] { review_everyone(); }};
  std::vector<std::uint32_t> to_review_;  ///< Workloads that may have sent their last reported request.
  std::size_t reporting_;                 ///< Workloads that may still send a request that is reported.
  std::uint64_t next_progress_ = events_between_progress;  ///< In events.
  std::int64_t arrivals_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t in_flight_ = 0;   ///< Of those that are reported.
  std::int64_t unreported_ = 0;  ///< Since time zero.
  Instant switch_off_at_ = Instant::never();
  Instant last_ending_;                    ///< Of a request that is reported.
  Instant stalled_at_ = Instant::never();  ///< The last arrival or ending, if requests are left unfinished.
  /// Kept only where faults could leave some unfinished.
  std::unordered_map<std::int64_t, Unanswered> unanswered_;
  bool measured_time_over_ = false;
  bool requests_over_ = false;
  std::vector<std::string> stall_warnings_;
};

/// A backlog that nothing foretold can fill a capped memory before it reaches its own limit.
RunResult run_within_memory(const Setting& setting, const RunOptions& options) {
  constexpr std::size_t heavy_backlog = 100'000;
  auto simulation = std::make_unique<Simulation>(setting, options);
  try {
    return simulation->run();
  } catch (const std::bad_alloc&) {
    const auto [entry, in_flight] = simulation->deepest_backlog();
    if (in_flight < heavy_backlog) throw;
    simulation.reset();
    throw EnvironmentError{
        fmt::format("{}: out of memory with {} in flight; lower the load, send fewer or tighten admission",
                    setting.scenario.deployments[entry].origin.text(),
                    counted(static_cast<std::int64_t>(in_flight), "request"))};
  }
}

}  // namespace

RunResult simulate(const Scenario& scenario, const RunOptions& options) {
  refuse_certain_backlog(scenario);  // Before the pilot runs too.
  return simulate(scenario, find_lead_in(scenario), options);
}

RunResult simulate(const Scenario& scenario, const LeadIn& lead_in, const RunOptions& options) {
  try {
    refuse_certain_backlog(scenario);
    return run_within_memory(Setting{scenario, lead_in}, options);
  } catch (const LayoutError& error) {
    // The clock and the fabric do not know which file they are running.
    if (error.without_file() != error.what()) throw;
    throw LayoutError{scenario.origin, error.what()};
  }
}

std::vector<std::string> assemble(const Scenario& scenario) {
  const LeadIn none = no_lead_in(scenario);
  const Setting setting{scenario, none};
  return Simulation{setting, {}}.warnings();
}

}  // namespace racksim
