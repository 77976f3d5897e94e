#include "models/device/kernels/llm_kernels.hpp"

#include "tests/neural/shapes.hpp"
#include "tests/support/near.hpp"

namespace racksim::llm_kernels_test {
namespace {

using testing::near;
using testing::small_llama;
using testing::stack_of;

DeviceSpec perfect_device() {
  return {"perfect", Bytes{1e12}, Bandwidth{2e12}, {{Precision::bf16, FlopRate{100e12}}}};
}

TEST_CASE("a chunk and decodes in one step read the weights once") {
  const DeviceSpec device = perfect_device();
  LlmKernels kernels{device, {small_llama()}, {}};
  const double together = kernels.layers(512 + 8).total();
  CHECK(together > kernels.layers(512).total());
  CHECK(together < kernels.layers(512).total() + kernels.layers(8).total() / 2);
}

TEST_CASE("the roofline gives an operator the time of its slower limit") {
  const DeviceSpec device = perfect_device();
  const auto model = make_roofline(device, {.fixed = {.launch_s = 1e-6}});
  const Matrix weights{8192, 8192};
  CHECK(model->time(op::Gemm{1, weights}).total() == near(2 * weights.elements() / 2e12, 0.01));
  CHECK(model->time(op::Gemm{65536, weights}).total() == near(2 * 65536 * weights.elements() / 100e12, 0.02));
  CHECK(model->time(op::Elementwise{1, Bytes{2e9}}).memory == near(1e-3));
  CHECK(model->total({{3, {op::Launches{10}, op::Launches{5}}}}).total() == near(45e-6));
}

TEST_CASE("attention over a prompt costs the same in chunks as whole") {
  const DeviceSpec device = perfect_device();
  const LlmKernels kernels{device, {small_llama()}, {}};
  const double whole = 32 * 4 * 4096.0 * (8192.0 * 8193 / 2) / 100e12;
  const double at_once = kernels.chunk_mixing({0, 8192}).total();
  CHECK(at_once == near(whole, 1e-3));
  CHECK((kernels.chunk_mixing({0, 2048}) + kernels.chunk_mixing({2048, 6144})).total() ==
        near(at_once, 1e-6));
}

LlmShape top_2_of_64() { return testing::with_experts(64); }

constexpr double one_expert_in_every_layer = 32 * 3.0 * 4096 * 14336;

TEST_CASE("a step reads only the experts that its tokens touch") {
  const DeviceSpec device = perfect_device();
  LlmKernels kernels{device, {top_2_of_64()}, {}};
  const double read_one_s = one_expert_in_every_layer * 2 / 2e12;
  CHECK(kernels.experts(1).total() == near(2 * read_one_s, 1e-3));
  CHECK(kernels.experts(32).total() == near(40.83 * read_one_s, 2e-3));  // 64 x (1 - (62/64)^32)
  CHECK(kernels.experts(0).total() == 0);
  CHECK(LlmKernels{device, {small_llama()}, {}}.experts(32).total() == 0);
}

TEST_CASE("experts that differ in popularity spare a batch some reads, but not a single token") {
  const auto touched = [](std::int64_t tokens) {
    return busiest_expert_load({.shape = top_2_of_64(), .popularity_cv = 1}, tokens).touched;
  };
  CHECK(touched(1) == near(2, 1e-12));
  CHECK(touched(32) == near(32.75, 1e-3));  // 64 - 62 / (1 + 31 ln(64/62))
  CHECK(touched(100'000) == near(64, 1e-3));
}

TEST_CASE("an engine's kernel speeds stretch only their own kernels") {
  const DeviceSpec device = perfect_device();
  LlmKernels plain{device, {top_2_of_64()}, {}};
  LlmKernels slow{device, {top_2_of_64()}, {.speeds = {.experts = 0.25, .decode_attention = 0.5}}};
  CHECK(slow.decode_attention(Reach::whole_context).total() ==
        near(2 * plain.decode_attention(Reach::whole_context).total(), 1e-12));
  CHECK(slow.experts(16'000).total() == near(4 * plain.experts(16'000).total(), 0.03));
  // Rows beyond 512 an expert go as in a dense product.
  CHECK(slow.experts(6'000'000).total() == near(plain.experts(6'000'000).total(), 0.02));
  CHECK(slow.layers(8).total() == plain.layers(8).total());
  CHECK(slow.chunk_mixing({0, 512}).total() == plain.chunk_mixing({0, 512}).total());
}

TEST_CASE("each of a step's kernels pays the engine's launch overhead") {
  const DeviceSpec device = perfect_device();
  LlmKernels plain{device, {small_llama()}, {}};
  LlmKernels slow{device, {small_llama()}, {.fixed = {.launch_s = 1e-6}}};
  CHECK(slow.lowering().launches() ==
        32 * (4 + 5));  // Four products; two norms, rotary embedding, attention and gate.
  CHECK(slow.layers(1).total() - plain.layers(1).total() == near(288e-6, 1e-9));
}

TEST_CASE("a lone token still makes one device read a whole expert") {
  const DeviceSpec device = perfect_device();
  LlmKernels kernels{device, {.shape = top_2_of_64(), .data = 64, .expert = 64}, {}};
  CHECK(kernels.experts(1).total() == near(one_expert_in_every_layer * 2 / 2e12, 1e-3));
}

TEST_CASE("skew multiplies the busiest device's rows, until it has them all") {
  const auto rows = [](std::int64_t groups, double skew) {
    return busiest_expert_load({.shape = top_2_of_64(), .data = 8, .expert = groups, .expert_skew = skew},
                               1000)
        .rows;
  };
  // The largest of 8 normal draws is 1.42 deviations above the mean.
  CHECK(rows(8, 1) == near(250 + 1.42 * std::sqrt(250), 1e-3));
  CHECK(rows(8, 1.5) == near(375 + 1.42 * std::sqrt(375), 1e-3));
  CHECK(rows(8, 100) == 2000);
  CHECK(rows(1, 1.5) == 2000);
}

TEST_CASE("popular experts load their group more, unless redundant ones balance it") {
  const auto rows = [](std::int64_t redundant) {
    const LlmShard shard{
        .shape = top_2_of_64(), .data = 8, .expert = 8, .redundant_experts = redundant, .popularity_cv = 1};
    return busiest_expert_load(shard, 4'000'000).rows / 1e6;
  };
  CHECK(rows(0) == near(1 + 1.42 / std::sqrt(8), 1e-3));
  CHECK(rows(8) == near(1, 2e-3));
}

TEST_CASE("many tokens make the experts as slow as their arithmetic") {
  const DeviceSpec device = perfect_device();
  LlmKernels kernels{device, {.shape = top_2_of_64(), .data = 8, .expert = 8}, {}};
  const double arithmetic_s = 600'000 * 2 / 8.0 * 2 * one_expert_in_every_layer / 100e12;
  CHECK(kernels.experts(600'000).total() > arithmetic_s);
  CHECK(kernels.experts(600'000).total() == near(arithmetic_s, 0.03));  // The rest is writing the results.
}

TEST_CASE("the layers of a model with experts read attention, the router and the shared experts") {
  const DeviceSpec device = perfect_device();
  const LlmShape shape = testing::with_experts(64, 14336);
  const double elements = 32 * 4096.0 * (6144 + 4096 + 64) + one_expert_in_every_layer;
  CHECK(LlmKernels{device, {shape}, {}}.layers(1).total() == near(elements * 2 / 2e12, 2e-3));
}

TEST_CASE("times cover every layer however many stages share them") {
  const DeviceSpec device = perfect_device();
  LlmKernels whole{device, {top_2_of_64()}, {}};
  LlmKernels staged{device, {.shape = top_2_of_64(), .pipeline = 4}, {}};
  CHECK(staged.layers(8).total() == whole.layers(8).total());
  CHECK(staged.experts(8).total() == whole.experts(8).total());
  CHECK(staged.decode_attention(Reach::whole_context).total() ==
        whole.decode_attention(Reach::whole_context).total());
}

TEST_CASE("window layers attend only to their window") {
  const DeviceSpec device = perfect_device();
  const LlmShape shape = testing::with_window(1024, 24);
  const LlmKernels kernels{device, {shape}, {}};
  const double pairs = 8 * (8192.0 * 8193 / 2) + 24 * (1024.0 * 1025 / 2 + (8192 - 1024) * 1024);
  CHECK(kernels.chunk_mixing({0, 8192}).total() == near(pairs * 4 * 4096 / 100e12, 1e-3));
  CHECK((kernels.chunk_mixing({0, 1000}) + kernels.chunk_mixing({1000, 3000}) +
         kernels.chunk_mixing({4000, 4192}))
            .total() == near(pairs * 4 * 4096 / 100e12, 1e-3));
  CHECK(kernels.decode_attention(Reach::whole_context).total() == near(8 * 4096 / 2e12, 1e-4));
  CHECK(kernels.decode_attention(Reach::window).total() == near(24 * 4096 / 2e12, 1e-4));
}

TEST_CASE("speculated tokens share one read of the cache") {
  const DeviceSpec device = perfect_device();
  const LlmKernels kernels{device, {small_llama()}, {}};
  CHECK(kernels.decode_attention(Reach::whole_context, 3).total() == near(131'072 / 2e12, 1e-3));
  CHECK(kernels.decode_attention(Reach::whole_context, 1000).total() ==
        near(1000 * 32 * 4 * 4096 / 100e12, 1e-3));
}

TEST_CASE("latent attention decodes on the latent, and expands it for a long chunk") {
  const DeviceSpec device = perfect_device();
  const LlmShape shape = stack_of(testing::latent_layer());
  const LlmKernels kernels{device, {shape}, {}};
  const double head_s = 32 * 128 * 2 / 100e12;
  CHECK(kernels.decode_attention(Reach::whole_context).total() == near(head_s * (576 + 512), 1e-3));
  CHECK(kernels.chunk_mixing({9999, 1}).total() == near(10'000 * head_s * (576 + 512), 1e-3));
  const double pairs = 2000 * (1000 + 2001 / 2.0);
  CHECK(kernels.chunk_mixing({1000, 2000}).total() ==
        near(head_s * (pairs * (192 + 128) + 1000 * 512 * 256), 1e-3));
}

TEST_CASE("weight-only quantisation reads narrow weights, and multiplies at the wide rate") {
  DeviceSpec device = perfect_device();
  device.peak[Precision::fp8] = FlopRate{200e12};
  const auto model = make_roofline(device, {});
  const Matrix weights{8192, 8192};
  WeightFormat format{Precision::fp8};
  const double narrow_s = model->time(op::Gemm{65536, weights, format}).total();
  format.activations = Precision::bf16;
  CHECK(model->time(op::Gemm{65536, weights, format}).total() == near(2 * narrow_s, 0.02));
  CHECK(model->time(op::Gemm{1, weights, format}).total() == near(weights.elements() / 2e12, 0.02));
}

TEST_CASE("far into a prompt, sparse attention grows only by its indexer") {
  DeviceSpec device = perfect_device();
  device.peak[Precision::fp8] = FlopRate{200e12};
  LlmShape shape = stack_of(testing::latent_layer(Indexer{64, 128}));
  shape.sparse_tokens = 2048;
  const LlmKernels kernels{device, {shape}, {}};
  const double index_s =
      32 * (2 * 64 * 128 / 200e12 + 8 / 2e12);  // Scoring, and writing and reading a score.
  const double attend_s = 32 * 2 * 128 * (576 + 512) / 100e12;
  CHECK(kernels.chunk_mixing({100'000, 1000}).total() ==
        near(1000 * (100'500.5 * index_s + 2048 * attend_s), 1e-3));
  CHECK(kernels.decode_attention(Reach::selection).total() == near(attend_s, 1e-3));
  CHECK(kernels.decode_attention(Reach::whole_context).total() < attend_s / 20);
}

TEST_CASE("gathering bounds a sparse prefill that has few heads") {
  DeviceSpec device = perfect_device();
  device.architecture.gather_speed = 0.1;
  LlmShape shape = stack_of(testing::latent_layer(Indexer{.reused = true}));
  shape.sparse_tokens = 2048;
  CHECK(LlmKernels{device, {shape, 16}, {}}.chunk_mixing({100'000, 1000}).total() ==
        near(32 * 1000 * 2048.0 * 1152 / 0.2e12, 1e-3));
}

TEST_CASE("a recurrent layer costs the same at any context") {
  const DeviceSpec device = perfect_device();
  const LlmKernels kernels{device, {stack_of(testing::delta_layer())}, {}};
  const double state_s = 32 * (32 * 128 * 128 * 4.0) / 2e12;
  CHECK(kernels.chunk_mixing({0, 4096}).total() == near(4096 * 32 * 32 * 180'224.0 / 100e12 + 2 * state_s));
  CHECK(kernels.chunk_mixing({1'000'000, 4096}).total() == kernels.chunk_mixing({0, 4096}).total());
  CHECK(kernels.decode_attention(Reach::whole_context).total() == 0);
  CHECK(kernels.state_update().total() == near(2 * state_s));
  CHECK(kernels.state_update(4).total() == near(5 * state_s));
}

}  // namespace
}  // namespace racksim::llm_kernels_test
