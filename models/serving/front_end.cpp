#include "models/serving/front_end.hpp"

#include <algorithm>

namespace racksim {

void FrontEnd::submit(Duration work, HostListener& listener, std::uint32_t tag) {
  listener_ = &listener;
  if (idle_ == 0) {
    waiting_.push_back({work, tag, cpu_->time_paused()});
    return;
  }
  --idle_;
  cpu_->submit(work, *this, tag, cpu_->time_paused());
}

void FrontEnd::cancel(std::uint32_t tag) {
  if (const auto found = std::ranges::find(waiting_, tag, &Job::tag); found != waiting_.end()) {
    waiting_.erase(found);
    return;
  }
  cpu_->cancel(*this, tag);
  start_next();
}

void FrontEnd::on_host_done(std::uint32_t tag, Duration slowed) {
  start_next();
  listener_->on_host_done(tag, slowed);
}

void FrontEnd::start_next() {
  if (waiting_.empty()) {
    ++idle_;
    return;
  }
  const Job job = waiting_.front();
  waiting_.pop_front();
  cpu_->submit(job.work, *this, job.tag, job.pause_mark);
}

}  // namespace racksim
