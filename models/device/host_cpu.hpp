// A host's cores as one first-come, first-served queue. Caches and memory bandwidth are left out.
#pragma once

#include <cstdint>
#include <deque>

#include "models/device/node_speeds.hpp"
#include "sim/core/event_queue.hpp"
#include "sim/core/timed_pool.hpp"

namespace racksim {

class HostListener {
 public:
  virtual ~HostListener() = default;
  /// The last call of its event. `slowed` is the part of the job's time that a slow or paused host added.
  virtual void on_host_done(std::uint32_t tag, Duration slowed) = 0;
};

class HostCpu final : private SpeedListener {
 public:
  HostCpu(NodeId node, int cores, EventQueue& events, NodeSpeeds& speeds);

  /// `pause_mark` is `time_paused` when the job began to wait.
  void submit(Duration work, HostListener& listener, std::uint32_t tag, Duration pause_mark);
  /// Drops a job that has not ended, without telling its listener.
  void cancel(const HostListener& listener, std::uint32_t tag);
  void prefetch(int stage) const { cores_.prefetch(stage); }

  /// Core-seconds of finished jobs, over the number of cores.
  [[nodiscard]] double busy_seconds() const { return core_ticks_ / ticks_per_second / real(core_count_); }
  [[nodiscard]] std::int64_t waiting() const { return std::ssize(waiting_); }
  [[nodiscard]] Duration time_paused() const;

 private:
  struct Job {
    Duration work;
    HostListener* listener = nullptr;
    std::uint32_t tag = 0;
    Duration
        pause_mark;  ///< `time_paused` when it was submitted, and once it runs, how much of that it waited.
  };
  struct Core {
    Job job;
    Instant start;
    Instant end;         ///< Never, while the host is paused.
    Duration work_left;  ///< While the host is paused.
    bool busy = false;
  };

  void start(const Job& job);
  void run(std::uint32_t slot, Duration work);
  void finish(std::uint32_t slot);
  void free_core(std::uint32_t slot);
  void on_speed_changed() override;

  NodeId node_;
  std::size_t core_count_;
  EventQueue* events_;
  const NodeSpeeds* speeds_;
  double speed_ = 1;
  Instant speed_since_;
  Duration past_pauses_;
  TimedPool<Core> cores_;
  std::deque<Job> waiting_;
  double core_ticks_ = 0;  ///< Of all the cores, so they could outlast the clock.
};

}  // namespace racksim
