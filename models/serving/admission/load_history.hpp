// The load as it was a fixed time ago. Counts hold from one snapshot to the next; busy time, which grows
// between them, is interpolated.
#pragma once

#include <deque>
#include <tuple>

#include "models/serving/admission/policy.hpp"

namespace racksim {

class LoadHistory {
 public:
  explicit LoadHistory(Duration delay) : delay_{delay} {}

  void record(Instant now, const QueueView& queue) {
    if (delay_ == Duration{}) return;
    // Before the first snapshot nothing had arrived.
    if (snapshots_.empty()) snapshots_.push_back({Instant{}, {.replicas = queue.replicas}});
    snapshots_.push_back({now, queue});
    while (now - snapshots_[1].at >= delay_) snapshots_.pop_front();
  }

  /// Records the present load and returns the delayed one.
  QueueView delayed(Instant now, const QueueView& queue) {
    if (delay_ == Duration{}) return queue;
    record(now, queue);
    const Snapshot& before = snapshots_[0];
    const Snapshot& after = snapshots_[1];
    QueueView seen = before.queue;
    // The snapshot's is of some other request.
    seen.overtaken = queue.waiting > 0 ? queue.overtaken * seen.waiting / queue.waiting : 0;
    const double past_s = (now - before.at - delay_).seconds();
    if (past_s > 0)
      seen.busy_s += (after.queue.busy_s - seen.busy_s) * past_s / (after.at - before.at).seconds();
    return seen;
  }

  /// When the delayed load will next be another, by what has been recorded.
  [[nodiscard]] Instant next_change() const {
    const auto counts = [](const QueueView& queue) {
      return std::tuple{queue.waiting,  queue.running,  queue.waiting_tokens,
                        queue.kv_share, queue.replicas, queue.sessions};
    };
    for (const Snapshot& each : snapshots_) {
      if (counts(each.queue) != counts(snapshots_.front().queue)) return each.at + delay_;
    }
    return Instant::never();
  }

 private:
  struct Snapshot {
    Instant at;
    QueueView queue;
  };
  Duration delay_;
  std::deque<Snapshot> snapshots_;
};

}  // namespace racksim
