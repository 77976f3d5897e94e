#include <set>

#include "tests/run/running.hpp"

namespace racksim::testing {
namespace {

constexpr std::string_view pair_of_nodes = R"(
system:
  nodes: {a: {kind: switch}, b: {kind: switch}}
  links: {l: {from: a, to: b, bandwidth: 25 GB/s, per_pair: 2, latency: 1 ms}}
traffic: {t: {from: a, to: b, bytes: 20 GB}}
)";

std::vector<double> finishes(const Sets& sets) {
  return Run{pair_of_nodes, sets}.column("finish_s", "flows");
}

TEST_CASE("20 GB over 50 GB/s take 400 ms plus the latency, in each direction at once") {
  check_all_near(finishes({"traffic.back={from: b, to: a, bytes: 20 GB}"}), {0.401, 0.401});
}

TEST_CASE("traffic repeats from 'at' for 'for'") {
  check_all_near(finishes({"traffic.t.every=1 s", "traffic.t.at=5 s", "traffic.t.for=2.5 s"}),
                 {5.401, 6.401, 7.401});
}

TEST_CASE("random traffic has its mean rate") {
  const Run run{pair_of_nodes, {"traffic.t.every={dist: exponential, mean: 1 s}", "run.duration=20000 s"}};
  CHECK(static_cast<double>(run.result.traffic[0].transfers) == near(20'000, 0.03));
  // Sharing a link is processor sharing, whose mean time is the service time over 1 - load.
  CHECK(run.result.traffic[0].duration.mean.value() == near(0.4 / (1 - 0.4) + 0.001, 0.04));
  CHECK(run.result.busiest_links[0].name == "a > b");
  CHECK(run.result.busiest_links[0].utilisation == near(0.4, 0.03));
}

TEST_CASE("a stream takes its rate and leaves the rest") {
  const Run run{pair_of_nodes, {"traffic.s={from: a, to: b, rate: 10 GB/s, for: 2 s}"}};
  check_all_near(run.column("finish_s", "flows"), {20 / 40.0 + 0.001, 2});
  CHECK(run.result.traffic[1].bytes.value == near(20e9));
}

TEST_CASE("traffic that piles up is warned of") {
  CHECK(Run{pair_of_nodes, {"traffic.t.every=200 ms", "run.duration=20 s"}}.warns("pile up"));
}

TEST_CASE("a degraded link slows only its share, only for its time, and overlapping faults multiply") {
  const std::string fault = "{kind: link_degrade, between: [b, a], ";
  check_all_near(finishes({"faults.f=" + fault + "links: 1, factor: 0.2}"}), {20 / 30.0 + 0.001});
  check_all_near(finishes({"faults.f=" + fault + "bandwidth: 5 GB/s, at: 100 ms, for: 1 s}"}),
                 {1.1 + (20 - 5 - 10) / 50.0 + 0.001});
  check_all_near(
      finishes({"faults.f=" + fault + "factor: 0.5}", "faults.g={kind: straggler, node: a, factor: 0.5}"}),
      {1.601});
}

TEST_CASE("a link that falls to fewer lanes and an older generation has that rate") {
  const auto seconds = [](const std::string& fault) {
    const Run run{one_job,
                  {"workloads.w.input_bytes=10 GB",
                   "faults.f={kind: link_degrade, between: [host0, gpu0], " + fault + "}"}};
    return run.first("fabric_s") + run.first("fault_s");
  };
  const double pcie5_x16 = 16 * 4e9 * (128.0 / 130) * (256.0 / 280);
  CHECK(seconds("lanes: 4") == near(10e9 / (pcie5_x16 / 4), 1e-4));
  CHECK(seconds("lanes: 8, generation: 3") == near(10e9 / (pcie5_x16 / 8), 1e-4));
}

TEST_CASE("requests' bytes share the host link, in and out") {
  const Run run{one_job,
                {"system.links.host={from: host, to: gpu, bandwidth: 1 GB/s}", "workloads.w.requests=2",
                 "workloads.w.input_bytes=100 MB", "workloads.w.output_bytes=1 MB"}};
  check_all_near(run.column("fabric_s"), {0.101, 0.101});
  check_all_near(run.column("congestion_s"), {0.1, 0.1});
  check_all_near(run.column("latency_s"), {0.211, 0.221});
}

TEST_CASE("a fault after the first token leaves TTFT as it was") {
  const Run late{one_chat,
                 {"faults.f={kind: link_degrade, between: [host0, gpu0], bandwidth: 100 B/s, at: 30 ms}"}};
  CHECK(late.mean(Metric::ttft) == Run{one_chat}.mean(Metric::ttft));
  CHECK(late.first("fault_s") == near((4 + 24) * (256 / 280.0) / 100, 1e-6));  // One token and its header.
}

TEST_CASE("a straggler stretches what is left of a step") {
  const Run run{one_job, {"faults.f={kind: straggler, node: gpu0, factor: 0.5, at: 4 ms, for: 6 ms}"}};
  CHECK(run.first("latency_s") == near(0.004 + 0.006 + (0.010 - 0.004 - 0.003)));
  CHECK(run.first("fault_s") == near(0.003));
}

TEST_CASE("one slow device holds back its replica, and a slow host its host work") {
  const Run device{
      one_chat, {"deployments.d.parallel.tensor=4", "faults.f={kind: straggler, node: gpu3, factor: 0.5}"}};
  CHECK(device.first("fault_s") == near(device.first("compute_s") + device.first("memory_s")));
  const Run host{one_chat,
                 {"deployments.d.engine={base: vllm, relay_latency: 0 s, chunk_overhead: 0 s}",
                  "faults.f={kind: straggler, node: host0, factor: 0.5}"}};
  CHECK(host.first("fault_s") == near(host.first("host_s")));
  CHECK(Run{one_chat, {"faults.f={kind: straggler, node: gpu1, factor: 0.5}"}}.first("fault_s") == 0);
}

TEST_CASE("a transfer halves the rate of the collectives on its link, and is slowed by them in turn") {
  const Sets pair{"system=mi300x-node",
                  "system.links.scale_up.latency=0 s",
                  "deployments.d.engine=ideal",
                  "deployments.d.parallel.tensor=2",
                  "workloads.w.input_tokens=8000",
                  "workloads.w.output_tokens=1"};
  Sets shared = pair;
  shared.emplace_back("traffic.t={from: gpu0, to: gpu1, bytes: 100 GB}");
  const Run quiet{one_chat, pair};
  const Run busy{one_chat, shared};
  const double link = 64e9 * 0.73;
  const double reduced = 2 * 32 * 8000 * 4096 * 2.0;
  CHECK(quiet.first("congestion_s") == 0);
  CHECK(busy.first("congestion_s") == near(reduced / link, 0.01));
  CHECK(busy.column("finish_s", "flows")[0] == near((100e9 + reduced) / link, 0.001));
}

TEST_CASE("repeating traffic stops with the last request") {
  const Run run{one_job, {"traffic.t={from: gpu0, to: gpu1, bytes: 1 MB, every: 3 ms}"}};
  check_all_near(run.column("start_s", "flows"), {0, 0.003, 0.006, 0.009});
}

TEST_CASE("copies are joined by the scale-out network, with its oversubscription") {
  const auto seconds = [](const std::string& ratio) {
    return Run{"system: {preset: h100-node, copies: 2, scale_out: {oversubscription: " + ratio +
               "}}\n"
               "traffic: {t: {from: gpu0..7, to: gpu8..15, bytes: 100 GB}}"}
        .result.simulated_s;
  };
  CHECK(seconds("1") == near(100e9 / (50e9 * 4096 / (4096 + 82)), 1e-5));
  CHECK(seconds("3") == near(3 * seconds("1"), 1e-5));
}

TEST_CASE("a bad cable among hashed ones slows only the flows that hash onto it") {
  std::set<double> seconds;
  for (int seed = 1; seed <= 12; ++seed) {
    seconds.insert(finishes({"seed=" + std::to_string(seed), "system.links.l.multipath=ecmp",
                             "faults.f={kind: link_degrade, between: [a, b], links: 1, factor: 0.2}"})[0]);
  }
  check_all_near({seconds.begin(), seconds.end()}, {20 / 25.0 + 0.001, 20 / 5.0 + 0.001});
}

TEST_CASE("two replicas that share an uplink slow each other") {
  const auto congestion = [](const std::string& requests) {
    return Run{one_chat,
               {"system={preset: h100-node, copies: 2, scale_out: {oversubscription: 8}}",
                "workloads.w.requests=" + requests,
                "deployments.d={model: llama-3.1-8b, replicas: 2, parallel: {tensor: 2}, devices: [gpu0, "
                "gpu8, gpu1, gpu9]}",
                "workloads.w.input_tokens=4000"}}
        .first("congestion_s");
  };
  CHECK(congestion("1") == 0);
  CHECK(congestion("2") > 0.01);
}

TEST_CASE("packets and flows agree on a lone transfer, and flows warn of a blocking switch") {
  const auto run = [](const std::string& from, const std::string& fabric) {
    return Run{"system: {preset: helios, nodes: {switch: {queues: shared}}}\nrun: {fabric: " + fabric +
               "}\ntraffic: {t: {from: " + from +
               ", to: gpu0, bytes: 20 MB}, by: {from: gpu1, to: gpu20, bytes: 20 MB}}"};
  };
  CHECK(run("gpu2", "packet").result.simulated_s == near(run("gpu2", "flow").result.simulated_s, 0.01));
  CHECK(run("gpu1..8", "flow").warns("run.fabric"));
}

TEST_CASE("a pair that no path joins is named") {
  const Sets cut{"system.links.scale_up=null", "system.links.host=null"};
  Sets traffic = cut;
  traffic.emplace_back("traffic.t={from: gpu0, to: gpu1, bytes: 1 B}");
  CHECK_THROWS_WITH_AS(Run(one_job, traffic), doctest::Contains("no path leads from gpu0 to gpu1"),
                       LayoutError);
  Sets replica = cut;
  replica.emplace_back("deployments.d.parallel.tensor=2");
  CHECK_THROWS_WITH_AS(Run(one_chat, replica), doctest::Contains("gpu0 and gpu1 share a replica"),
                       LayoutError);
  CHECK(Run{one_chat, cut}.warns("no host reaches"));
}

}  // namespace
}  // namespace racksim::testing
