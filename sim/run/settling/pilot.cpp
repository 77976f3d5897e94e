#include "sim/run/settling/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "models/workload/rough_load.hpp"
#include "sim/run/settling/pilot_window.hpp"
#include "sim/run/settling/time_scales.hpp"
#include "sim/run/settling/trial_run.hpp"

namespace racksim {
namespace {

/// Once past the time scales, a load is judged as it stands after so many requests, or turnovers of its
/// batches.
constexpr double usual_budget = 200'000;
constexpr double budget_in_turnovers = 100;
/// What the time scales may cost.
constexpr double largest_budget = 10'000'000;
constexpr double longest_s = horizon_seconds / 10;

constexpr std::size_t samples_in_a_block = 16;

class Pilot final : private TrialRun {
 public:
  explicit Pilot(const Scenario& steady)
      : TrialRun{steady},
        scales_{time_scales(steady)},
        pauses_s_{scales_.load_s},
        session_s_(steady.workloads.size()),
        senders_(steady.workloads.size()) {
    for (std::size_t index = 0; index < senders_.size(); ++index) {
      const WorkloadSpec& workload = steady.workloads[index];
      if (!is_steady(workload.source.arrivals)) continue;
      Target& target = targets_[workload.target];
      if (target.workloads.empty()) target.healthy_backlog = healthy_backlog(workload.target);
      target.workloads.push_back(index);
      target.has_open_loop = target.has_open_loop || !is_closed(workload);
      senders_[index].target = &target;
    }
  }

  PilotFinding run() {
    finding_.workloads.resize(senders_.size());
    run_until(Instant::from_seconds(first_window_s()));
    do {
      observe_window();
    } while (!concludes());
    finding_.longest_request = longest_latency_;
    finding_.work_per_s = work() / now().seconds();
    for (const Target& target : targets_ | std::views::values) {
      for (const std::size_t index : target.workloads) {
        finding_.workloads[index].in_flight = target.window.in_flight.mean();
        finding_.workloads[index].kv_share = target.window.kv_share.mean();
        finding_.workloads[index].prefix_hit_share = target.window.prefix_hit_share.mean();
      }
    }
    finding_.settling = Duration::from_seconds(settling_s());
    return finding_;
  }

 private:
  struct Target {
    std::vector<std::size_t> workloads;
    bool has_open_loop = false;
    std::int64_t healthy_backlog = 0;
    std::int64_t ceiling = 0;  ///< On the requests in flight, when it was last worked out.
    PilotWindow window;
    PilotWindow earlier;
    double travel_s = 0;  ///< Of the attempts that ended in the window, on links that were free.
  };
  struct Sender {
    Target* target = nullptr;
    double admitted = 0;
    std::int64_t unanswered = 0;
    bool cache_filled = false;  ///< These are as the window began, or of the window alone.
    bool had_unanswered = false;
    double ended = 0;
    double completed = 0;
    double backlog_s = 0;
    double latency_s = 0;
  };

  [[nodiscard]] Duration window_length() const { return window_start_ - Instant{}; }

  [[nodiscard]] double settling_s() const {
    // Even arrivals hide the time that chance takes to build a queue, which is many times a latency.
    constexpr double latencies_to_forget = 200;
    const double shown_s = std::min(window_length().seconds(),
                                    scales_passed_s_ + latencies_to_forget * longest_latency_.seconds());
    // Batches go on sorting themselves by a few percent, too slowly for the pilot to see.
    constexpr double turnovers = 100;
    constexpr double affordable = 100'000;
    double latency_s = 0;
    for (const Target& target : targets_ | std::views::values) {
      latency_s = std::max(latency_s, target.window.in_flight.mean() * window_length().seconds() /
                                          std::max(1.0, target.window.all_ended()));
    }
    const double whole_s =
        std::floor(std::min({turnovers * latency_s, affordable / finding_.work_per_s, longest_s}));
    return std::max(shown_s, whole_s);
  }

  /// Short, and such that doubling it comes exactly to the longest time scale.
  [[nodiscard]] double first_window_s() const {
    constexpr double few_arrivals = 16;
    constexpr double shortest_s = 1e-9;
    double brief_s = 1e-3;
    for (const WorkloadSpec& workload : scenario().workloads)
      brief_s = std::min(brief_s, few_arrivals / mean_rate(workload.source.arrivals).value_or(1));
    // A little over, against rounding to ticks.
    double length_s = std::clamp(1.001 * std::max(scales_.load_s, scales_.service_s), brief_s, longest_s / 2);
    while (length_s > brief_s) length_s /= 2;
    return std::max(shortest_s, length_s);
  }

  void observe_window() {
    window_start_ = now();
    for (auto& [entry, target] : targets_) {
      target.earlier = std::exchange(target.window, {});
      target.travel_s = 0;
      target.window.unfinished_older = static_cast<std::int64_t>(rack().deployments.at(entry).in_flight());
    }
    for (std::size_t index = 0; index < senders_.size(); ++index) {
      Sender& sender = senders_[index];
      sender = {sender.target, sender.admitted, sender.unanswered,
                sender.admitted >= scales_.requests_to_fill_cache[index], sender.unanswered > 0};
    }
    for (std::size_t sample = 0; sample < Trend::blocks * samples_in_a_block; ++sample) {
      block_ = sample / samples_in_a_block;
      // At random within its slot, or it could keep step with even arrivals.
      const double share = (real(sample) + jitter_.uniform()) / (Trend::blocks * samples_in_a_block);
      run_until(window_start_ + window_length().scaled(share));
      for (auto& [entry, target] : targets_) {
        const Deployment& deployment = rack().deployments.at(entry);
        const QueueView load = deployment.load(true);
        const auto in_flight = real(deployment.in_flight());
        target.window.in_flight.add(block_, in_flight);
        target.window.waiting.add(block_, in_flight - real(load.running));
        target.window.kv_share.add(block_, load.kv_share);
      }
    }
    run_until(std::max(now(), window_start_ + window_length()));
    allow_for_answers();
  }

  /// A session lasts as long as its answers do, which only the run can tell.
  void allow_for_answers() {
    for (std::size_t index = 0; index < senders_.size(); ++index) {
      const SourceSpec& source = scenario().workloads[index].source;
      const Sender& sender = senders_[index];
      if (!source.has_sessions()) continue;
      // While nothing ends, all that is known is that a session outlasts the window.
      const double shown_s =
          sender.ended > 0 ? memory_s(source, sender.latency_s / sender.ended) : now().seconds();
      // A session that starves, or slows as a backlog grows, would outlast any window.
      session_s_[index] = work() < usual_budget ? shown_s : std::min(shown_s, session_s_[index]);
    }
    scales_.load_s = std::max(pauses_s_, std::ranges::max(session_s_));
  }

  /// How far the pilot has come.
  struct Maturity {
    bool scales_passed = false;
    bool can_saturate = false;  ///< Whether a backlog now says that the load is too high.
    bool may_end = false;
    bool must_end = false;
  };

  [[nodiscard]] Maturity maturity() const {
    const double window_s = window_length().seconds();
    const bool can_serve =
        window_s >= scales_.service_s && std::ranges::all_of(senders_, &Sender::cache_filled);
    const bool scales_passed = can_serve && window_s >= scales_.load_s;
    double running = 0;
    for (const Target& target : targets_ | std::views::values) running += target.window.running();
    const double scale_s = std::max(scales_.load_s, scales_.service_s);
    const bool out_of_reach = scale_s > longest_s || scale_s * work() / now().seconds() > 2 * largest_budget;
    const bool must_end =
        2 * work() > (out_of_reach ? usual_budget : largest_budget) || 2 * now().seconds() > longest_s;
    const bool may_end = scales_passed && 2 * work() > std::max(usual_budget, budget_in_turnovers * running);
    // A conversation's load only rises, but its saturated rate is that of turns of all lengths.
    return {scales_passed, scales_passed || (can_serve && 2 * work() > usual_budget), may_end, must_end};
  }

  /// Judges the window that has just ended.
  bool concludes() {
    finding_.traffic_piles_up.clear();
    for (const auto& source : traffic()) finding_.traffic_piles_up.push_back(source->fell_behind());
    if (std::ranges::count(finding_.traffic_piles_up, true) > 0) return true;
    const auto [scales_passed, can_saturate, may_end, must_end] = maturity();
    finding_.cut_short = must_end && !scales_passed;
    if (scales_passed_s_ == 0 && (scales_passed || must_end)) scales_passed_s_ = window_length().seconds();

    bool all_settle = true;
    bool any_overloaded = false;
    for (Target& target : targets_ | std::views::values) {
      const PilotWindow& window = target.window;
      finding_.stuck = finding_.stuck || is_stuck(window, may_end || must_end);
      const bool settles = scales_passed && has_settled(target);
      all_settle = all_settle && settles;
      const Stability stability = settles ? Stability::settles : Stability::unknown;
      for (const std::size_t index : target.workloads) finding_.workloads[index].stability = stability;
      const bool grows = may_end ? window.load_grew_since(target.earlier)
                                 : must_end && window.backlog_grew_since(target.earlier);
      if (target.has_open_loop && !settles && (grows || (can_saturate && window.is_saturated())))
        any_overloaded = mark_overloaded(target) || any_overloaded;
    }
    return all_settle || any_overloaded || finding_.stuck || may_end || must_end;
  }

  [[nodiscard]] bool has_settled(const Target& target) const {
    const PilotWindow& window = target.window;
    const bool load_is_level = target.has_open_loop ? window.load_is_level() : window.has_enough_arrivals();
    return load_is_level && window.caches_are_level() && window.unfinished_older == 0 &&
           longest_latency_ <= window_length();
  }

  [[nodiscard]] bool is_stuck(const PilotWindow& window, bool out_of_budget) const {
    constexpr double patience_s = 600;
    const bool silent =
        window.all_ended() == 0 && window_length().seconds() > std::max(patience_s, scales_.service_s);
    return !scenario().faults.empty() && window.unfinished_older > 0 && (silent || out_of_budget);
  }

  /// Marks the workloads that wait in the deployment's backlog; those that overtake it may be healthy.
  bool mark_overloaded(Target& target) {
    const PilotWindow& window = target.window;
    const double window_s = window_length().seconds();
    // Half the mean wait, by Little's law, since the backlog may have been growing.
    const double long_wait_s = window.waiting.lowest() * window_s / std::max(1.0, window.all_ended()) / 2;
    if (target.travel_s > long_wait_s * window.all_ended()) {
      target.healthy_backlog *= 4;  // They are not waiting, but on a long way to their replicas.
      return false;
    }
    const auto waits = [&](std::size_t index) {
      const Sender& sender = senders_[index];
      if (sender.ended == 0) return sender.had_unanswered;
      // Under LIFO those that end have not waited, so the ones that are left count too.
      const double passed_over_s = real(sender.unanswered) * window_s - sender.latency_s;
      return std::max(sender.backlog_s, passed_over_s) >= long_wait_s * sender.ended;
    };
    const bool any_waits = std::ranges::any_of(target.workloads, waits);
    bool any = false;
    for (const std::size_t index : target.workloads) {
      if (is_closed(scenario().workloads[index]) || (any_waits && !waits(index))) continue;
      any = true;
      finding_.workloads[index].stability = Stability::overloaded;
      // Holding arrivals back changes the mix of tenants.
      if (target.workloads.size() == 1)
        finding_.workloads[index].saturated = {senders_[index].completed, window_s};
    }
    return any;
  }

  /// Bounds the cost of an overload, whatever its size, by what the system can serve.
  bool holds_back(std::uint32_t workload, bool opens_session) {
    const WorkloadSpec& spec = scenario().workloads[workload];
    Target& target = *senders_[workload].target;
    const Deployment& deployment = target_of(workload);
    const auto in_flight = static_cast<std::int64_t>(deployment.in_flight());
    if (in_flight < target.ceiling || is_closed(spec)) return false;
    target.ceiling = 2 * deployment.load(false).running + target.healthy_backlog;
    // To cut sessions short changes the mix of turns, and frees places that a session limit holds.
    if (in_flight < (opens_session ? 1 : 2) * target.ceiling) return false;
    ++target.window.held_back.at(block_);
    constexpr double pause_share = 1.0 / 1024;
    if (!spec.source.has_sessions()) sources()[workload]->postpone(window_length().scaled(pause_share));
    return true;
  }

  void on_arrival(std::uint32_t workload, const RequestShape& shape, bool /*reported*/) override {
    if (holds_back(workload, shape.place.opens_session())) {
      turn_away(workload, shape);
      return;
    }
    Sender& sender = senders_[workload];
    ++sender.admitted;
    ++sender.unanswered;
    ++sender.target->window.arrivals;
    admit(workload, shape);
  }

  void on_concluded(const Request& request, const Ending& /*ending*/) override {
    --senders_[request.ticket.workload].unanswered;
    longest_latency_ = std::max(longest_latency_, now() - request.arrival);
  }

  void on_attempt_ended(const Request& attempt, const Ending& ending) override {
    Sender& sender = senders_[attempt.ticket.workload];
    PilotWindow& window = sender.target->window;
    if (attempt.arrival <= window_start_) --window.unfinished_older;
    if (attempt.arrival == now() && ending.outcome != Outcome::completed) return;
    ++window.ended.at(block_);
    ++sender.ended;
    sender.backlog_s += time_in_backlog(attempt).seconds();
    sender.latency_s += (now() - attempt.arrival).seconds();
    const Causes& early = attempt.ticket.tenant->has_tokens ? attempt.first_token_causes : attempt.causes;
    sender.target->travel_s += early[Cause::fabric].seconds();
    if (ending.outcome != Outcome::completed) return;
    ++sender.completed;
    if (attempt.shape.input_tokens > 0)
      window.prefix_hit_share.add(block_, real(attempt.cached_tokens) / real(attempt.shape.input_tokens));
  }

  TimeScales scales_;
  double pauses_s_;  ///< The load's time scale if answers took no time.
  std::vector<double> session_s_;
  std::map<std::size_t, Target> targets_;  ///< By the deployment that requests enter.
  std::vector<Sender> senders_;
  RandomStream jitter_{0, "pilot"};
  Instant window_start_;
  std::size_t block_ = 0;
  Duration longest_latency_;
  double scales_passed_s_ = 0;
  PilotFinding finding_;
};

}  // namespace

PilotFinding run_pilot(const Scenario& steady) { return Pilot{steady}.run(); }

}  // namespace racksim
