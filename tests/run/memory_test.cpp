#include "models/device/memory_tier.hpp"
#include "tests/run/running.hpp"

namespace racksim::testing {
namespace {

/// Two accelerators behind one host, whose 100 GB/s link to the pool they share.
Sets pooled(const Sets& more) {
  Sets sets{
      "system={nodes: {gpu: {kind: accelerator, model: h100, count: 2}, host: {kind: host}, pool: {kind: "
      "memory, capacity: 1 TB, load_latency: 200 ns}}}",
      "system.links.host={from: host, to: gpu, bandwidth: 200 GB/s}",
      "system.links.cxl={from: host, to: pool, bandwidth: 100 GB/s}"};
  sets.insert(sets.end(), more.begin(), more.end());
  return sets;
}

std::string tables(const std::string& keys) {
  return "deployments.d.memory.embeddings={size: 50 GB, lookups: 1e6, row: 1 kB, " + keys + "}";
}

TEST_CASE("lookups take their bytes over the tier's slowest link") {
  const auto added = [](const std::string& keys) {
    return Run{one_job, pooled({tables(keys)})}.first("latency_s") - 0.010;
  };
  const double in_hbm = 1e9 / (0.82 * 3.35e12);
  CHECK(added("tier: pool") == near(1e9 / 100e9, 1e-4));
  CHECK(added("tier: host") == near(1e9 / 200e9 + 400e-9 + 111e-9, 1e-5));
  CHECK(added("tier: hbm") == near(in_hbm, 0.01));
  CHECK(added("tier: pool, hot_size: 5 GB, hot_hits: 90%") == near(0.1 * 1e9 / 100e9 + 0.9 * in_hbm, 0.01));
}

TEST_CASE("replicas that read one pool slow each other") {
  const Run run{one_job,
                pooled({tables("tier: pool"), "deployments.d.replicas=2", "workloads.w.requests=2"})};
  // Each reads for half of its step, so it finds the other reading half of the time.
  CHECK(run.first("congestion_s") == near(0.5 * 0.010, 0.02));
}

TEST_CASE("a large crowd gets no more from a pool than its link carries") {
  const Run run{one_job, pooled({tables("tier: pool"), "system.nodes.gpu.count=40",
                                 "deployments.d.replicas=40", "workloads.w.requests=800"})};
  CHECK(run.result.simulated_s == near(800 * 1e9 / 100e9, 0.04));
}

TEST_CASE("few loads in flight make lookups wait on latency, which rises with others' load") {
  const Sets few = pooled({tables("tier: pool"), "system.nodes.gpu.model.loads_in_flight=10"});
  const Run idle{one_job, few};
  const double waiting = 1e9 / 128 / 10 * (400e-9 + 200e-9);
  CHECK(idle.first("memory_s") + idle.first("fabric_s") == near(waiting, 1e-4));
  Sets busy = few;
  busy.emplace_back("traffic.t={from: pool, to: gpu1, rate: 45 GB/s}");
  CHECK(Run{one_job, busy}.first("congestion_s") >
        idle.first("memory_s") / 3 * (loaded_latency_factor(0.45) - 1));
  CHECK(loaded_latency_factor(0.51) == near(125 / 109.0, 0.03));
}

TEST_CASE("weights in a tier cross its links in every step, and leave room for the cache") {
  const Scenario offloaded =
      read_text(one_chat, pooled({"deployments.d.memory.weights={tier: pool, share: 25%}"}));
  const Scenario resident = read_text(one_chat, pooled({}));
  const double read_each_step = 2 * (8'030'261'248 - 128256 * 4096.0);
  CHECK(Run{offloaded}.mean(Metric::tpot) - Run{resident}.mean(Metric::tpot) ==
        near(0.25 * read_each_step / 100e9, 1e-4));
  CHECK(static_cast<double>(offloaded.deployments[0].llm()->kv_tokens -
                            resident.deployments[0].llm()->kv_tokens) ==
        near(0.25 * 2 * 8.03e9 / 131'072, 1e-3));
}

TEST_CASE("a step reads from a tier only the experts that its tokens choose") {
  const auto tpot_s = [](Sets sets) {
    sets.emplace_back("deployments.d.model=qwen3-30b-a3b");
    return Run{one_chat, pooled(sets)}.mean(Metric::tpot);
  };
  // One token uses 3.3 of the 30.5 billion parameters, of which 0.3 are embeddings that are not read.
  CHECK(tpot_s({"deployments.d.memory.weights={tier: pool, share: 25%}"}) - tpot_s({}) ==
        near(0.25 * 2 * 3.04e9 / 100e9, 0.02));
}

TEST_CASE("data that does not fit its tier, or has none, is a layout error") {
  const auto refuses = [](const Sets& sets, const char* words) {
    CHECK_THROWS_WITH_AS(Run(one_job, sets), doctest::Contains(words), LayoutError);
  };
  refuses(pooled({tables("tier: pool"), "system.nodes.pool.capacity=40 GB"}),
          "pool would hold 50 GB and has 40 GB");
  refuses({tables("tier: pool")}, "no node of kind memory reaches gpu0");
  refuses({tables("tier: hbm"), "system.nodes.gpu.model.memory=40 GB"}, "each device would hold 50 GB");
}

}  // namespace
}  // namespace racksim::testing
