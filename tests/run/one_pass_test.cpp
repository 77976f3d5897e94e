#include "models/device/kernels/attention.hpp"
#include "models/device/kernels/conv.hpp"
#include "models/device/kernels/gemm.hpp"
#include "sim/run/rough_capacity/plan.hpp"
#include "tests/input/refusal.hpp"
#include "tests/run/running.hpp"

namespace racksim::testing {
namespace {

/// One request to one H100, whose host link is an ideal 10 GB/s with 1 us of latency.
constexpr std::string_view one_pass = R"(system:
  nodes:
    host: {kind: host, model: dual-socket}
    gpu: {kind: accelerator, model: h100, count: 2}
  links:
    host: {from: host, to: gpu, bandwidth: 10 GB/s, latency: 1 us}
deployments:
  d: {model: resnet50}
workloads:
  w: {arrivals: all_at_once, requests: 1}
)";

std::string ops(std::string_view list, std::string_view more = "") {
  return "deployments.d.model={ops: [" + std::string{list} + "]" + std::string{more} + "}";
}

Sets bert(Sets more = {}) {
  more.insert(more.begin(), {"deployments.d.model=bert-large", "workloads.w.input_tokens=128"});
  return more;
}

OpModel model_of(const Sets& sets) { return read_text(one_pass, sets).deployments[0].pass()->model; }
PassPlan plan_of(const Sets& sets) {
  return make_plan(read_text(one_pass, sets)).deployments[0].pass.value();
}
DeviceSpec h100() { return *read_text(one_pass).deployments[0].device; }
KernelTime streamed(Bytes bytes) {
  return {fixed_cost(h100()).compute * 1.7 / 3.2, read_seconds(h100(), bytes)};
}
double kernels_s(const Run& run) { return run.first("compute_s") + run.first("memory_s"); }

std::string refusal(const Sets& sets) {
  return refusal_of([&] { read_text(one_pass, sets); });
}

TEST_CASE("the one-pass models have their published parameter counts") {
  CHECK(model_of(bert({"deployments.d.model=bert-base"})).parameters() == 109'482'240);
  CHECK(model_of(bert()).parameters() == 335'141'888);
  CHECK(model_of({}).parameters() == 25'557'032);
  CHECK(model_of({"deployments.d.model=dlrm-v2"}).table_bytes().value == 204'184'588.0 * 128 * 2);
}

TEST_CASE("a pass has the arithmetic of its model") {
  // torchvision gives 4.089 G multiplications an image.
  CHECK(plan_of({"deployments.d.batching.max_batch=2"}).flops.value == near(2 * 2 * 4.089e9, 1e-4));
  // A layer has 12 h^2 weights for each token, and two products of tokens^2 x h; then the pooler.
  constexpr double h = 1024;
  CHECK(plan_of(bert({"deployments.d.batching.max_batch=1"})).flops.value ==
        2 * (24 * (12 * h * h * 128 + 2 * 128 * 128 * h) + h * h));
}

TEST_CASE("a batch runs each operator's kernel once for each repeat, on all of its requests") {
  const Run run{
      one_pass,
      {ops("{repeat: 3, ops: [{op: gemm, m: [2, tokens], n: 512, k: 256, repeat: 2},"
           "{op: attention, heads: 8, kv_heads: 2, head_dim: 64, causal: true}]},"
           "{op: conv, input: [8, 32, 16], filter: [4, 3, 1], stride: [2, 1], pad: [1, 0], groups: 2},"
           "{op: elementwise, inputs: 2}",
           ", context: 100, layout: nhwc"),
       "workloads.w.input_tokens=100", "workloads.w.requests=4"}};
  const DeviceSpec device = h100();
  const ConvShape conv{.batch = 4,
                       .channels = 8,
                       .filters = 4,
                       .input = {1, 32, 16},
                       .filter = {1, 3, 1},
                       .stride = {1, 2, 1},
                       .pad = {0, 1, 0},
                       .groups = 2,
                       .precision = Precision::bf16,
                       .layout = ConvLayout::nhwc};
  const AttentionShape attention{
      .batch = 4, .heads = 8, .kv_heads = 2, .head_dim = 64, .q_len = 100, .kv_len = 100, .causal = true};
  // The sum reads two tensors of 4 x 16 x 16 for each request and writes one.
  const KernelTime expected = gemm_time(device, {.m = 800, .n = 512, .k = 256}) * 6 +
                              attention_time(device, attention) * 3 + conv_time(device, conv) +
                              streamed(Bytes{4 * 3 * 4 * 16 * 16 * 2});
  CHECK(run.first("compute_s") == near(expected.compute, 1e-6));
  CHECK(run.first("memory_s") == near(expected.memory, 1e-6));
}

TEST_CASE("a lone map takes as long as a copy did on an H100") {
  for (const auto& [shape, measured_s] :
       {std::pair{"524288", 2.46e-6}, {"2097152", 4.79e-6}, {"33554432", 48.17e-6}}) {
    const Run run{one_pass, {ops(std::string{"{op: elementwise, shape: "} + shape + "}")}};
    CHECK(kernels_s(run) == near(measured_s, 0.08));
  }
}

TEST_CASE("a batch is padded to its longest request, and one beyond the model's positions is rejected") {
  const Run mixed = replay(one_pass, {"deployments.d.model=bert-large"},
                           "arrival_s,input_tokens\n0,10\n0,512\n0,513\n1,10\n1,10\n");
  CHECK(mixed.count(Outcome::rejected) == 1);
  const auto pair_of = [](const char* length) {
    return Run{one_pass, bert({length, "workloads.w.requests=2"})}.mean();
  };
  CHECK(mixed.column("latency_s").front() == near(pair_of("workloads.w.input_tokens=512")));
  CHECK(mixed.column("latency_s").back() == near(pair_of("workloads.w.input_tokens=10")));
}

TEST_CASE("the plan pads a full batch as its lengths would") {
  // The longest of 4 uniform draws is 4/5 of the way up.
  const PassPlan plan = plan_of(bert({"workloads.w.input_tokens={dist: uniform, min: 100, max: 500}",
                                      "deployments.d.batching.max_batch=4"}));
  CHECK(static_cast<double>(plan.tokens.value()) == near(420, 0.02));
}

TEST_CASE("inputs and outputs cross the host link with the batch, unless the workload gives its own bytes") {
  constexpr double image = 3 * 224 * 224 * 2;
  constexpr double classes = 1000 * 2;
  CHECK(Run{one_pass, {"workloads.w.requests=8"}}.first("fabric_s") ==
        near(2e-6 + 8 * (image + classes) / 10e9, 1e-6));
  CHECK(Run{one_pass, {"workloads.w.input_bytes=1 MB"}}.first("fabric_s") ==
        near(2e-6 + (1e6 + classes) / 10e9, 1e-6));
  // 13 values and 214 ids go in, and one value comes back.
  CHECK(Run{one_pass, {"deployments.d.model=dlrm-v2"}}.first("fabric_s") ==
        near(2e-6 + (26 + 214 * 4 + 2) / 10e9, 1e-6));
}

TEST_CASE("other traffic on the host link slows a batch's copy") {
  const Run run{one_pass, {"traffic.t={from: host, to: gpu0, bytes: 1 GB}", "workloads.w.requests=32"}};
  // Two equal flows halve the rate.
  CHECK(run.first("congestion_s") == near(32 * 3 * 224 * 224 * 2 / 10e9, 0.05));
}

TEST_CASE("an engine's host times are charged for each request, token, batch, sequence and kernel") {
  const Run run{
      one_pass,
      {ops("{op: gemm, m: tokens, n: 8, k: 8, repeat: 5}", ", context: 10"), "workloads.w.input_tokens=10",
       "workloads.w.requests=2",
       "deployments.d.engine={request_overhead: 1 ms, token_overhead: 10 us, step_overhead: 200 us, "
       "sequence_overhead: 20 us, launch_overhead: 1 us}"}};
  CHECK(run.first("host_s") == near(1e-3 + 10 * 10e-6 + 200e-6 + 2 * 20e-6 + 5 * 1e-6));
}

TEST_CASE("a fusing engine drops maps and batch norms, but still reads a residual") {
  // 53 convolutions, 2 pools and a product; unfused, 53 batch norms of 3 kernels, 49 ReLUs and 16 sums more.
  CHECK(plan_of({"deployments.d.engine=ideal"}).launches == 56);
  CHECK(plan_of({}).launches == 56 + 53 * 3 + 49 + 16);
  const auto fused = [](std::string_view list) {
    return kernels_s(Run{one_pass, {ops(list), "deployments.d.engine=ideal"}});
  };
  CHECK(fused("{op: gemm, m: 1000, n: 500, k: 8}, {op: elementwise}, {op: elementwise, inputs: 2}") ==
        near(fused("{op: gemm, m: 1000, n: 500, k: 8}") + read_seconds(h100(), Bytes{1e6}), 1e-6));
  CHECK(fused("{op: elementwise, shape: 1e6}") == near(streamed(Bytes{4e6}).total(), 1e-6));
}

TEST_CASE("an engine that was described for the other kind of model draws a warning") {
  CHECK(Run{one_pass, {"deployments.d.engine=vllm"}}.warns("vllm's host times are those of serving LLMs"));
  CHECK(Run{one_chat, {"deployments.d.engine=pytorch"}}.warns("always timed as fused"));
  CHECK_FALSE(Run{one_pass}.warns("engine"));
}

TEST_CASE("tables in another tier leave HBM, and their rows cross the link") {
  const Sets dlrm{"deployments.d.model={base: dlrm-v2, input: 0, output: 0}", "deployments.d.precision=fp32",
                  "workloads.w.requests=32"};
  const auto with = [&](const char* tables) {
    Sets sets = dlrm;
    sets.push_back(std::string{"deployments.d.memory.embeddings="} + tables);
    return sets;
  };
  CHECK(refusal(dlrm) == Holding{"the weights need 105 GB"});
  CHECK(refusal(dlrm) == Holding{"memory.embeddings"});
  const Sets hot = with("{tier: host, hot_size: 10 GB, hot_hits: 75%}");
  CHECK((plan_of(hot).weights - plan_of(with("{tier: host}")).weights).value == near(10e9));
  // The ids go in, then the rows, which take one round trip.
  constexpr double lookups = 32 * 214;
  CHECK(Run{one_pass, hot}.first("fabric_s") == near(3e-6 + lookups * (4 + 0.25 * 512) / 10e9, 1e-6));
  CHECK(refusal(with("{tier: host, size: 1 TB}")) ==
        Holding{"'size' follows from the model's embedding operators"});
}

TEST_CASE("a batch whose activations do not fit is refused with the size that would") {
  // 2 GB in and 2 GB out for each request, in half of 80 GB.
  CHECK(refusal({ops("{op: elementwise, shape: 1e9}"),
                 "deployments.d.engine={base: pytorch, memory_share: 50%}"}) ==
        Holding{"batching.max_batch: 10 would fit"});
}

TEST_CASE("a new replica of a one-pass model loads the model's weights") {
  const Scenario scenario =
      read_text(one_pass, {"deployments.d.replicas=2", "deployments.d.autoscale={min: 1, target: 4}"});
  CHECK(scenario.deployments[0].loading.weights.value == 25'557'032 * 2);
}

TEST_CASE("a MIOpenDriver log is a model, in its own precision unless the deployment has one") {
  const std::string line =
      "MIOpenDriver convfp16 -n 16 -c 64 -H 56 -W 56 -k 128 -y 3 -x 3 -p 1 -q 1 -u 1 -v 1 -l 1 -j 1 -m conv "
      "-g 1 -F 1\n";
  Sets sets{"workloads.w.requests=2"};
  std::string yaml{one_pass};
  yaml.replace(yaml.find("resnet50"), 8, "{miopen_log: t.csv}");
  ConvShape shape{.batch = 32,
                  .channels = 64,
                  .filters = 128,
                  .input = {1, 56, 56},
                  .filter = {1, 3, 3},
                  .pad = {0, 1, 1}};
  CHECK(kernels_s(Run{yaml, sets, line + line}) == near(2 * conv_time(h100(), shape).total(), 1e-6));
  sets.emplace_back("deployments.d.precision=fp32");
  shape.precision = Precision::fp32;
  CHECK(kernels_s(Run{yaml, sets, line}) == near(conv_time(h100(), shape).total(), 1e-6));
  sets.emplace_back("deployments.d.model.hash=fnv1a-0");
  CHECK(refusal_of([&] { read_text(yaml, sets, line); }) == Holding{"the file's rows have changed"});
}

TEST_CASE("a resolved one-pass scenario runs as the original does") {
  const Scenario scenario = read_text(one_pass, bert());
  CHECK(Run{scenario.resolved()}.mean() == Run{scenario}.mean());
}

TEST_CASE("a mistake in a list of operators is refused, with its place") {
  CHECK(refusal({ops("{op: gemm, n: 8, k: 8}, {op: gem}")}) == Holding{"did you mean 'gemm'?"});
  CHECK(refusal({ops("{op: gemm, m: tokens, n: 8, k: 8}")}) ==
        Holding{"model.ops.0.m: 'tokens' needs the model's 'context'"});
  CHECK(refusal({ops("{op: gemm, n: 8, k: 8}", ", context: 8")}) == Holding{"no size is 'tokens'"});
  CHECK(refusal({ops("{op: gemm, n: 8, k: 8}", ", layout: nhwc")}) ==
        Holding{"has no effect without a conv"});
  CHECK(refusal({ops("{op: elementwise}")}) == Holding{"needs a 'shape'"});
  CHECK(refusal({ops("{op: elementwise, shape: 8, output: 4}")}) ==
        Holding{"is for the function 'pool' only"});
  CHECK(refusal({ops("{op: conv, input: [3, 4, 4], filter: [8, 5, 5]}")}) ==
        Holding{"further than the padded input"});
  CHECK(refusal({ops("{op: conv, input: [3, 4, 4], filter: [8, 1, 1], groups: 2}")}) ==
        Holding{"must divide both"});
  CHECK(refusal({ops("{op: conv, input: [3, 4], filter: [8, 1]}")}) == Holding{"expected [C, H, W]"});
  CHECK(refusal({ops("{op: embedding, rows: 8, width: 8, lookups: 2, bags: 3}")}) ==
        Holding{"more than the 'lookups'"});
  CHECK(refusal({ops("")}) == Holding{"one or more items"});
}

TEST_CASE("keys that mean nothing to a one-pass model are refused") {
  CHECK(refusal({"workloads.w.input_tokens=5"}) == Holding{"no size in tokens"});
  CHECK(refusal({"deployments.d.model=bert-base"}) == Holding{"input_tokens"});
  CHECK(refusal(bert({"workloads.w.output_tokens=5"})) == Holding{"is for LLMs only"});
  CHECK(refusal({"deployments.d.precision={kv: fp8}"}) == Holding{"is for LLMs only"});
  CHECK(refusal({"deployments.d.parallel.tensor=2"}) == Holding{"runs on one device"});
  CHECK(refusal({"deployments.d.batching=continuous"}) == Holding{"takes 'window' or 'adaptive'"});
}

}  // namespace
}  // namespace racksim::testing
