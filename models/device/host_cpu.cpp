#include "models/device/host_cpu.hpp"

#include <algorithm>

namespace racksim {

HostCpu::HostCpu(NodeId node, int cores, EventQueue& events, NodeSpeeds& speeds)
    : node_{node},
      core_count_{static_cast<std::size_t>(cores)},
      events_{&events},
      speeds_{&speeds},
      cores_{[this](std::uint32_t slot) { finish(slot); }} {
  speeds.watch(node, *this);
}

void HostCpu::submit(Duration work, HostListener& listener, std::uint32_t tag) {
  const Job job{work, &listener, tag};
  if (cores_.in_use() < core_count_) {
    start(job);
  } else {
    waiting_.push_back(job);
  }
}

void HostCpu::start(const Job& job) {
  const std::uint32_t slot = cores_.take();
  Core& core = cores_[slot];
  core.job = job;
  core.start = events_->now();
  core.end = core.start + (speed_ == 1 ? job.work : job.work.scaled(1 / speed_));
  events_->schedule(cores_.timer(slot), core.end, Phase::completion);
}

void HostCpu::finish(std::uint32_t slot) {
  const Job job = cores_[slot].job;
  const Duration taken = events_->now() - cores_[slot].start;
  core_seconds_ += taken.seconds();
  cores_.give_back(slot);
  if (!waiting_.empty()) {
    start(waiting_.front());
    waiting_.pop_front();
  }
  job.listener->on_host_done(job.tag, std::max(Duration{}, taken - job.work));
}

void HostCpu::on_speed_changed() {
  const double stretch = speed_ / speeds_->of(node_);
  speed_ = speeds_->of(node_);
  for (std::size_t slot = 0; slot < cores_.size(); ++slot) {
    Core& core = cores_[slot];
    if (!cores_.timer(slot).pending()) continue;
    core.end = events_->now() + (core.end - events_->now()).scaled(stretch);
    events_->schedule(cores_.timer(slot), core.end, Phase::completion);
  }
}

}  // namespace racksim
