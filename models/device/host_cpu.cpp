#include "models/device/host_cpu.hpp"

#include <algorithm>
#include <utility>

namespace racksim {

HostCpu::HostCpu(NodeId node, int cores, EventQueue& events, NodeSpeeds& speeds)
    : node_{node},
      core_count_{static_cast<std::size_t>(cores)},
      events_{&events},
      speeds_{&speeds},
      cores_{[this](std::uint32_t slot) { finish(slot); }} {
  speeds.watch(node, *this);
}

void HostCpu::submit(Duration work, HostListener& listener, std::uint32_t tag, Duration pause_mark) {
  const Job job{work, &listener, tag, pause_mark};
  if (cores_.in_use() < core_count_) {
    start(job);
  } else {
    waiting_.push_back(job);
  }
}

void HostCpu::cancel(const HostListener& listener, std::uint32_t tag) {
  const auto is_it = [&](const Job& job) { return job.listener == &listener && job.tag == tag; };
  if (const auto found = std::ranges::find_if(waiting_, is_it); found != waiting_.end()) {
    waiting_.erase(found);
    return;
  }
  for (std::uint32_t slot = 0; slot < cores_.size(); ++slot) {
    if (!cores_[slot].busy || !is_it(cores_[slot].job)) continue;
    events_->cancel(cores_.timer(slot));
    free_core(slot);
    return;
  }
}

void HostCpu::start(const Job& job) {
  const std::uint32_t slot = cores_.take();
  Core& core = cores_[slot];
  core.job = {job.work, job.listener, job.tag, time_paused() - job.pause_mark};
  core.start = events_->now();
  core.busy = true;
  run(slot, job.work);
}

void HostCpu::run(std::uint32_t slot, Duration work) {
  Core& core = cores_[slot];
  core.work_left = work;
  core.end = speed_ == 0 ? Instant::never() : events_->now() + (speed_ == 1 ? work : work.scaled(1 / speed_));
  events_->schedule(cores_.timer(slot), core.end, Phase::completion);
}

void HostCpu::finish(std::uint32_t slot) {
  const Job job = cores_[slot].job;
  const Duration taken = events_->now() - cores_[slot].start;
  free_core(slot);
  job.listener->on_host_done(job.tag, std::max(Duration{}, taken - job.work) + job.pause_mark);
}

void HostCpu::free_core(std::uint32_t slot) {
  core_ticks_ += real((events_->now() - cores_[slot].start).ticks());
  cores_[slot].busy = false;
  cores_.give_back(slot);
  if (waiting_.empty()) return;
  start(waiting_.front());
  waiting_.pop_front();
}

Duration HostCpu::time_paused() const {
  return speed_ == 0 ? past_pauses_ + (events_->now() - speed_since_) : past_pauses_;
}

void HostCpu::on_speed_changed() {
  past_pauses_ = time_paused();
  speed_since_ = events_->now();
  const double before = std::exchange(speed_, speeds_->of(node_));
  for (std::uint32_t slot = 0; slot < cores_.size(); ++slot) {
    const Core& core = cores_[slot];
    if (core.busy) run(slot, before == 0 ? core.work_left : (core.end - events_->now()).scaled(before));
  }
}

}  // namespace racksim
