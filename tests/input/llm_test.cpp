#include <fmt/core.h>

#include "models/neural/llm_memory.hpp"
#include "sim/input/neural/depths.hpp"
#include "sim/input/neural/llm_reader.hpp"
#include "sim/input/values/context.hpp"
#include "sim/input/yaml/merge.hpp"
#include "tests/input/refusal.hpp"
#include "tests/support/near.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::testing::llm_test {
namespace {

LlmShape shape_of(std::string_view yaml) {
  Node node = parse_yaml(yaml, "scenario.yaml", {});
  return read_llm_shape({&node, "model"}, Catalog{});
}

std::string config(std::string_view type, std::string_view more = R"("rope_scaling": null)") {
  return fmt::format(R"({{"model_type": "{}", "num_hidden_layers": 4, "hidden_size": 64, "vocab_size": 100,
    "num_attention_heads": 8, "num_key_value_heads": 2, "intermediate_size": 256,
    "max_position_embeddings": 8192, {}}})",
                     type, more);
}

struct Read {
  LlmShape shape;
  std::string resolved;
  std::vector<std::string> warnings;
};

Read read_config(std::string_view json, std::string_view model = "config.json") {
  Scratch scratch;
  scratch.write("config.json", json);
  const Catalog catalog;
  Context context{.catalog = &catalog, .folder = scratch.path()};
  Node node = parse_yaml(model, "scenario.yaml", scratch.path());
  const LlmShape shape = read_llm_shape({&node, "model"}, context);
  drop_nulls(node);
  return {shape, to_yaml(node), context.warnings};
}

std::string refusal(std::string_view json) {
  return refusal_of([&] { read_config(json); });
}

template <class Test>
std::int64_t layers_where(const LlmShape& shape, Test test) {
  std::int64_t count = 0;
  for (const LayerGroup& group : shape.groups) count += test(group.layer) ? std::ssize(group.depths) : 0;
  return count;
}

std::int64_t window_layers(const LlmShape& shape) {
  return layers_where(
      shape, [](const Layer& layer) { return std::get<GroupedAttention>(layer.mixer).heads.windowed; });
}

std::int64_t expert_layers(const LlmShape& shape) {
  return layers_where(shape, [](const Layer& layer) { return layer.feed_forward.expert > 0; });
}

TEST_CASE("a config is spelt out, so that the resolved model needs no file") {
  const Read read = read_config(config("llama", R"("torch_dtype": "float16")"));
  LlmShape expected{.name = "custom", .hidden = 64, .vocab = 100, .context = 8192, .stored = Precision::fp16};
  while (expected.layers < 4) expected.add({GroupedAttention{{8, 8}, 2, 8}, {.dense = 256}});
  CHECK(read.shape == expected);
  CHECK(shape_of(read.resolved) == expected);
}

TEST_CASE("keys beside a config's path change it") {
  const LlmShape shape = read_config(config("mistral"), "{base: config.json, layers: 2, window: null}").shape;
  CHECK(shape.layers == 2);
  CHECK(window_layers(shape) == 0);
}

TEST_CASE("a nested text_config is read, with the outer precision and a warning") {
  const Read read = read_config(
      fmt::format(R"({{"model_type": "llava", "dtype": "float32", "text_config": {}}})", config("llama")));
  CHECK(read.shape.hidden == 64);
  CHECK(read.shape.stored == Precision::fp32);
  CHECK(read.warnings.size() == 1);
}

TEST_CASE("each family has its own rule for windows") {
  const auto windowed = [](std::string_view type, std::string_view more) {
    return window_layers(read_config(config(type, more)).shape);
  };
  CHECK(windowed("mistral", R"("sliding_window": 512)") == 4);
  CHECK(windowed("mistral", R"("sliding_window": null)") == 0);
  CHECK(read_config(config("mistral")).shape.window == 4096);
  const std::string qwen =
      R"("head_dim": 16, "sliding_window": 512, "max_window_layers": 3, "use_sliding_window": )";
  CHECK(windowed("qwen3", qwen + "false") == 0);
  CHECK(windowed("qwen3", qwen + "true") == 1);
  const std::string oss =
      R"("head_dim": 16, "sliding_window": 128, "num_local_experts": 8, "num_experts_per_tok": 2)";
  CHECK(windowed("gpt_oss", oss) == 2);
  CHECK(windowed("gpt_oss", oss + R"(, "layer_types": ["sliding_attention", "sliding_attention",
                                                      "sliding_attention", "full_attention"])") == 3);
}

TEST_CASE("each family names its experts in its own way") {
  CHECK(read_config(config("mixtral", R"("num_local_experts": 8, "num_experts_per_tok": 2)")).shape.experts ==
        8);
  const LlmShape qwen =
      read_config(config("qwen3_moe", R"("head_dim": 16, "num_experts": 8, "num_experts_per_tok": 2,
      "moe_intermediate_size": 32, "decoder_sparse_step": 2, "mlp_only_layers": [0, 1])"))
          .shape;
  CHECK(expert_layers(qwen) == 1);  // The step leaves layers 1 and 3, and the list takes away 1.
  CHECK(qwen.groups.back().layer.feed_forward.expert == 32);
  CHECK(qwen.groups.front().layer.feed_forward.dense == 256);
}

TEST_CASE("DeepSeek's cache is sized by its latent, not its KV heads") {
  const Read read = read_config(config("deepseek_v3", R"("kv_lora_rank": 32, "q_lora_rank": null,
      "qk_nope_head_dim": 16, "qk_rope_head_dim": 8, "v_head_dim": 16, "first_k_dense_replace": 1,
      "n_routed_experts": 8, "n_shared_experts": 2, "num_experts_per_tok": 2, "moe_intermediate_size": 32)"));
  CHECK(cache_size({read.shape}).per_token.value == 4 * (32 + 8) * 2);
  CHECK(expert_layers(read.shape) == 3);
  CHECK(read.shape.groups.back().layer.feed_forward.shared == 2 * 32);
  CHECK(shape_of(read.resolved) == read.shape);
}

TEST_CASE("what cannot be modelled is refused by name") {
  CHECK(refusal(config("jamba")) == Holding{"'jamba' cannot be modelled"});
  CHECK(refusal(fmt::format(R"({{"text_config": {}}})", config("mllama_text"))) == Holding{"'mllama_text'"});
  CHECK(refusal(config("llama", R"("architectures": ["OtherForCausalLM"])")) ==
        Holding{"'OtherForCausalLM'"});
  CHECK(refusal(config("llama", R"("layer_types": ["linear_attention"])")) == Holding{"'linear_attention'"});
  CHECK(refusal(config("llama", R"("attention_chunk_size": 8192)")) == Holding{"chunked attention"});
  CHECK(refusal(config("llama", R"("mamba_d_state": 16)")) == Holding{"Mamba"});
  CHECK(refusal(config("llama", R"("num_local_experts": 8)")) == Holding{"with experts"});
}

TEST_CASE("a broken config is reported in its own file and words") {
  CHECK(refusal(config("mixtral")) == Holding{"needs 'num_local_experts'"});
  CHECK(refusal(config("llama", R"("head_dim": -1)")) == Holding{"config.json:3"});
  CHECK(refusal(config("llama", R"("layer_types": ["full_attention"])")) ==
        Holding{"'num_hidden_layers' is 4"});
  CHECK(refusal("[]") == Holding{"one JSON object"});
  CHECK(refusal_of([] { read_config("{}", "absent.json"); }) == Holding{"absent.json"});
}

TEST_CASE("a shape's keys must agree with one another") {
  const auto refused = [](std::string_view yaml) { return refusal_of([&] { shape_of(yaml); }); };
  CHECK(refused("{base: llama-2-7b, experts_per_token: 2}") == Holding{"without 'experts'"});
  CHECK(refused("{base: llama-2-7b, window_layers: 2}") == Holding{"without 'window'"});
  CHECK(refused("{base: mixtral-8x7b, experts_per_token: 9}") == Holding{"at most the 8 experts"});
  CHECK(refused("{base: mixtral-8x7b, dense_layers: 1}") == Holding{"needs 'dense_ffn'"});
  CHECK(refused("{base: deepseek-v3, kv_heads: 128}") == Holding{"with 'kv_rank'"});
  CHECK(refused("{base: deepseek-v3, layers: 3}") == Holding{"no layer for the experts"});
  CHECK(refused("{base: gpt-oss-120b, layers: 12}") == Holding{"at most the 12 layers"});
  CHECK(refused("{base: llama-2-7b, state_heads: 8}") == Holding{"without a recurrent 'mixer'"});
  CHECK(refused("{base: llama-2-7b, groups: {g: {at: 0, index_heads: 8}}}") ==
        Holding{"without 'sparse_tokens'"});
  CHECK(refused("{base: llama-2-7b, groups: {g: {at: 0..31, ffn: 8}}}") == Holding{"replaced by a group"});
  CHECK(refused("{base: llama-2-7b, groups: {g: {at: 0..32}}}") == Holding{"numbered 0..31"});
  CHECK(refused("{base: llama-2-7b, groups: {g: {at: 0-3}}}") == Holding{"write them as 3, 0..2"});
  CHECK(refused("{base: llama-2-7b, groups: {g: {at: mtp}}}") == Holding{"no 'mtp_layers'"});
  CHECK(refused("{base: llama-2-7b, groups: {g: {at: 0, mixer: mamba2}}}") == Holding{"needs 'state_heads'"});
  CHECK(refused("{base: llama-2-7b, shares_cache: true}") == Holding{"that has a KV cache"});
}

TEST_CASE("a later group outranks an earlier one, key by key") {
  const LlmShape shape = shape_of(
      "{base: llama-2-7b, groups: {a: {at: 0..3, ffn: 64, kv_heads: 4}, b: {at: [1..31/2], ffn: 32}}}");
  REQUIRE(shape.groups.size() == 4);
  CHECK(shape.groups[1] == LayerGroup{{GroupedAttention{{32, 128}, 4, 128}, {.dense = 32}}, {1, 3}});
}

TEST_CASE("any set of layers is written so that it reads back equal") {
  RandomStream draws{1, "depths"};
  for (int trial = 0; trial < 200; ++trial) {
    Depths depths{40};
    for (std::int64_t depth = 0; depth < 40; ++depth) {
      if (draws.uniform() < trial / 200.0) depths.insert(depth);
    }
    Node node = depths_node(depths, 40, {});
    CHECK(read_depths({&node}, 40, 1) == depths);
  }
}

}  // namespace
}  // namespace racksim::testing::llm_test
