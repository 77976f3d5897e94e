// A training job: steps of compute, each with one collective whose legs are real flows. The collective starts
// when `overlap` of the compute is still to run, and the next step when both are done.
#pragma once

#include <vector>

#include "models/engine/execution/step_clock.hpp"
#include "models/fabric/collectives/collective.hpp"
#include "models/traffic/background_load.hpp"

namespace racksim {

class TrainingJob final : public BackgroundLoad, private StepListener, private TransferListener {
 public:
  TrainingJob(const TrafficSpec& spec, LoadSetting setting);

  /// The step under way finishes, but is not reported: the load that it met has gone.
  void stop_repeating() override { stopped_ = true; }
  [[nodiscard]] bool done() const override { return !in_step_ && (stopped_ || !clock_.awake()); }
  [[nodiscard]] bool has_plans() const override;
  [[nodiscard]] std::vector<FlowRecord> undelivered() const override;
  [[nodiscard]] double progress() const override;

 private:
  void on_dispatch() override;
  void on_steps(const StepRun& step_run) override;
  void on_delivered(std::uint64_t tag, const FabricTime& time) override;
  void compute_for(double seconds);
  void start_stage();
  void end_stage();
  void end_part();

  const TrafficSpec* spec_;
  const Training* training_;
  LoadSetting setting_;
  std::vector<CollectiveStage> stages_;
  RandomStream compute_times_;
  StepClock clock_;
  Timer between_stages_{[this] { start_stage(); }};
  bool stopped_ = false;
  bool in_step_ = false;
  std::int64_t steps_ = 0;
  Instant step_start_;
  double overlapped_s_ = 0;
  int parts_left_ = 0;  ///< Of the overlapped compute and the collective, once those have begun.
  std::size_t next_stage_ = 0;
  std::size_t legs_under_way_ = 0;
};

}  // namespace racksim
