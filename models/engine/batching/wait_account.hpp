// Divides the time that a request waits in a lane between the queue and the KV cache.
#pragma once

#include "models/engine/request.hpp"

namespace racksim {

class WaitAccount {
 public:
  /// From now until the next call, the queue's head waits only for blocks, or does not.
  void set_cache_bound(bool bound, Instant now) {
    if (!bound && since_ == Instant::never()) return;
    past_ = cache_bound_time(now);
    since_ = bound ? now : Instant::never();
  }

  void begin_wait(Request& request, Instant now) const {
    request.sequence.cache_stall_mark = cache_bound_time(now);
  }

  void end_wait(Request& request, Instant now) const {
    if (request.sequence.migrating) {
      request.charge(Cause::fault, now);
    } else if (request.preemptions > 0) {
      request.charge(request.sequence.preempted_for, now);
    } else {
      request.charge(Cause::kv_cache,
                     request.accounted + (cache_bound_time(now) - request.sequence.cache_stall_mark));
      request.charge(Cause::queue, now);
    }
  }

 private:
  [[nodiscard]] Duration cache_bound_time(Instant now) const {
    return since_ == Instant::never() ? past_ : past_ + (now - since_);
  }

  Duration past_;
  Instant since_ = Instant::never();
};

}  // namespace racksim
