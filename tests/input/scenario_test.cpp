#include <algorithm>
#include <fstream>
#include <sstream>

#include "tests/input/key_reference.hpp"
#include "tests/input/refusal.hpp"
#include "tests/support/near.hpp"
#include "tests/support/scenario_text.hpp"

namespace racksim::testing::scenario_test {
namespace {

std::string refusal(const Sets& sets, std::string_view yaml = one_chat) {
  return refusal_of([&] { read_text(yaml, sets); });
}

std::vector<std::vector<NodeId>> replicas(const Sets& sets, std::size_t deployment = 0) {
  return read_text(one_chat, sets).deployments.at(deployment).replicas;
}

TEST_CASE("a mistake is located by file, line, column and key, with what would be right") {
  CHECK(refusal({}, "system: helios\ndeployments:\n  chat:\n    replcas: 2\n") ==
        Holding{"s.yaml:4:5: deployments.chat: unknown key 'replcas'; did you mean 'replicas'?"});
  CHECK(refusal({}, "system:\n  preset: helios\n  links: {scale_up: {bandwidth: 900}}\n") ==
        Holding{"s.yaml:3:33: system.links.scale_up.bandwidth: '900' needs a unit"});
  CHECK(refusal({}, "system:\n  preset: helios\n  copies:\n") ==
        Holding{"s.yaml:3:3: system.copies: needs a value"});
  CHECK(refusal({},
                "system:\n  preset: helios\n  links:\n    scale_up: {per_pair: 4}\ntraffic: {t: {from: gpu0, "
                "to: gpu1, bytes: 1 B}}") ==
        Holding{"s.yaml:4:5: system.links.scale_up: 576 lanes are wired to switch0, which has 512"});
}

TEST_CASE("each kind of bad value is refused by name") {
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {"version=2", "newer than this racksim"},
      {"deployments.d.model=llama-4", "llama-3.1-8b"},
      {"deployments.d.model=llama-3.1-70b",
       "the weights need 141 GB a device and 75 GB is free, once the engine has reserved 3.64 GB; "
       "parallel.tensor: 2 would fit"},
      {"deployments.d.parallel.tensor=3", "32 attention heads do not divide among 3"},
      {"deployments.d.replicas=9", "needs 9 accelerators and 8 are free"},
      {"deployments.d.devices=gpu6..8", "unknown node 'gpu8'; there are gpu0..7, host0, switch0..3"},
      {"deployments.d.devices=host0", "not an accelerator"},
      {"deployments.d.kv_cache.tokens=1e9", "the weights leave room for"},
      {"deployments.d.batching=window", "an LLM takes the policy 'continuous'"},
      {"deployments.d.admission=queue_limit", "needs 'max_queue'"},
      {"deployments.d={model: {service_time: 1 ms}, precision: fp8}", "'precision' has no effect"},
      {"deployments.d={model: {batch_times: {1: 1 ms}}, batching: {max_batch: 2}}",
       "the largest size in 'batch_times'"},
      {"workloads.w.target=e", "unknown deployment 'e'"},
      {"workloads.w.input_tokens=null", "needs 'input_tokens'"},
      {"workloads.w.input_tokens={dist: normal, mean: 100, stddev: 1, min: 200}", "of its draws are usable"},
      {"workloads.w={arrivals: {process: poisson, rate: 1/s}}", "would never end"},
      {"workloads.w.arrivals={process: poisson, rate: 1/s, cv: 2}", "'cv' is not a key of poisson"},
      {"workloads.w.slo={ttft: {p100: 1 s}}", "not a percentile"},
      {"workloads.9={}", "'9' is not a name"},
      {"traffic.t={from: gpu0..1, to: gpu2..4, bytes: 1 B}", "2 and 3 nodes do not match"},
      {"faults.f={kind: link_degrade, between: [gpu0, gpu1], factor: 0.5}", "no link joins gpu0 and gpu1"},
      {"faults.f={kind: link_degrade, between: [gpu0, switch0], factor: 0.5, links: 5}", "joined by only 4"},
      {"system.nodes.gpu1={kind: switch}", "the name 'gpu1' is used twice"},
      {"system.links.scale_up.bandwidth=0 GB/s", "must be above 0"},
      {"sweep={deployments.d.replcas: [1]}", "did you mean 'replicas'?"},
      {"sweep={run.warmup: [1 s, 2]}", "needs a unit"},
      {"sweep={run.warmup: [1 s], run: [{}]}", "would be overwritten by the later 'run'"},
      {"sweep={sweep.replications: [1, 2]}", "cannot vary its own"},
      {"extends=other.yaml", "only be written in a file"},
      {"workloads.w.arrivals={process: bursty, rate: 0/s, burst_rate: 1/s, calm_for: 1 us, burst_for: 1 us}",
       "lengthen the spells"},
  };
  for (const auto& [set, words] : cases) CHECK_MESSAGE(refusal({set}) == Holding{words}, set);
}

TEST_CASE("no numeric key takes -1, NaN, infinity or nothing") {
  for (const char* path :
       {"deployments.d.replicas", "deployments.d.batching.max_tokens", "workloads.w.requests",
        "workloads.w.input_tokens", "system.copies", "run.warmup", "system.nodes.gpu.model.memory", "seed"}) {
    for (const char* value : {"-1", ".nan", ".inf", "''", "[]"})
      CHECK(refusal({std::string{path} + "=" + value}) == Holding{path});
  }
}

TEST_CASE("a change reaches into a preset and a bare name") {
  const Scenario scenario =
      read_text(one_chat, {"system.nodes.gpu.model.memory_bandwidth=1 TB/s", "deployments.d.precision=FP8",
                           "deployments.d.precision.kv=bf16"});
  CHECK(scenario.deployments[0].device->memory_bandwidth.value == 1e12);
  CHECK(scenario.deployments[0].device->memory.value == 81559 * 0x1p20);
  CHECK(scenario.deployments[0].llm()->shard.weights == Precision::fp8);
  CHECK(scenario.deployments[0].llm()->shard.kv == Precision::bf16);
}

TEST_CASE("setting only a process keeps the keys that it shares and drops the others") {
  const std::string yaml =
      "system: helios\ndeployments: {d: {model: {service_time: 1 ms}}}\n"
      "workloads: {w: {requests: 1, arrivals: {process: gamma, rate: 5/s, cv: 2}}}";
  CHECK(std::get<ConstantArrivals>(
            read_text(yaml, {"workloads.w.arrivals.process=constant"}).workloads[0].source.arrivals)
            .rate == 5);
}

TEST_CASE("32 GiB of free memory holds 1,048,576 tokens of 32,768 bytes") {
  const double weights = weights_held({read_text(one_chat).deployments[0].llm()->shard.shape, 4}).bytes.value;
  const Scenario scenario =
      read_text(one_chat, {"deployments.d.parallel.tensor=4",
                           "deployments.d.engine={base: ideal, memory_rule: static, memory_share: 100%}",
                           "system.nodes.gpu.model.memory=" + std::to_string(weights + 0x1p35) + " B"});
  CHECK(scenario.deployments[0].llm()->kv_tokens == 1'048'576);
}

TEST_CASE("an invented device runs from YAML, and a precision that it lacks is stated or refused") {
  const std::string device =
      "system.nodes.gpu.model={memory: 100 GB, memory_bandwidth: 1 TB/s, peak: {fp16: 100 TFLOP/s}}";
  CHECK(read_text(one_chat, {device, "deployments.d.precision=fp8"}).warnings.at(0) ==
        Holding{"stored in it and computed in fp16"});
  CHECK(refusal({device}) == Holding{"custom cannot multiply bf16"});
}

TEST_CASE("replicas are packed or spread, around the devices that others name") {
  using Replicas = std::vector<std::vector<NodeId>>;
  CHECK(replicas({"deployments.d.replicas=2", "deployments.d.parallel.tensor=2"}) ==
        Replicas{{0, 1}, {2, 3}});
  CHECK(replicas({"deployments.d.replicas=2", "deployments.d.parallel.tensor=2",
                  "deployments.d.placement=spread"}) == Replicas{{0, 1}, {4, 5}});
  CHECK(replicas({"deployments.e={model: llama-3.1-8b, devices: gpu0..2}", "workloads.w.target=d"}) ==
        Replicas{{3}});
}

TEST_CASE("each pattern makes its links") {
  const auto links = [](const std::string& group) {
    const Topology topology =
        read_text(
            one_job,
            {"system={nodes: {g: {kind: accelerator, model: h100, count: 4}, s: {kind: switch, count: 2}}}",
             "system.links.l={bandwidth: 1 GB/s, " + group + "}"})
            .topology;
    std::string text;
    for (const LinkSpec& link : topology.links)
      text += topology.nodes[link.a].name + topology.nodes[link.b].name + " ";
    return text;
  };
  CHECK(links("from: g0..1, to: s") == "g0s0 g0s1 g1s0 g1s1 ");
  CHECK(links("from: g0..2, pattern: mesh") == "g0g1 g0g2 g1g2 ");
  CHECK(links("from: [g0, g1, g3, g2], pattern: ring") == "g0g1 g1g3 g3g2 g2g0 ");
  CHECK(links("from: g0..1, to: g2..3, pattern: pairs") == "g0g2 g1g3 ");
  CHECK(links("from: s, to: g, pattern: split") == "s0g0 s0g1 s1g2 s1g3 ");
}

TEST_CASE("the resolved scenario spells out catalog values and reads back to itself") {
  const std::string resolved =
      read_text(one_chat, {"system.copies=2", "system.links.host={from: host, to: gpu, bandwidth: 9 GB/s}"})
          .resolved();
  CHECK(resolved == Holding{"memory_bandwidth: 3.35 TB/s"});
  CHECK(resolved == Holding{"max_tokens: 8192"});
  const Scenario again = read_text(resolved);
  CHECK(std::ranges::is_permutation(again.resolved(), resolved));  // Keys may change places.
  CHECK(again.topology.links.front().type.empty());
}

TEST_CASE("a resolved scenario refuses a trace that has changed") {
  const std::string yaml =
      "system: helios\ndeployments: {d: {model: {service_time: 1 ms}}}\nworkloads: {w: {arrivals: {process: "
      "trace, file: t.csv}}}";
  const std::string resolved = read_text(yaml, {}, "arrival_s\n0\n1\n").resolved();
  CHECK(refusal_of([&] { read_text(resolved, {}, "arrival_s\n0\n1\n"); }) == "accepted");
  CHECK(refusal_of([&] { read_text(resolved, {}, "arrival_s\n0\n2\n"); }) == Holding{"rows have changed"});
}

TEST_CASE("docs/keys.md is what the declarations give; `make docs` rewrites it") {
  if (std::getenv("RACKSIM_WRITE_DOCS") != nullptr)
    std::ofstream{"docs/keys.md"} << key_reference();  // NOLINT(concurrency-mt-unsafe)
  std::ostringstream page;
  page << std::ifstream{"docs/keys.md"}.rdbuf();
  CHECK(bool{page.str() == key_reference()});
}

}  // namespace
}  // namespace racksim::testing::scenario_test
