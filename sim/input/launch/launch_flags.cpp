#include "sim/input/launch/launch_flags.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/values/map_reader.hpp"
#include "sim/input/values/quantity.hpp"
#include "sim/input/yaml/merge.hpp"

namespace racksim {
namespace {

/// Each flag that is asked for counts as modelled.
class Launch {
 public:
  Launch(std::string_view text, const LaunchSetting& its_setting, Origin origin, Node& deployment)
      : setting{&its_setting}, origin_{std::move(origin)}, deployment_{&deployment} {
    std::istringstream words{std::string{text}};
    for (std::string word; words >> word;) {
      const std::size_t equals = std::min(word.find('='), word.size());
      std::string name = lower_case(word.substr(0, equals));
      name.erase(0, name.find_first_not_of('-'));
      std::ranges::replace(name, '_', '-');
      flags_[name] = equals < word.size() ? lower_case(word.substr(equals + 1)) : "true";
    }
  }

  [[nodiscard]] bool has(std::string_view name) const { return flags_.contains(name); }
  std::optional<std::string> take(std::string_view name) {
    auto flag = flags_.extract(std::string{name});
    return flag ? std::optional{std::move(flag.mapped())} : std::nullopt;
  }
  /// Takes it only if it has that value.
  bool is(std::string_view name, std::string_view value = "true") {
    const auto found = flags_.find(name);
    if (found != flags_.end() && value == "true" && found->second == "false")
      take(name);
    else if (found != flags_.end() && found->second == value)
      return take(name).has_value();
    return false;
  }
  std::optional<std::int64_t> count(std::string_view name) {
    const std::optional<std::string> text = take(name);
    if (!text) return std::nullopt;
    Node value = Node::scalar(*text, origin_);
    return static_cast<std::int64_t>(
        Field{&value, std::string{name}}.number(Dimension::count, {0, true, 1e12}));
  }
  /// They bear on no time, or the caller has a column for them.
  void ignore(std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) take(name);
  }
  /// A limit on the context bears on no time if the prompts are within it.
  void ignore_context_limit(std::string_view name) {
    if (const auto tokens = count(name); tokens && *tokens < setting->longest_prompt)
      flags_.emplace(name, "");
  }

  void set(std::string_view path, const auto& value) {
    put_path(*deployment_, path, Node::scalar(fmt::format("{}", value), origin_));
  }
  void pass_on(std::string_view name, std::string_view path) {
    if (const std::optional<std::int64_t> value = count(name)) set(path, *value);
  }
  [[nodiscard]] std::optional<std::int64_t> limit(std::string_view name) const {
    const Node* found = find_path(*deployment_, fmt::format("batching.{}", name));
    if (found == nullptr) return std::nullopt;
    return static_cast<std::int64_t>(parse_quantity(found->text, Dimension::count, origin_));
  }
  void use_no_graphs() {
    set("engine.graph_max_batch", 0);
    set("engine.graph_prefill_tokens", 0);
  }
  void overlap_if(std::string_view name) {
    if (is(name) && setting->data > 1) set("overlap", "two_batch");
  }

  [[nodiscard]] std::vector<std::string> left() const {
    std::vector<std::string> names;
    names.reserve(flags_.size());
    for (const auto& [name, value] : flags_) names.push_back(name);
    return names;
  }

  const LaunchSetting* setting;

 private:
  std::map<std::string, std::string, std::less<>> flags_;
  Origin origin_;
  Node* deployment_;
};

void launch_vllm(Launch& launch) {
  launch.ignore_context_limit("max-model-len");
  launch.ignore({"kv-transfer-config.kv-connector"});
  if (launch.is("async-scheduling", "false")) launch.set("engine.async_scheduling", false);
  if (launch.is("async-scheduling")) launch.set("engine.async_scheduling", true);
  if (launch.is("no-async-scheduling")) launch.set("engine.async_scheduling", false);
  if (launch.is("no-enable-chunked-prefill")) launch.set("engine.chunked_prefill", false);
  if (const auto tokens = launch.count("max-cudagraph-capture-size")) {
    launch.set("engine.graph_max_batch", *tokens);
    launch.set("engine.graph_prefill_tokens", *tokens);
  }
  if (launch.is("compilation-config.cudagraph-mode", "full_decode_only"))
    launch.set("engine.graph_prefill_tokens", 0);
  launch.is("compilation-config.cudagraph-mode", "full_and_piecewise");
  if (launch.is("enforce-eager")) launch.use_no_graphs();
  launch.overlap_if("enable-dbo");
  if (!launch.setting->routes_tokens) return;
  for (const auto& [backend, library] : {std::pair{"flashinfer_nvlink_one_sided", "trtllm-one-sided"},
                                         {"deepep_high_throughput", "deepep-normal"},
                                         {"deepep_low_latency", "deepep-low-latency"},
                                         {"mori", "mori"}}) {
    if (launch.is("all2all-backend", backend)) launch.set("exchange", library);
  }
}

void launch_sglang(Launch& launch) {
  constexpr std::int64_t usual_prefill_tokens = 16'384;
  const LaunchSetting& setting = *launch.setting;
  launch.ignore_context_limit("context-length");
  launch.ignore({"disaggregation-transfer-backend", "num-continuous-decode-steps"});
  if (setting.speculates) launch.ignore({"speculative-algorithm"});
  if (setting.experts > 0) launch.ignore({"enable-dp-attention"});
  const std::int64_t sharing_ranks = setting.experts > 0 ? setting.data : 1;
  for (const auto& [flag, key] :
       {std::pair{"chunked-prefill-size", "max_tokens"}, {"max-running-requests", "max_batch"}}) {
    if (const auto total = launch.count(flag); total && !launch.limit(key))
      launch.set(fmt::format("batching.{}", key), std::max<std::int64_t>(1, *total / sharing_ranks));
  }
  launch.pass_on("cuda-graph-max-bs", "engine.graph_max_batch");
  launch.pass_on("scheduler-recv-interval", "engine.receive_interval");
  // It stops adding prompts at this many tokens, but never cuts one for it.
  const std::int64_t most =
      std::max(launch.count("max-prefill-tokens").value_or(usual_prefill_tokens), setting.longest_prompt);
  if (launch.limit("max_tokens") > most) launch.set("batching.max_tokens", most);
  if (launch.is("enable-mixed-chunk")) launch.set("engine.prompts_first", false);
  if (launch.is("disable-overlap-schedule")) launch.set("engine.async_scheduling", false);
  if (launch.is("disable-cuda-graph")) launch.use_no_graphs();
  launch.is("load-balance-method", "round_robin");
  if (setting.recurrent && launch.is("mamba-ssm-dtype", "bfloat16"))
    launch.set("model.state_precision", "bf16");
  if (setting.experts == 0) return;
  launch.pass_on("ep-num-redundant-experts", "parallel.redundant_experts");
  if (launch.is("ep-dispatch-algorithm", "fake")) launch.set("parallel.popularity_cv", 0);
  launch.overlap_if("enable-two-batch-overlap");
  if (!setting.routes_tokens) return;
  if (!launch.has("moe-a2a-backend") || launch.is("moe-a2a-backend", "none"))
    launch.set("exchange", "allgather-reducescatter");
  if (launch.is("moe-a2a-backend", "mori")) launch.set("exchange", "mori");
  if (!launch.is("moe-a2a-backend", "deepep")) return;
  if (launch.is("deepep-mode", "normal")) launch.set("exchange", "deepep-normal");
  if (launch.is("deepep-mode", "low_latency")) launch.set("exchange", "deepep-low-latency");
}

void hold_trtllm_prompts(Launch& launch) {
  constexpr std::int64_t usual_balance_steps = 50;
  const LaunchSetting& setting = *launch.setting;
  const std::optional<std::int64_t> balance = launch.count("attention-dp-config.timeout-iters");
  if (launch.is("attention-dp-config.enable-balance") && setting.data > 1)
    launch.set("engine.prefill_hold_steps", balance.value_or(usual_balance_steps));
  launch.is("attention-dp-config.batching-wait-iters", "0");
  if (const auto wait = launch.count("batch-wait-timeout-iters"); wait && setting.data == 1) {
    launch.set("engine.prefill_hold_steps", *wait);
    launch.set("engine.prefill_hold_fill", launch.take("batch-wait-max-tokens-ratio").value_or("80%"));
  }
}

void launch_trtllm(Launch& launch) {
  const LaunchSetting& setting = *launch.setting;
  launch.ignore_context_limit("max-seq-len");
  launch.ignore({"cache-transceiver-config.backend"});
  if (setting.speculates) launch.ignore({"speculative-config.decoding-type"});
  launch.pass_on("cuda-graph-config.max-batch-size", "engine.graph_max_batch");
  if (launch.is("disable-overlap-scheduler")) launch.set("engine.async_scheduling", false);
  if (launch.is("torch-compile-config.enable-piecewise-cuda-graph"))
    launch.set("engine.graph_prefill_tokens", launch.limit("max_tokens").value_or(setting.longest_prompt));
  if (!setting.pooled) hold_trtllm_prompts(launch);
  if (const auto slots = launch.count("moe-config.load-balancer.num-slots");
      slots > setting.experts && setting.experts > 0)
    launch.set("parallel.redundant_experts", *slots - setting.experts);
  if (setting.knows_trtllm_backend && setting.experts > 0 && launch.is("moe-config.backend", "trtllm"))
    launch.set("engine.moe_backend", "trtllm");
  launch.is("moe-config.backend", "cutlass");
  if (launch.is("moe-config.use-low-precision-moe-combine") && setting.routes_tokens)
    launch.set("precision.combine", "nvfp4");
}

void launch_atom(Launch& launch) {
  launch.ignore_context_limit("max-model-len");
  launch.ignore({"enable-dp-attention"});
  if (launch.setting->speculates) launch.ignore({"method", "eagle3"});
  launch.overlap_if("enable-tbo");
  if (launch.is("enforce-eager")) launch.use_no_graphs();
  const bool online = launch.is("online-quant-config.global-quant-config", "ptpc_fp8");
  if (launch.is("dense", "fp8") || online) launch.set("precision.attention", "fp8");
  for (const char* phase : {"dispatch", "combine"}) {
    if (launch.setting->routes_tokens && launch.is(phase, "fp4"))
      launch.set(fmt::format("precision.{}", phase), "mxfp4");
  }
}

}  // namespace

std::vector<std::string> apply_launch_flags(std::string_view text, const LaunchSetting& setting,
                                            const Origin& origin, Node& deployment) {
  Launch launch{text, setting, origin, deployment};
  if (setting.engine == "vllm") launch_vllm(launch);
  if (setting.engine == "sglang") launch_sglang(launch);
  if (setting.engine == "trtllm") launch_trtllm(launch);
  if (setting.engine == "atom") launch_atom(launch);
  return launch.left();
}

}  // namespace racksim
