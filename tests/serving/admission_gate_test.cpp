#include <doctest/doctest.h>

#include "models/serving/admission/load_history.hpp"
#include "tests/serving/admission_bench.hpp"

namespace racksim::testing {
namespace {

/// Every policy with each of its choices. A required key gets 50/s if it is a rate, else 10.
std::vector<AdmissionSpec> every_policy() {
  std::vector<AdmissionSpec> specs;
  for (const AdmissionKind& kind : admission_kinds()) {
    Keys keys;
    for (const Parameter& key : kind.section.keys) {
      if (key.fallback == required) keys[key.name] = key.dimension == Dimension::rate ? 50.0 : 10.0;
      if (key.form == Parameter::Form::text) keys[key.name] = "waiting < 10";
    }
    specs.push_back(policy(kind.section.name, keys));
    for (const Parameter& key : kind.section.keys) {
      for (const std::string_view choice : key.choices) {
        // The bench's requests have no tokens.
        if (choice == key.fallback || choice == "tokens") continue;
        specs.push_back(policy(kind.section.name, keys));
        specs.back().settings.set(key.name, std::string{choice});
      }
    }
  }
  return specs;
}

void check_contract(const AdmissionSpec& spec) {
  INFO(spec.name, " per_workload ", spec.per_workload, " delay ", spec.signal_delay.seconds());
  const std::vector<Stream> streams{
      {.rate = 5, .to_s = 2}, {.rate = 300, .from_s = 2, .to_s = 7}, {.rate = 5, .from_s = 25, .to_s = 27}};
  Bench bench{{spec}};
  const std::vector<Tally> tallies = bench.run(streams);
  CHECK(tallies[0].completed == 10);
  CHECK(tallies[1].completed > 200);
  CHECK(tallies[2].completed == 10);
  // Nothing of the overload is still counted against the workload that caused it.
  CHECK(bench.run({{.to_s = 0}, {.rate = 5, .from_s = 30, .to_s = 32}})[1].completed == 10);

  // The same again, and without the hooks if it says that it needs none.
  Bench again{{spec}};
  again.calls_hooks = TestGate{{spec}}.gate.watches();
  CHECK(again.run(streams) == tallies);
}

TEST_CASE("every policy admits when idle, serves under overload, recovers and repeats itself") {
  for (AdmissionSpec spec : every_policy()) {
    check_contract(spec);
    spec.per_workload = spec.kind->tenancy != Tenancy::whole_scope;
    if (spec.kind->reads_load) spec.signal_delay = Duration::from_seconds(0.05);
    check_contract(spec);
  }
}

/// Refuses every third arrival and every fifth start, and checks the hooks that it gets.
class Ledger final : public AdmissionPolicy {
 public:
  explicit Ledger(const Settings& /*settings*/) {}
  ~Ledger() override {
    CHECK(starts_ > 0);
    CHECK(open_ == 0);
  }

  Verdict admit(const RequestView& /*request*/, const QueueView& queue) override {
    if (open_ != queue.in_flight()) FAIL_CHECK("the hooks and the queue disagree");
    return admit_if(++arrivals_ % 3 != 0);
  }
  Verdict admit_at_start(const RequestView& /*request*/, const QueueView& /*queue*/) override {
    return admit_if(++starts_ % 5 != 0);
  }
  void on_admitted(const RequestView& /*request*/) override { ++open_; }
  void on_left(const RequestView& /*request*/, bool /*completed*/, const QueueView& /*queue*/) override {
    --open_;
  }

 private:
  int arrivals_ = 0;
  int starts_ = 0;
  int open_ = 0;
};

TEST_CASE("a policy hears one departure for each admission, whichever policy follows it") {
  const AdmissionKind ledger{.make = make_admission<Ledger>};
  for (const AdmissionSpec& spec : every_policy())
    Bench{{{"ledger", &ledger}, spec}}.run({{.rate = 400, .to_s = 2}});
}

TEST_CASE("a bucket spends nothing on a request that a later policy refuses") {
  TestGate door{{policy("token_bucket", {{"rate", 1.0}}), policy("queue_limit", {{"max_queue", 1.0}})}};
  CHECK(!door.gate.watches());
  CHECK(door.gate.denial({}, {1}).value().policy->name == "queue_limit");
  CHECK(door.admits({}));
  CHECK(door.gate.denial({}, {}).value().policy->name == "token_bucket");
}

TEST_CASE("a gate takes the policies of its scope, and they judge only their workloads") {
  AdmissionSpec limit = policy("queue_limit", {{"max_queue", 1.0}});
  limit.workloads = {2};
  TestGate door{{limit}};
  CHECK(Gate{door.specs, Scope::deployment}.empty());
  CHECK(door.admits({.workload = 1}, {5}));
  CHECK(!door.admits({.workload = 2}, {5}));
}

TEST_CASE("a queue limit for each workload counts that workload's own waiting requests") {
  AdmissionSpec limit = policy("queue_limit", {{"max_queue", 1.0}});
  limit.per_workload = true;
  TestGate door{{limit}};
  const RequestView first{.now = at(1), .arrival = at(1)};
  const RequestView second{.now = at(2), .arrival = at(2)};
  CHECK(door.admits(first, {50}));
  CHECK(!door.admits(first, {51}));
  CHECK(door.admits({.now = at(1), .workload = 1}, {51}));
  door.gate.refusal_at_start(first, {52});
  CHECK(door.admits(second));
  // The running request is cancelled, which frees no place in the queue; then the waiting one is.
  door.gate.on_left({.now = at(2), .arrival = at(1)}, false, {});
  CHECK(!door.admits(second));
  door.gate.on_left(second, false, {});
  CHECK(door.admits(second));
}

TEST_CASE("a delayed policy sees the load of that long ago") {
  AdmissionSpec limit = policy("queue_limit", {{"max_queue", 1.0}});
  limit.signal_delay = Duration::from_seconds(1);
  TestGate door{{limit}};
  CHECK(door.admits({at(5)}, {0}));
  CHECK(door.admits({at(5.9)}, {1}));
  CHECK(!door.admits({at(6)}, {2}));
  door.gate.on_left({at(7)}, false, {1});
  door.gate.on_left({at(7)}, false, {0});
  CHECK(!door.admits({at(7.9)}, {0}));
  CHECK(door.admits({at(8)}, {0}));
}

TEST_CASE("a delayed limit on sessions discounts a second try's own session, and for it alone") {
  AdmissionSpec limit = policy("session_limit", {{"max_sessions", 4.0}});
  limit.signal_delay = Duration::from_seconds(1);
  TestGate door{{limit}};
  const auto passes = [&](double now_s, bool reopens) {
    return !door.gate.denial({.now = at(now_s), .in_conversation = true, .reopens_session = reopens},
                             {.sessions = 4});
  };
  door.gate.note_load(at(0), {.sessions = 4});
  CHECK(passes(2, true));
  CHECK(!passes(4, false));
  CHECK(passes(6, true));
}

TEST_CASE("in a delayed queue a request overtakes its own share, not that of an earlier one") {
  LoadHistory history{Duration::from_seconds(1)};
  history.record(at(1), {.waiting = 10, .overtaken = 10});
  CHECK(history.delayed(at(2), {.waiting = 20, .overtaken = 0}).overtaken == 0);
  CHECK(history.delayed(at(2.5), {.waiting = 20, .overtaken = 10}).overtaken == 5);
}

}  // namespace
}  // namespace racksim::testing
