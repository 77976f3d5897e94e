#include <doctest/doctest.h>
#include <fmt/core.h>

#include "tests/input/refusal.hpp"
#include "tests/run/running.hpp"

namespace racksim::testing::gateway_test {
namespace {

/// Five requests at once, of a second each.
constexpr std::string_view five_jobs = R"(
system: {preset: mi300x-node}
deployments: {d: {model: {service_time: 1 s}}}
workloads: {w: {arrivals: {process: all_at_once}, requests: 5}}
)";

constexpr std::string_view small_llm = R"(
system: {preset: h100-node}
deployments: {d: {model: llama-3.1-8b}}
workloads: {w: {arrivals: {process: poisson, rate: 1/s}, requests: 300, input_tokens: 300, output_tokens: 100}}
run: {measure: whole}
)";

std::string admission(std::string_view policy) { return "deployments.d.admission=" + std::string{policy}; }

std::string refusal(std::string_view yaml, const Sets& sets) {
  return refusal_of([&] { read_text(yaml, sets); });
}

TEST_CASE("a deferred request is let in as soon as there is room, in order, at either scope") {
  for (const std::string scope : {"deployment", "replica"}) {
    const Run run{
        five_jobs,
        {admission("{policy: concurrency_limit, max_in_flight: 2, on_limit: defer, scope: " + scope + "}")}};
    check_all_near(run.column("deferred_s"), {0, 0, 1, 2, 3});
    check_all_near(run.column("latency_s"), {1, 2, 3, 4, 5});
    check_all_near(run.column("queue_s"), {0, 1, 2, 3, 4});
    CHECK(run.workload().deferred == 3);
  }
}

TEST_CASE("a bucket that defers paces requests at its rate") {
  const Run run{five_jobs, {admission("{policy: token_bucket, rate: 0.25/s, on_limit: defer}")}};
  check_all_near(run.column("deferred_s"), {0, 4, 8, 12, 16}, 1e-6);
}

TEST_CASE("a request that is deferred too long, or finds too many deferred, is refused") {
  const std::string limit = "{policy: concurrency_limit, max_in_flight: 1, on_limit: defer, ";
  const Run impatient{five_jobs, {admission(limit + "max_wait: 2.5 s}")}};
  check_all_near(impatient.column("deferred_s"), {0, 1, 2, 2.5, 2.5});
  CHECK(impatient.workload().reasons.at("concurrency_limit") == 2);
  const Run short_line{five_jobs, {admission(limit + "max_deferred: 1}")}};
  check_all_near(short_line.column("deferred_s"), {0, 1, 0, 0, 0});
  CHECK(short_line.count(Outcome::rejected) == 3);
}

TEST_CASE("a policy with a late signal lets a deferred request in when the news reaches it") {
  const Run run{
      five_jobs,
      {"workloads.w.arrivals={process: constant, rate: 1.25/s}", "workloads.w.requests=2",
       "run.measure=whole",
       admission("{policy: concurrency_limit, max_in_flight: 1, on_limit: defer, signal_delay: 0.5 s}")}};
  check_all_near(run.column("deferred_s"), {0, 1.5 - 0.8});
}

TEST_CASE("a deferred request can be cancelled, and one that nothing would let in is refused in the end") {
  const Run cancelled{five_jobs,
                      {admission("{policy: concurrency_limit, max_in_flight: 1, on_limit: defer}"),
                       "workloads.w.timeout=2.5 s", "workloads.w.cancel_on_timeout=true"}};
  CHECK(cancelled.count(Outcome::completed) == 2);
  CHECK(cancelled.count(Outcome::timed_out) == 3);
  const Run never{five_jobs, {admission("{policy: rule, admit: running > 0, on_limit: defer}")}};
  CHECK(never.workload().reasons.at("never_admitted") == 5);
  CHECK(never.warns("would not admit 5 requests even on an idle system"));
}

TEST_CASE("the strictest limits on deferral hold, in whatever order the policies stand") {
  const std::string limit = "{policy: concurrency_limit, max_in_flight: 1, on_limit: defer";
  for (const auto& [strict, refused] : {std::pair{", max_wait: 2.5 s}", 2}, {", max_deferred: 1}", 3}}) {
    for (const auto& [first, second] : {std::pair{"}", strict}, {strict, "}"}}) {
      const Run run{five_jobs, {admission(fmt::format("{{a: {0}{1}, b: {0}{2}}}", limit, first, second))}};
      CHECK(run.count(Outcome::rejected) == refused);
    }
  }
}

TEST_CASE("a limit on sessions lets by the requests that are in none") {
  const Run run{small_llm,
                {admission("{policy: session_limit, max_sessions: 1}"),
                 "workloads.z={arrivals: {process: poisson, rate: 1/s}, requests: 300, input_tokens: 9, "
                 "output_tokens: 9, conversation: {turns: 9, think_time: 2 s}}"}};
  CHECK(run.count(Outcome::completed) == 300);
  CHECK(run.result.workloads.back().count(Outcome::rejected) > 0);
}

TEST_CASE("a second try does not wait behind first turns that wait for its session's place") {
  const Sets sessions{admission("{sessions: {policy: session_limit, max_sessions: 2, on_limit: defer}, "
                                "full: {policy: concurrency_limit, max_in_flight: 1, scope: replica}}"),
                      "workloads.w.arrivals.rate=30/s",
                      "workloads.w.requests=120",
                      "workloads.w.output_tokens=10",
                      "workloads.w.conversation={turns: 2, think_time: 10 ms}",
                      "workloads.w.retry={attempts: 100, backoff: 100 ms}"};
  // A stale count lets in too many sessions. After a timeout, several tries are deferred before one is let
  // in.
  for (const std::string change :
       {"deployments.d.admission.sessions.signal_delay=50 ms", "workloads.w.timeout=300 ms"}) {
    INFO(change);
    Sets sets = sessions;
    sets.push_back(change);
    const Run run{small_llm, sets};
    CHECK(run.workload().deferred > 0);
    CHECK(run.count(Outcome::completed) >= 115);
    CHECK(run.workload().metric(Metric::latency).max.value_or(HUGE_VAL) < 60);
  }
}

TEST_CASE("of deferred requests the highest priority goes first") {
  const Run run{five_jobs,
                {admission("{policy: concurrency_limit, max_in_flight: 1, on_limit: defer}"),
                 "workloads.late={arrivals: {process: all_at_once}, requests: 1, priority: 1}"}};
  CHECK(run.result.workloads[1].metric(Metric::latency).max == near(2));
}

TEST_CASE("a request that a replica defers finds the replica that has room, whatever the router") {
  const Run run{
      five_jobs,
      {"deployments.d.replicas=2", "deployments.d.routing=round_robin", "workloads.w.requests=12",
       "faults.slow={kind: straggler, node: gpu0, factor: 0.01}",
       admission("{policy: concurrency_limit, max_in_flight: 1, on_limit: defer, scope: replica}")}};
  CHECK(std::ranges::count(run.counts("replica"), 1) == 11);
}

TEST_CASE("a load that is only deferred is overloaded if it cannot be served") {
  const auto overloaded = [](const std::string& rate) {
    return Run{five_jobs,
               {"workloads.w.arrivals={process: poisson, rate: " + rate + "}", "workloads.w.requests=50",
                admission("{policy: concurrency_limit, max_in_flight: 2, on_limit: defer}")}}
        .workload()
        .overloaded;
  };
  CHECK(overloaded("1.1/s"));
  CHECK_FALSE(overloaded("0.9/s"));
}

TEST_CASE("a rule reads the load and the request") {
  CHECK(Run{five_jobs, {admission("{policy: rule, admit: '!(in_flight >= 3 * replicas)'}")}}.count(
            Outcome::completed) == 3);
  const Run patient{
      five_jobs,
      {admission("{policy: rule, admit: 'in_flight == 0 || deferred_s >= 0.5', on_limit: defer}")}};
  check_all_near(patient.column("deferred_s"), {0, 0.5, 0.5, 0.5, 0.5}, 0.02);
}

TEST_CASE("a bad rule is an error at its key that names the cause") {
  const auto of_rule = [](const std::string& rule, const std::string& more = "") {
    return refusal(five_jobs, {admission("{policy: rule, admit: '" + rule + "'" + more + "}")});
  };
  CHECK(of_rule("wating < 8") ==
        Holding{"admission.admit: unknown signal 'wating' at character 1; did you mean 'waiting'?"});
  CHECK(of_rule("waiting < 8 or priority > 0") == Holding{"write &&, || and ! in place of 'or'"});
  CHECK(of_rule("waiting / running < 2") == Holding{"0 / 0 on an idle system"});
  CHECK(of_rule("running == 0 || waiting / running < 2") == "accepted");
  CHECK(of_rule("waiting = 8") == Holding{"compare with =="});
  CHECK(of_rule("0 < waiting <= 8") == Holding{"do not chain"});
  CHECK(of_rule("waiting < 1,000") == Holding{"a comma ends an expression"});
  CHECK(of_rule("(waiting < 8") == Holding{"not a well-formed expression"});
  CHECK(of_rule("waiting < 90%") == Holding{"90% is 0.9"});
  CHECK(of_rule("kv_share < 0.9") == Holding{"only an LLM has 'kv_share'"});
  CHECK(of_rule("sessions < 9", ", scope: replica") == Holding{"known only with 'scope: deployment'"});
}

TEST_CASE("keys of the gateway that could have no effect are refused") {
  CHECK(refusal(five_jobs, {admission("{policy: codel, on_limit: defer}")}) == Holding{"cannot defer"});
  CHECK(refusal(five_jobs, {admission("{policy: queue_limit, max_queue: 1, max_wait: 1 s}")}) ==
        Holding{"without 'on_limit: defer'"});
  CHECK(refusal(five_jobs, {"deployments.d.queue={order: priority, preempt: true}"}) ==
        Holding{"for LLMs only"});
  CHECK(refusal(small_llm, {"deployments.d.queue={preempt: true}"}) == Holding{"needs 'order: priority'"});
  CHECK(refusal(small_llm, {admission("{policy: early_rejection, max_decoding: 9}")}) ==
        Holding{"add 'pools'"});
  CHECK(refusal(small_llm, {admission("{policy: tpot_target, target: 9 ms, scope: replica}"),
                            "deployments.d.pools={}"}) == Holding{"a prefill replica sees no TPOT"});
}

TEST_CASE("a session limit sheds whole sessions, in Erlang's proportion, and abandons none") {
  const Run run{small_llm,
                {"workloads.w.conversation={turns: 3, think_time: 1 s}", "workloads.w.output_tokens=1",
                 "workloads.w.requests=12000", admission("{policy: session_limit, max_sessions: 2}")}};
  const SessionSummary sessions = run.workload().sessions.value();
  const double erlangs = run.mean(Metric::session);
  CHECK(sessions.abandoned == 0);
  CHECK(real(sessions.refused) / real(sessions.ended()) ==
        near(erlangs * erlangs / (2 + 2 * erlangs + erlangs * erlangs), 0.05));
}

TEST_CASE(
    "a limit that judges sessions lets their later turns pass, even those behind deferred first turns") {
  const Sets sessions{"workloads.w.conversation={turns: 5, think_time: 0.1 s}",
                      "workloads.w.arrivals.rate=3/s"};
  const auto with_limit = [&](const std::string& more) {
    Sets sets = sessions;
    sets.push_back(admission("{policy: concurrency_limit, max_in_flight: 4" + more + "}"));
    return Run{small_llm, sets};
  };
  CHECK(with_limit("").workload().sessions->abandoned > 10);
  CHECK(with_limit(", judges: sessions").workload().sessions->abandoned == 0);
  const Run deferring = with_limit(", judges: sessions, on_limit: defer");
  const std::vector<double> deferred = deferring.column("deferred_s");
  const std::vector<std::int64_t> turns = deferring.counts("turn");
  CHECK(deferring.workload().deferred > 10);
  for (std::size_t row = 0; row < turns.size(); ++row) CHECK((turns[row] == 0 || deferred[row] == 0));
}

TEST_CASE("a TPOT target holds under overload, and refuses nothing under a light load") {
  const auto run_with = [](const std::string& rate, const std::string& policy) {
    return Run{read_text(
        small_llm, {"workloads.w.arrivals.rate=" + rate, "workloads.w.requests=6000", "run.measure=steady",
                    "workloads.w.output_tokens={dist: uniform, min: 100, max: 300}", admission(policy)})};
  };
  const std::string guard = "{policy: tpot_target, target: 12 ms}";
  const Run held = run_with("100/s", guard);
  CHECK(held.p99(Metric::tpot) == near(0.012, 0.08));
  CHECK(run_with("100/s", "{policy: concurrency_limit, max_in_flight: 200}").p99(Metric::tpot) > 0.015);
  CHECK(run_with("10/s", guard).count(Outcome::rejected) == 0);
}

TEST_CASE("early rejection by the predicted load keeps the decode pool from overflowing") {
  const auto run_with = [](const std::string& more) {
    return Run{small_llm,
               {"deployments.d.pools={prefill: {replicas: 2}, decode: {batching: {max_batch: 16}}}",
                "workloads.w.arrivals.rate=30/s", "workloads.w.requests=1500",
                "workloads.w.input_tokens=4000", "workloads.w.output_tokens=300",
                admission("{policy: early_rejection, max_decoding: 16" + more + "}")}};
  };
  const Run predicted = run_with("");
  const Run present = run_with(", predict: false");
  CHECK(predicted.p99(Metric::ttft) < present.p99(Metric::ttft) / 2);
  CHECK(predicted.result.deployments[1].mean_batch > 14);
}

TEST_CASE("a request of higher priority displaces a running one, which resumes from its cached blocks") {
  const auto run_with = [](const std::string& preempt, const std::string& cache) {
    return Run{
        small_llm,
        {"workloads.w.arrivals=all_at_once", "workloads.w.requests=2", "workloads.w.input_tokens=6000",
         "workloads.w.output_tokens=600",
         std::string{
             "workloads.urgent={arrivals: {process: schedule, steps: [{at: 2 s, rate: 100/s}]}, requests: "
             "1, input_tokens: 100, output_tokens: 10, priority: 1}"},
         "deployments.d.batching.max_batch=2", "deployments.d.kv_cache.prefix_cache=" + cache,
         "deployments.d.queue={order: priority, preempt: " + preempt + "}"}};
  };
  const Run waits = run_with("false", "true");
  const Run displaces = run_with("true", "true");
  CHECK(waits.column("ttft_s")[2] > 2);
  CHECK(displaces.column("ttft_s")[2] < 0.06);
  CHECK(displaces.counts("preemptions") == std::vector<std::int64_t>{0, 1, 0});
  CHECK(displaces.column("kv_cache_s")[1] == 0);
  // Computing its 6,000 tokens again takes about a fifth of a second.
  CHECK(run_with("true", "false").column("latency_s")[1] - displaces.column("latency_s")[1] > 0.1);
}

TEST_CASE("a request of higher priority displaces others for their KV blocks too") {
  for (const std::string engine : {"vllm", "sglang", "trtllm"}) {
    const Run run{
        small_llm,
        {"workloads.w.arrivals=all_at_once", "workloads.w.requests=2", "workloads.w.input_tokens=3000",
         "workloads.w.output_tokens=600",
         std::string{"workloads.urgent={arrivals: {process: schedule, steps: [{at: 2 s, rate: 100/s}]}, "
                     "requests: 1, input_tokens: 3000, output_tokens: 10, priority: 1}"},
         "deployments.d.kv_cache.tokens=8000", "deployments.d.engine=" + engine,
         "deployments.d.queue={order: priority, preempt: true}"}};
    CHECK(run.column("ttft_s")[2] < 0.3);
    CHECK(run.result.deployments[0].preemptions == 1);
    CHECK(run.count(Outcome::completed) == 2);
  }
}

}  // namespace
}  // namespace racksim::testing::gateway_test
