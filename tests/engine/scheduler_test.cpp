#include "models/engine/scheduler/scheduler.hpp"

#include <deque>

#include <doctest/doctest.h>

namespace racksim {
namespace {

using Tokens = std::vector<std::int64_t>;

/// Each token takes one block, and each decoding sequence holds ten.
struct PaperLane final : LaneView {
  [[nodiscard]] LaneCounts counts() const override {
    return {std::ssize(waiting), 0, std::ssize(prefilling), decoding};
  }
  [[nodiscard]] CacheCounts blocks() const override { return {free, leaving, decoding}; }
  [[nodiscard]] std::int64_t prompt_left(std::size_t sequence) const override { return prefilling[sequence]; }
  void reserve_for_decoding(std::int64_t count) override { free -= count; }
  bool admit_next() override {
    if (waiting.front() > free) return false;
    free -= prefilling.emplace_back(waiting.front());
    waiting.pop_front();
    return true;
  }
  void preempt_youngest() override {
    --decoding;
    free += 10;
    waiting.push_front(1);
  }

  BatchPlan plan(Scheduler schedule, const BatchLimits& limits = {100, 8}) {
    BatchPlan made;
    schedule(limits, *this, made);
    return made;
  }

  std::deque<std::int64_t> waiting;
  Tokens prefilling;
  std::int64_t decoding = 0;
  std::int64_t free = 1000;
  std::int64_t leaving = 0;
};

TEST_CASE("chunked prefill gives prompts what the decodes leave of the token budget") {
  PaperLane lane;
  lane.decoding = 4;
  lane.prefilling = {30};
  lane.waiting = {200, 5};
  const BatchPlan plan = lane.plan(schedule_chunked_prefill, {100, 8, 3});
  CHECK(plan.decodes);
  CHECK(plan.chunks == Tokens{30, 100 - 4 * 3 - 30});
  CHECK(lane.waiting.size() == 1);
}

TEST_CASE("prefill first gives prompts the whole budget, and decodes only without them") {
  PaperLane lane;
  lane.decoding = 4;
  CHECK(lane.plan(schedule_prefill_first).decodes);
  lane.waiting = {200};
  const BatchPlan plan = lane.plan(schedule_prefill_first);
  CHECK_FALSE(plan.decodes);
  CHECK(plan.chunks == Tokens{100});
}

TEST_CASE("every scheduler keeps to the batch limit and to the cache") {
  for (const Scheduler schedule : {schedule_chunked_prefill, schedule_prefill_first}) {
    PaperLane lane;
    CHECK_FALSE(lane.plan(schedule).decodes);

    lane.decoding = 7;
    lane.waiting = {5, 5};
    const BatchPlan full = lane.plan(schedule);
    CHECK(full.chunks == Tokens{5});
    CHECK_FALSE(full.cache_bound);

    lane.decoding = 0;
    lane.waiting = {2000, 5};
    const BatchPlan blocked = lane.plan(schedule);
    CHECK(blocked.chunks == Tokens{5});
    CHECK(blocked.cache_bound);
  }
}

TEST_CASE("every scheduler preempts for decoding, and then admits nothing") {
  for (const Scheduler schedule : {schedule_chunked_prefill, schedule_prefill_first}) {
    PaperLane lane;
    lane.decoding = 5;
    lane.free = 2;
    const BatchPlan plan = lane.plan(schedule);
    CHECK((plan.preempted && plan.decodes && plan.chunks.empty()));
    CHECK(lane.decoding == 4);
    CHECK(lane.free == 2 + 10 - 4);
  }
}

TEST_CASE("every scheduler waits for blocks that are on their way out, and never preempts a lone sequence") {
  for (const Scheduler schedule : {schedule_chunked_prefill, schedule_prefill_first}) {
    for (const std::int64_t decoding : {1, 5}) {
      PaperLane lane;
      lane.decoding = decoding;
      lane.free = 0;
      lane.leaving = decoding == 1 ? 0 : 5;
      const BatchPlan plan = lane.plan(schedule);
      CHECK((plan.cache_bound && !plan.preempted && !plan.decodes));
    }
  }
}

}  // namespace
}  // namespace racksim
