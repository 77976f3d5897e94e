// Random scenarios under audit, with and without shortcuts.
#include <cmath>
#include <cstdlib>
#include <set>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "tests/run/running.hpp"

namespace racksim::testing {
namespace {

class ScenarioMaker {
 public:
  explicit ScenarioMaker(std::uint64_t seed) : seed_{seed}, stream_{seed, "scenario"} {}

  std::string make() {
    std::string yaml = fmt::format("seed: {}\n", seed_);
    yaml += "system: " + pick({"helios", "helios-cxl", "mi300x-node", "h100-node",
                               "{preset: h100-node, copies: 2, scale_out: {multipath: ecmp}}",
                               "{preset: h100-node, copies: 2, scale_out: {oversubscription: 4}}"});
    yaml += "\ndeployments:\n  d:\n    model: llama-3.1-8b\n";
    yaml += "    replicas: " + pick({"1", "2"});
    const std::string tensor = pick({"1", "2", "4"});
    yaml += "\n    parallel: {tensor: " + tensor + "}";
    if (yaml.find("copies") != std::string::npos)
      yaml += "\n    devices: [gpu0, gpu8, gpu1, gpu9, gpu2, gpu10, gpu3, gpu11]";
    yaml += "\n    memory: " + pick({"{}", "{}", "{weights: {tier: host, share: 1%}}"});
    yaml += "\n    engine: " + pick({"vllm", "ideal", "atom"});
    yaml +=
        "\n    routing: " + pick({"least_loaded", "round_robin", "random", "power_of_two", "shared_queue"});
    yaml += "\n    admission: " + pick({"none", "{policy: queue_limit, max_queue: 5}"});
    yaml += "\n    batching: {max_batch: " + pick({"1", "7", "64"});
    yaml += ", max_tokens: " + pick({"5", "128", "4096"});
    yaml += "}\n    kv_cache: {tokens: " + pick({"400", "1500", "100000"});
    yaml += ", block_size: " + pick({"1", "16", "50"});
    yaml += "}\nworkloads:\n  w: " + workload();
    yaml += "\n  v: " + workload();
    yaml += "\ntraffic: " +
            pick({"{}", "{t: {from: gpu0..3, to: gpu4..7, bytes: 1 GB, every: 70 ms}}",
                  "{t: {from: gpu0, to: gpu1, rate: 40 GB/s}}",
                  "{t: {from: gpu0, to: gpu1, bytes: 1 GB, every: 50 ms, class: other}}",
                  "{t: {from: host0, to: gpu0, bytes: 1 GB, every: {dist: exponential, mean: 90 ms}}}"});
    yaml += "\nfaults: " +
            pick({"{}", "{f: {kind: straggler, node: [gpu0, host0], factor: 0.3, at: 200 ms, for: 700 ms}}",
                  "{f: {kind: link_degrade, between: [gpu, gpu0], factor: 0.1, at: 100 ms, for: 1 s}}"});
    if (yaml.find("mi300x") == std::string::npos && yaml.ends_with("1 s}}"))
      yaml.replace(yaml.find("[gpu, "), 4, "[switch0");
    // A lead-in makes an audited run many times as long.
    return fmt::format("{}\nrun: {{warmup: {}, measure: {}}}\n", yaml, pick({"0 s", "50 ms"}),
                       seed_ % 25 == 0 ? "steady" : "whole");
  }

  /// Changes that turn on the production features, in any combination.
  Sets features() {
    Sets sets{"system=helios-cxl", "deployments.d.devices=null", "faults={}", "workloads.w.timeout=10 s",
              "workloads.v.priority=1"};
    const auto maybe = [&](const std::string& path, const std::vector<std::string>& values) {
      if (stream_.uniform() < 0.5) sets.push_back(path + "=" + pick(values));
    };
    maybe("deployments.d.model",
          {"gpt-oss-120b", "deepseek-v3", "{base: llama-3.1-8b, window: 100, window_layers: 32}"});
    sets.emplace_back("deployments.d.precision=fp4");
    sets.emplace_back("deployments.d.batching.max_batch=" + pick({"2", "16"}));
    sets.emplace_back("deployments.d.kv_cache.tokens=" + pick({"700", "1500", "100000"}));
    maybe("deployments.d.parallel", {"{data: 2}", "{pipeline: 2}", "{data: 2, pipeline: 2}"});
    maybe("deployments.d.speculation", {"{tokens: 3, acceptance: 60%}", "null"});
    maybe("deployments.d.kv_cache.offload", {"{to: host, capacity: 50 MB}", "{to: pool, capacity: 1 TB}"});
    maybe("deployments.d.routing", {"prefix_affinity", "{policy: least_loaded, signal_delay: 20 ms}"});
    maybe("deployments.d.queue", {"priority", "deadline", "adaptive_lifo"});
    maybe("deployments.d.admission", {"kv_pressure", "codel", "deadline", "adaptive_concurrency",
                                      "{policy: fair_share, max_in_flight: 9}"});
    maybe("deployments.d.autoscale", {"{target: 3, every: 100 ms, cooldown: 100 ms}"});
    maybe("deployments.d.pools", {"{}", "{decode: {replicas: 1}}"});
    maybe("workloads.v.prefix", {"{tokens: 120, count: 3}"});
    maybe("workloads.w", {"{arrivals: {process: poisson, rate: 20/s}, requests: 40, input_tokens: 50, "
                          "output_tokens: 30, timeout: 9 s, "
                          "conversation: {turns: 3, gap: 200 ms}}"});
    maybe("workloads.w.timeout", {"150 ms", "600 ms"});
    maybe("workloads.w.cancel_on_timeout", {"true"});
    maybe("workloads.w.retry", {"{attempts: 3, backoff: 20 ms, jitter: 50%}"});
    maybe("workloads.v.hedge", {"{after: 100 ms}"});
    return sets;
  }

  /// Faults that take replicas away, for a scenario that has `features`.
  Sets outages() {
    Sets sets{"deployments.d.spares=" + pick({"0", "1"}), "deployments.d.replicas=" + pick({"1", "2", "3"}),
              "traffic={}"};
    for (const std::string name : {"a", "b", "c"}) {
      const std::string gpu = ", node: " + pick({"gpu0", "gpu1", "gpu0..3", "gpu4", "gpu2..11"});
      const std::string requests = ", requests: " + pick({"finish", "migrate", "migrate"});
      const std::string at = ", at: " + pick({"0 s", "3 ms", "40 ms", "110 ms", "300 ms"});
      const std::string span =
          pick({"", ", for: 20 ms", ", for: 400 ms", ", mtbf: 1 s, repair: 50 ms, for: 2 s"});
      const std::string fault =
          pick({"node_down" + gpu + span, "node_down, node: " + pick({"host0", "host1"}) + span,
                "node_down, node: pool, for: 50 ms", "drain" + gpu + requests + span,
                "drain" + gpu + requests + span, "drain, node: gpu0..11, out_for: 30 ms" + requests,
                "ecc_errors, rate: 30/s, drain_after: 4, for: 2 s" + gpu + requests,
                "ecc_errors, uncorrected_rate: 2/s, reset: 20 ms, for: 1 s" + gpu,
                "host_jitter, node: host0, rate: 20/s, length: 9 ms, factor: " + pick({"0", "0.2"}) + span});
      sets.push_back(fmt::format("faults.{}={{kind: {}{}}}", name, fault, at));
    }
    return sets;
  }

  /// Faults of the fabric and of heat on an xGMI mesh, where a lost link leaves only a detour. One transfer
  /// crosses the link `gpu0 - gpu1` at 150 ms.
  Sets hazards() {
    Sets sets{"system=mi300x-node",
              "deployments.d.devices=null",
              "faults={}",
              "traffic={t: {from: gpu0, to: gpu1, bytes: 100 MB, at: 150 ms}}",
              "system.nodes.gpu.model={base: mi300x, thermal: {cooler_time: 100 ms}}",
              "run.heat=" + pick({"settled", "cold"})};
    if (stream_.uniform() < 0.5)
      sets.emplace_back("faults.cut={kind: link_down, between: [gpu0, gpu1], at: 100 ms}");
    for (const std::string name : {"a", "b"}) {
      const std::string gpu = ", node: " + pick({"gpu0", "gpu1", "gpu2..7"});
      const std::string link = ", between: " + pick({"[gpu0, gpu]", "[gpu2, gpu3]", "[gpu0, host0]"});
      const std::string fault =
          pick({"link_down" + link, "link_flap, down: 10 ms, retrain: 5 ms, up: 50 ms" + link,
                "link_degrade, factor: 0.2" + link, "cooling_loss, factor: 0.1" + gpu,
                "power_cap, power: 300 W" + gpu, "power_cap, rack_power: 3.2 kW",
                "straggler, factor: 0.5" + gpu, "node_down" + gpu});
      const std::string when = pick({", at: 0 s", ", at: 70 ms, for: 400 ms", ", at: 200 ms, for: 2 s"});
      sets.push_back(fmt::format("faults.{}={{kind: {}{}}}", name, fault, when));
    }
    return sets;
  }

 private:
  std::string pick(const std::vector<std::string>& choices) { return choices[stream_.below(choices.size())]; }

  std::string workload() {
    std::string yaml =
        "{requests: 30, arrivals: " +
        pick({"all_at_once", "{process: poisson, rate: 20/s}", "{process: constant, rate: 100/s}",
              "{process: closed_loop, clients: 6, think_time: 1 ms}"});
    yaml += ", input_tokens: " + pick({"64", "{dist: uniform, min: 1, max: 450}"});
    yaml += ", output_tokens: " + pick({"1", "40", "{dist: exponential, mean: 60}"});
    return yaml + pick({"", "", ", input_bytes: 50 MB, output_bytes: 1 MB"}) + "}";
  }

  std::uint64_t seed_;
  RandomStream stream_;
};

bool same(const Column& a, const Column& b) {
  if (const auto* numbers = std::get_if<std::vector<double>>(&a.values)) {
    return std::ranges::equal(*numbers, std::get<std::vector<double>>(b.values),
                              [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
  }
  if (const auto* labels = std::get_if<Labels>(&a.values))
    return labels->rows == std::get<Labels>(b.values).rows;
  return std::get<std::vector<std::int64_t>>(a.values) == std::get<std::vector<std::int64_t>>(b.values);
}

/// Compares the two paths, and notes what the run exercised.
void compare_paths(const Scenario& scenario, std::set<std::string>& seen) {
  const Run fast{scenario};
  const Run slow{scenario, false};
  const std::vector<Column>& columns = fast.result.tables[0].columns;
  for (std::size_t i = 0; i < columns.size(); ++i)
    REQUIRE_MESSAGE(same(columns[i], slow.result.tables[0].columns[i]), columns[i].name);
  if (fast.workload().metric(Metric::itl).mean) CHECK(fast.p99(Metric::itl) == near(slow.p99(Metric::itl)));

  for (const std::string_view cause : cause_names) {
    const std::vector<double> times = fast.column(std::string{cause} + "_s");
    REQUIRE(std::ranges::min(times) >= 0);
    if (std::ranges::max(times) > 0) seen.emplace(cause);
  }
  for (const auto& [reason, count] : fast.workload().reasons) seen.insert(reason);
  if (fast.result.deployments.back().preemptions > 0) seen.insert("preemption");
  if (fast.result.deployments.front().prefix_hit_share > 0) seen.insert("prefix hit");
  if (2 * fast.result.events < slow.result.events) seen.insert("fewer events");
}

TEST_CASE("shortcuts change no request's times by so much as a picosecond") {
  std::set<std::string> seen;
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    const std::string yaml = ScenarioMaker{seed}.make();
    INFO(yaml);
    compare_paths(read_text(yaml, {"system.qos.other.priority=" + std::to_string(seed % 2)}), seen);
  }
  for (const char* expected : {"queue", "congestion", "interference", "kv_cache", "fault", "preemption",
                               "queue_limit", "outgrew_kv_cache", "prompt_over_kv_cache", "fewer events"}) {
    CHECK_MESSAGE(seen.contains(expected), expected);
  }
}

TEST_CASE("nor do they with lanes, pools, prefixes, swapping, speculation, scaling and impatient clients") {
  std::set<std::string> seen;
  for (std::uint64_t seed = 1; seed <= 400; ++seed) {
    ScenarioMaker maker{seed};
    const std::string yaml = maker.make();
    Sets sets = maker.features();
    sets.emplace_back("system.qos.other.priority=1");
    const std::string described = yaml + join(sets, "\n");
    INFO(described);
    compare_paths(read_text(yaml, sets), seen);
  }
  for (const char* expected :
       {"preemption", "prefix hit", "retry", "timeout", "kv_pressure", "codel", "deadline", "fewer events"}) {
    CHECK_MESSAGE(seen.contains(expected), expected);
  }
}

TEST_CASE("nor do they when replicas are lost, drained and replaced") {
  std::set<std::string> seen;
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    ScenarioMaker maker{seed};
    const std::string yaml = maker.make();
    Sets sets = maker.features();
    std::ranges::move(maker.outages(), std::back_inserter(sets));
    const std::string described = yaml + join(sets, "\n");
    INFO(described);
    compare_paths(read_text(yaml, sets), seen);
  }
  for (const char* expected :
       {"node_down", "ecc_uncorrected", "no_replica", "fault", "retry", "preemption"}) {
    CHECK_MESSAGE(seen.contains(expected), expected);
  }
}

TEST_CASE("nor do they when links are lost and devices are throttled") {
  std::set<std::string> seen;
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    ScenarioMaker maker{seed};
    const std::string yaml = maker.make();
    const Sets sets = maker.hazards();
    const std::string described = yaml + join(sets, "\n");
    INFO(described);
    const Scenario scenario = read_text(yaml, sets);
    compare_paths(scenario, seen);
    if (described.find("faults.cut") == std::string::npos) continue;
    const std::vector<double> finishes = Run{scenario}.column("finish_s", "flows");
    if (!finishes.empty() && std::isfinite(finishes.front())) seen.insert("rerouting");
  }
  for (const char* expected : {"preemption", "queue_limit", "rerouting", "throttle", "fault", "stalled"}) {
    CHECK_MESSAGE(seen.contains(expected), expected);
  }
}

}  // namespace
}  // namespace racksim::testing
