#include "sim/core/event_queue.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <tuple>

#include <doctest/doctest.h>

#include "sim/core/error.hpp"
#include "sim/core/random.hpp"

namespace racksim {
namespace {

TEST_CASE("events fire by time, then phase, then the order of scheduling") {
  EventQueue events;
  std::string order;
  std::deque<Timer> timers;
  const auto add = [&](char name, double seconds, Phase phase) {
    events.schedule(timers.emplace_back([&order, name] { order += name; }), Instant::from_seconds(seconds),
                    phase);
  };
  add('e', 2, Phase::fault);
  add('c', 1, Phase::arrival);
  add('d', 1, Phase::arrival);
  add('b', 1, Phase::completion);
  add('a', 0.5, Phase::settle);
  while (events.fire_next()) {
  }
  CHECK(order == "abcde");
  CHECK(events.now() == Instant::from_seconds(2));
}

TEST_CASE("a timer fires once, at its last setting, unless it is cancelled") {
  constexpr std::size_t count = 200;
  EventQueue events;
  RandomStream stream{1, "test"};
  std::deque<Timer> timers;
  std::vector<Instant> due(count, Instant::never());
  std::vector<Instant> fired(count, Instant::never());
  std::vector<Instant> sequence;
  for (std::size_t i = 0; i < count; ++i)
    timers.emplace_back([&, i] { sequence.push_back(fired[i] = events.now()); });
  for (int change = 0; change < 2000; ++change) {
    const std::size_t i = stream.below(count);
    due[i] = stream.uniform() < 0.3 ? Instant::never() : Instant::from_seconds(stream.uniform());
    events.schedule(timers[i], due[i], Phase::arrival);
  }
  while (events.fire_next()) {
  }
  CHECK(fired == due);
  CHECK(std::ranges::is_sorted(sequence));
  CHECK(std::ssize(sequence) == std::ssize(due) - std::ranges::count(due, Instant::never()));
}

TEST_CASE("hundreds of events in a few ticks keep their order, as more are scheduled and cancelled") {
  std::size_t count = 300;
  SUBCASE("in a small system") {}
  SUBCASE("in one that is large enough to prefetch") { count = 1000; }
  EventQueue events;
  RandomStream stream{1, "ties"};
  std::deque<Timer> timers;
  std::map<std::size_t, std::tuple<Instant, Phase, int>> due;
  int scheduled = 0;
  const auto set_any = [&] {
    const std::size_t timer = stream.below(count);
    const Instant at = events.now() + Duration::from_ticks(static_cast<std::int64_t>(stream.below(4)));
    const auto phase = static_cast<Phase>(stream.below(3));
    events.schedule(timers[timer], at, phase);
    due[timer] = {at, phase, scheduled++};
  };
  for (std::size_t timer = 0; timer < count; ++timer) {
    timers.emplace_back([&, timer] {
      REQUIRE(std::ranges::min_element(due, {}, [](const auto& entry) { return entry.second; })->first ==
              timer);
      due.erase(timer);
      const std::size_t cancelled = stream.below(count);
      events.cancel(timers[cancelled]);
      due.erase(cancelled);
      for (int more = 0; more < 3 && scheduled < 5000; ++more) set_any();
    });
  }
  set_any();
  while (events.fire_next()) {
  }
  CHECK(scheduled == 5000);
  CHECK(due.empty());
}

TEST_CASE("in a large system, what an event reads is prefetched stage by stage before it fires") {
  static constexpr int fired = -1;
  struct Owner final : Prefetcher {
    void prefetch(int stage) const override { calls.push_back(stage); }

    mutable std::vector<int> calls;
    Timer timer{[this] { calls.push_back(fired); }, this};
  };
  EventQueue events;
  std::deque<Owner> owners(1000);
  Instant at;
  for (Owner& owner : owners) events.schedule(owner.timer, at += Duration::from_ticks(1), Phase::step_end);
  while (events.fire_next()) {
  }
  CHECK(owners[500].calls == std::vector{0, 1, 2, fired});
  CHECK(owners.back().calls == std::vector{fired});
}

TEST_CASE("from inside an event, the next time is that of the others and of what it schedules") {
  EventQueue events;
  const auto at = Instant::from_seconds;
  std::string order;
  Timer second{[&] { order += 'b'; }};
  Timer third{[&] {
    order += 'c';
    CHECK(events.next_time() == Instant::never());
  }};
  Timer dropped{[&] { order += 'x'; }};
  Timer first{[&] {
    order += 'a';
    CHECK(events.next_time() == at(2));
    events.cancel(dropped);
    CHECK(events.next_time() == at(4));
    events.schedule(third, at(3), Phase::fault);
    CHECK(events.next_time() == at(3));
    events.schedule(second, at(1), Phase::fault);
    CHECK(events.next_time() == at(1));
  }};
  events.schedule(first, at(1), Phase::settle);
  events.schedule(third, at(4), Phase::fault);
  events.schedule(dropped, at(2), Phase::fault);
  while (events.fire_next()) {
  }
  CHECK(order == "abc");
}

TEST_CASE("an event in the past is a bug") {
  EventQueue events;
  Timer timer{[] {}};
  events.advance_to(Instant::from_seconds(1));
  CHECK_THROWS_AS(events.schedule(timer, Instant{}, Phase::arrival), Bug);
}

TEST_CASE("time past the horizon is never, or an error, but does not wrap") {
  const Duration ninety_days = Duration::from_seconds(90 * 86400.0);
  CHECK(Instant::from_seconds(50'000 * 3600.0) == Instant::never());
  CHECK_THROWS_AS(ninety_days + ninety_days, LayoutError);
  CHECK_THROWS_AS(ninety_days * 2, LayoutError);
  CHECK_THROWS_AS(Duration::from_seconds(1e300), LayoutError);
}

TEST_CASE("a picosecond is as long after ten days as at the start") {
  const Instant late = Instant::from_seconds(10 * 86400.0);
  CHECK((late.after_seconds(1e-12) - late).ticks() == 1);
}

TEST_CASE("the clock skips ahead only past no event and no observation") {
  EventQueue events;
  Timer timer{[] {}};
  events.schedule(timer, Instant::from_seconds(5), Phase::arrival);
  CHECK_FALSE(events.skip_to(Instant::from_seconds(1)));
  events.unobserved_until(Instant::from_seconds(2));
  CHECK_FALSE(events.skip_to(Instant::from_seconds(2)));
  CHECK(events.skip_to(Instant::from_seconds(1)));
  events.unobserved_until(Instant::never());
  CHECK_FALSE(events.skip_to(Instant::from_seconds(5)));
  CHECK(events.now() == Instant::from_seconds(1));
}

TEST_CASE("events fire in a row until a reading is due, one asks to be observed, or enough have fired") {
  EventQueue events;
  std::deque<Timer> timers;
  for (int second = 1; second <= 9; ++second) {
    Timer& timer = timers.emplace_back([&events, second] {
      if (second == 5) events.observe();
    });
    events.schedule(timer, Instant::from_seconds(second), Phase::arrival);
  }
  const auto fired_after = [&](Instant reading, std::uint64_t until_fired) {
    events.unobserved_until(reading);
    REQUIRE(events.fire_unobserved(until_fired));
    return events.fired();
  };
  CHECK(fired_after(Instant::from_seconds(3), 100) == 2);
  CHECK(fired_after(Instant::never(), 100) == 5);
  CHECK(fired_after(Instant::never(), 7) == 7);
  CHECK(fired_after(Instant::never(), 100) == 9);
  CHECK_FALSE(events.fire_unobserved(100));
}

}  // namespace
}  // namespace racksim
