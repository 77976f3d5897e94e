// How a lane gives up its requests when its replica is lost or drained.
#include <algorithm>
#include <utility>

#include "models/engine/batching/lane.hpp"

namespace racksim {

void wipe(Lane& lane, Instant now) {
  for (Request* request : lane.waiting.take_all()) lane.waits.end_wait(*request, now);
  lane.decoding->stall_until(now, Cause::fault);
  std::vector<Request*> members = lane.decoding->by_seniority();
  std::ranges::reverse(members);
  for (Request* member : members) lane.decoding->take(*member);
  for (auto* moving : {&lane.loading, &lane.swapping_out}) {
    for (Request* request : std::exchange(*moving, {})) lane.memory.stop_moving(*request);
  }
  lane.prefilling.clear();
  lane.step_blocks = 0;
  lane.waits.set_cache_bound(false, now);
  lane.memory.wipe();
}

void evict(Lane& lane, Request& request, Instant now) {
  if (lane.waiting.remove(request)) {
    lane.waits.end_wait(request, now);
    return;
  }
  lane.memory.stop_moving(request);
  if (std::erase(lane.swapping_out, &request) == 1) {
    lane.memory.end_swap(request);
    return;
  }
  ensure(std::erase(lane.loading, &request) == 1, "a request whose cache is elsewhere waits, swaps or loads");
  lane.memory.release(request, prompt_tokens(request));
}

void evacuate(Lane& lane, Instant now) {
  lane.decoding->stall_until(now, Cause::kv_cache);
  const auto send_away = [&](Request& request, std::int64_t computed, std::int64_t held) {
    request.charge(Cause::queue, now);
    request.sequence.migrating = true;
    if (computed > 0) {
      lane.memory.park(request, computed, held);
    } else {
      lane.memory.release(request, held);
    }
    lane.owner->on_displaced(request);
  };
  // The youngest first, since each goes to the head of its new queue.
  while (!lane.prefilling.empty()) {
    Request& request = *lane.prefilling.back();
    lane.prefilling.pop_back();
    send_away(request, request.sequence.prefilled, prompt_tokens(request));
  }
  for (std::vector<Request*> members = lane.decoding->by_seniority(); !members.empty(); members.pop_back()) {
    Request& request = *members.back();
    lane.decoding->take(request);
    send_away(request, cached_tokens(request), cached_tokens(request));
  }
  for (Request* request : lane.waiting.take_all()) {
    lane.waits.end_wait(*request, now);
    lane.owner->on_displaced(*request);
  }
}

}  // namespace racksim
