#include <doctest/doctest.h>

#include "sim/core/text.hpp"
#include "tests/input/refusal.hpp"
#include "tests/support/scenario_text.hpp"

namespace racksim::testing {
namespace {

std::string warnings(const Sets& sets) { return join(read_text(one_chat, sets).warnings, "\n"); }

/// With `sets` there is one warning, which the resolved scenario repeats; with `cure` as well there is none.
void check_idle(Sets sets, std::string_view words, const std::string& cure) {
  INFO(join(sets));
  const Scenario scenario = read_text(one_chat, sets);
  CHECK(scenario.warnings.size() == 1);
  CHECK(join(scenario.warnings) == Holding{words});
  CHECK(join(read_text(scenario.resolved()).warnings) == join(scenario.warnings));
  sets.push_back(cure);
  const Scenario cured = read_text(one_chat, sets);
  CHECK(join(cured.warnings) == "");
  CHECK(join(read_text(cured.resolved()).warnings) == "");
}

TEST_CASE("a key of the system that nothing reads is named") {
  check_idle({"system.scale_out.switch_latency=2 us"}, "system.scale_out: has no effect on a single copy",
             "system.copies=2");
  check_idle({"system.scale_out.spines=2"}, "system.scale_out: has no effect", "system={preset: h100-node}");
  check_idle({"system.nodes.gpu.latency=1 us"}, "system.nodes.gpu.latency: has no effect",
             "system.nodes.gpu.forwards=true");
  check_idle({"system.qos.fast={priority: 1}"}, "system.qos.fast: has no effect", "deployments.d.class=fast");
}

TEST_CASE("a key of a deployment that nothing reads is named") {
  check_idle({"deployments.d.admission={policy: none, scope: deployment}"},
             "deployments.d.admission.scope: has no effect", "deployments.d.admission=none");
  check_idle({"deployments.d.admission={off: {policy: none, per_workload: true}}"},
             "admission.off.per_workload: has no effect", "deployments.d.admission.off={policy: none}");
  check_idle({"deployments.d.memory.weights={tier: hbm, share: 30%}"}, "memory.weights.share: has no effect",
             "deployments.d.memory.weights.tier=host");
  check_idle(
      {"deployments.d={model: {service_time: 1 ms}}", "workloads.w={arrivals: all_at_once, requests: 1}",
       "deployments.d.memory.embeddings={tier: hbm, size: 2 GB, lookups: 1, row: 1 kB, hot_size: 1 GB, "
       "hot_hits: 50%}"},
      "embeddings.hot_size: has no effect", "deployments.d.memory.embeddings.tier=host");
  check_idle({"deployments.d.engine={base: vllm, max_batch: 9}", "deployments.d.batching.max_batch=7"},
             "engine.max_batch: has no effect, since batching.max_batch replaces it",
             "deployments.d.engine=vllm");
  check_idle({"deployments.d.recovery.start_delay=1 s"}, "deployments.d.recovery: has no effect",
             "faults.f={kind: node_down, node: gpu0}");
  check_idle({"deployments.d.routing=prefix_affinity"}, "deployments.d.routing.policy: has no effect",
             "workloads.w.prefix.tokens=100");
  check_idle(
      {"deployments.d.queue=priority"}, "deployments.d.queue: has no effect",
      "workloads.v={arrivals: all_at_once, requests: 1, input_tokens: 1, output_tokens: 1, priority: 1}");
  check_idle({"deployments.e.model=llama-3.1-8b", "workloads.w.target=d"}, "deployments.e: gets no requests",
             "deployments.e=null");
}

TEST_CASE("a null that finds no entry of its name is named") {
  const std::string fault = "faults.slow={kind: straggler, node: gpu0, factor: 0.5}";
  CHECK(warnings({fault, "faults.sloww=null"}) ==
        "faults.sloww: null deletes nothing, since no entry has this name; did you mean 'slow'?");
  CHECK(warnings({"system.links.hosts=null"}) == Holding{"system.links.hosts: null deletes nothing"});
  CHECK(warnings({"workloads.users=null", "workloads.users=null"}) == Holding{"expected one of: w"});

  const std::string other = "faults.other={kind: straggler, node: gpu0, factor: 0.9}";
  CHECK(warnings({fault, other, "faults.slow=null", "faults.slow=null"}) == "");
  CHECK(warnings({"system.links.scale_up=null"}) == "");
  CHECK(warnings({"system.links.own={between: [gpu0, gpu1], type: pcie-5}", "system.links.own=null"}) == "");
  CHECK(warnings({"faults.slow=null"}) == "");
}

TEST_CASE("a key that reaches neither pool, or the wrong one, is named") {
  check_idle(
      {"deployments.d.replicas=4", "deployments.d.pools={prefill: {replicas: 1}, decode: {replicas: 2}}"},
      "deployments.d.replicas: has no effect, since both pools replace it", "deployments.d.pools.decode={}");
  check_idle(
      {"deployments.d.batching={max_batch: 8, max_tokens: 512}",
       "deployments.d.pools={prefill: {batching: {max_batch: 2}}, decode: {batching: {max_batch: 64}}}"},
      "deployments.d.batching.max_batch: has no effect", "deployments.d.pools.prefill={}");
  check_idle({"deployments.d.engine=SGLang",
              "deployments.d.pools={prefill: {engine: vllm}, decode: {engine: vllm}}"},
             "deployments.d.engine: has no effect", "deployments.d.pools.prefill={}");
  check_idle({"deployments.d.pools.prefill.speculation={tokens: 2, acceptance: 70%}"},
             "pools.prefill.speculation: has no effect",
             "deployments.d.pools.decode.speculation={tokens: 2, acceptance: 70%}");
  check_idle({"deployments.d.pools.decode.kv_cache.prefix_cache=true"},
             "pools.decode.kv_cache.prefix_cache: has no effect", "deployments.d.kv_cache.prefix_cache=true");
  check_idle({"deployments.d.admission={policy: token_bucket, rate: 5/s, burst: 5}",
              "deployments.d.pools.decode.admission.burst=9"},
             "pools.decode.admission: has no effect", "deployments.d.pools.decode={}");
}

TEST_CASE("a pool is not blamed for what it inherits") {
  CHECK(read_text(one_chat, {"deployments.d.speculation={tokens: 2, acceptance: 70%}",
                             "deployments.d.pools.decode.speculation.tokens=3"})
            .warnings.empty());
  CHECK(read_text(one_chat, {"deployments.d.admission={policy: token_bucket, rate: 5/s, burst: 5}",
                             "deployments.d.pools.prefill.admission.rate=9/s"})
            .warnings.empty());
}

TEST_CASE("a key of a workload that nothing reads is named") {
  check_idle({"workloads.w.weight=3"}, "workloads.w.weight: has no effect",
             "deployments.d.admission={policy: fair_share, max_in_flight: 8}");
  check_idle({"workloads.w.priority=1"}, "workloads.w.priority: has no effect",
             "deployments.d.admission={policy: priority_shedding, max_queue: 8}");
  check_idle({"workloads.w.retry={attempts: 1, backoff: 1 s}"},
             "retry.backoff: has no effect, since 'attempts' is 1", "workloads.w.retry.attempts=2");
  check_idle({"workloads.w.retry={attempts: 2, backoff: 1 s, multiplier: 2}"},
             "retry.multiplier: has no effect", "workloads.w.retry.attempts=3");
  check_idle({"workloads.w.retry={attempts: 3, jitter: 50%}"},
             "retry.jitter: has no effect, since 'backoff' is 0 s", "workloads.w.retry.backoff=1 s");
}

TEST_CASE("a fault that can change nothing is named") {
  const std::string training = "traffic.job.training={devices: gpu6..7, compute: 1 s, bytes: 1 MB}";
  for (const char* fault : {"faults.f={kind: power_cap, node: gpu0, power: 500 W}",
                            "faults.f={kind: cooling_loss, node: gpu0, factor: 0.5}"})
    check_idle({fault, "run.heat=off"}, "faults.f: has no effect on speed", "run.heat=cold");
  check_idle({training, "faults.f={kind: drain, node: gpu7}"}, "faults.f: has no effect",
             "faults.f.node=gpu");
  check_idle({"system=helios", training, "faults.f={kind: drain, node: host1}"}, "faults.f: has no effect",
             "faults.f.node=host0");
  check_idle({"faults.f={kind: straggler, node: gpu7, factor: 0.5}"}, "faults.f: slows nothing", training);
}

TEST_CASE("a key that the sweep gives an effect is not named") {
  CHECK(warnings({"workloads.w.weight=3",
                  "sweep.cases.fair={deployments.d.admission: {policy: fair_share, max_in_flight: 8}}"}) ==
        "");
  CHECK(warnings({"workloads.w.retry={attempts: 1, backoff: 1 s}",
                  "sweep={workloads.w.retry.attempts: [1, 4]}"}) == "");
  CHECK(warnings({"workloads.w.weight=3", "sweep={workloads.w.weight: [1, 2]}"}) ==
        Holding{"weight: has no effect"});
}

TEST_CASE("a number with grouped thousands is never read as another in silence") {
  CHECK(warnings({"sweep={workloads.w.input_tokens: [1,500, 2,500]}"}) == Holding{"is read as the 4 values"});
  CHECK(warnings({"sweep={workloads.w.input_tokens: [16,128,256]}"}) == "");
  CHECK(warnings({"workloads.w.input_tokens=2.000"}) == Holding{"input_tokens: '2.000' is read as 2;"});
  CHECK(refusal_of([] { warnings({"workloads.w.arrivals={process: poisson, rate: 1,500/s}"}); }) ==
        Holding{"'1,500/s' has a comma"});
}

}  // namespace
}  // namespace racksim::testing
