// Times a replica's steps. A step's cost is a line in the tokens of context that it reads, in whole ticks, so
// a run of decode steps has an exact sum and needs one event. The slowest device sets the pace; when the pace
// changes, what remains of the current step is rescaled. A step pauses while a node stands still or the
// fabric has no path for it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/device/node_speeds.hpp"
#include "models/engine/execution/step_cost.hpp"
#include "models/fabric/fabric.hpp"

namespace racksim {

/// Consecutive steps that have ended.
struct StepRun {
  std::int64_t steps = 1;
  StepTime time;  ///< Of all of them.
  Duration first;
  Duration growth;  ///< Of each step over the one before.
  Instant end;
  bool more = false;  ///< Whether the run goes on, its next step having begun.
};

class StepListener : public Prefetcher {
 public:
  /// The devices are free: start a run, or leave them idle.
  virtual void on_dispatch() = 0;
  virtual void on_steps(const StepRun& step_run) = 0;
  void prefetch(int /*stage*/) const override {}
};

class StepLog {
 public:
  virtual ~StepLog() = default;
  virtual void add(std::span<const NodeId> devices, const StepRun& step_run) = 0;
};

class ScaleUpWiring;

/// What a replica runs on.
struct Site {
  const Topology* topology = nullptr;
  EventQueue* events = nullptr;
  Fabric* fabric = nullptr;
  NodeSpeeds* speeds = nullptr;
  std::vector<NodeId> devices;
  std::optional<NodeId> host;
  ClassId traffic_class = 0;
  const ScaleUpWiring* wiring = nullptr;  ///< Shared, to save working it out for each replica.
  std::size_t replica = 0;                ///< Its place in its fleet.
};

class StepClock final : private SpeedListener, private DemandListener {
 public:
  StepClock(Site site, const Channels& channels, StepListener& listener);

  /// Asks for `on_dispatch` at that time, unless a run is started first. Only while idle.
  void dispatch_at(Instant at);

  /// Starts `steps` steps back to back; the context grows by `growth` tokens with each. It starts only one
  /// if the cost is no line.
  void start(const StepCost& cost, const ContextSize& context, const ContextSize& growth, std::int64_t steps);

  /// Reports the steps of the run that ended before now.
  void catch_up();
  /// Reports them too, and ends the run with the current step.
  void cut_short();
  /// Ends the run after at most so many of `steps_left`, which must be more than `unreported_steps`.
  void end_after(std::int64_t steps);
  /// Reports the steps that have ended and drops the one under way. The clock is then idle.
  void abandon();

  /// Whether the system has so many like it that their state is worth prefetching.
  [[nodiscard]] bool prefetches() const { return prefetches_; }
  void prefetch(int stage) const;
  [[nodiscard]] bool running() const { return steps_left_ > 0; }
  [[nodiscard]] std::int64_t steps_left() const { return steps_left_; }
  [[nodiscard]] bool awake() const { return timer_.pending() || paused_since_.has_value(); }
  [[nodiscard]] Duration busy_time() const;
  /// Those that `catch_up` would report.
  [[nodiscard]] std::int64_t unreported_steps() const {
    return steps_left_ < 2 ? 0 : steps_ended_by(elapsed());
  }

 private:
  /// What is added to each part of a `StepCost`.
  struct Slowing {
    StepDelay fixed;
    PerToken<StepDelay> per_token;
  };

  struct Channel {
    DemandId demand{};
    Burst burst;  ///< In the current step.
  };

  void on_timer();
  void dispatch();
  void withdraw_load();
  void report(std::int64_t steps);
  /// Returns whether the fabric may slow any of them.
  bool take_bursts(const StepCost& cost, bool load_changes);
  void clear_pace() {
    slowing_.reset();
    blocked_ = false;
  }
  /// After `clear_pace`.
  void set_pace();
  void slow_by_nodes();
  void slow_by_fabric(const Burst& burst, const Slowdown& slowdown);
  void repace();
  void arm_for_end();

  [[nodiscard]] StepDelay delay_reading(const ContextSize& context) const {
    return slowing_ ? slowing_->per_token.of(context) : StepDelay{};
  }
  [[nodiscard]] StepDelay delay_at(const ContextSize& context) const {
    return slowing_ ? slowing_->fixed + delay_reading(context) : StepDelay{};
  }
  /// Of the current run of steps, without the pause that it may be in.
  [[nodiscard]] Duration elapsed() const { return paused_since_.value_or(site_.events->now()) - step_start_; }
  /// Of so many steps from the current one on.
  [[nodiscard]] Work work_of(std::int64_t steps) const;
  [[nodiscard]] Activity activity() const override;
  [[nodiscard]] Duration length_of(std::int64_t steps) const;
  [[nodiscard]] std::int64_t steps_ended_by(Duration span) const;
  void on_speed_changed() override;
  void on_slowdown_changed() override { repace(); }
  [[nodiscard]] double unrecorded_burst_s(DemandId demand) const override;

  Site site_;
  StepListener* listener_;
  Timer timer_{[this] { on_timer(); }, listener_};
  std::vector<Channel> channels_;
  NodeId rank_;  ///< Among the steps that end in one tick.
  bool prefetches_;
  bool has_load_ = false;      ///< Whether the fabric was told of a step with `fixed_`.
  double device_stretch_ = 0;  ///< Added time over healthy time.
  double host_stretch_ = 0;
  Throttle throttle_;
  bool nodes_are_slow_ = false;  ///< By any of those three.
  bool stopped_ = false;         ///< Whether a node stands still.
  bool blocked_ = false;         ///< Whether the step needs a path that the fabric lacks.
  std::optional<Instant> paused_since_;

  Work fixed_;  ///< These three are as in the run's `StepCost`, with what is exposed.
  PerToken<KernelTicks> per_token_;
  Duration hidden_in_step_;
  Duration slack_;
  ContextSize context_;
  ContextSize context_growth_;  ///< These two are of each step over the one before, and only for a run.
  KernelTicks work_growth_;
  std::int64_t steps_left_ = 0;  ///< With the current one.
  Instant step_start_;
  Work step_work_;  ///< These three are of the current step.
  StepDelay step_delay_;
  Duration step_length_;
  Duration step_growth_;
  Duration busy_;
  Duration compute_;
  Duration memory_;
  Duration hidden_arithmetic_;
  std::optional<Slowing> slowing_;
};

}  // namespace racksim
