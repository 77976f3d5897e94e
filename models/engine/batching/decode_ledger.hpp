// The time that a batch's members share: its causes, and the gaps between their tokens. It keeps running
// totals, and a member's part is the difference between the totals when it joins and when it leaves.
#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <vector>

#include "models/engine/execution/step_clock.hpp"
#include "models/engine/request.hpp"

namespace racksim {

class DecodeLedger {
 public:
  DecodeLedger(RequestObserver& observer, std::int64_t stream_interval)
      : observer_{&observer}, stream_interval_{stream_interval} {}

  [[nodiscard]] bool stalled() const { return stall_ > Duration{}; }
  void prefetch() const;

  /// These are as in `DecodeBatch`, and for a batch that has members.
  void stall_until(Instant now, Cause cause);
  void advance(const StepRun& step_run, const StepTime& time);

  void join(Request& request, Instant now, bool alone);
  /// Its `generated` must be up to date.
  void leave(Request& request);

 private:
  struct PastStepRun {
    std::int64_t from_step;
    TokenGaps gaps;
  };

  /// A gap longer than every later one.
  struct LongGap {
    std::int64_t step;
    Duration length;
  };

  /// Whether its gaps are worked out from the history when it leaves.
  [[nodiscard]] bool replays(const Sequence& sequence) const {
    return sequence.gaps_kept || stream_interval_ > 1;
  }
  void count_gaps(const Request& request, std::int64_t sign);
  void settle_latecomers();
  void replay_steps(Request& request) const;
  void replay_chunks(Request& request) const;
  void remember(const TokenGaps& gaps, Instant end);
  void forget_before(std::int64_t step);

  RequestObserver* observer_;
  std::int64_t stream_interval_;
  std::int64_t step_ = 0;
  Causes causes_;
  Instant step_end_;
  Duration stall_;                     ///< Since `step_end_`.
  std::vector<Request*> latecomers_;   ///< Joined during that stall.
  std::vector<std::int64_t> counted_;  ///< Members whose gaps count, by workload.
  std::vector<LongGap> long_gaps_;
  std::multiset<std::int64_t> replayed_from_;  ///< The step, for each member that replays.
  std::deque<PastStepRun> history_;            ///< Since the first of those.
  std::vector<Instant> step_ends_;  ///< In its place with a stream interval: those of the latest steps.
};

}  // namespace racksim
