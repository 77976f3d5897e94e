#include "sim/input/deployment/engine_keys.hpp"

#include <algorithm>

namespace racksim {
namespace {

constexpr unsigned fitted = BoundKey::fitted;
constexpr unsigned llm_only = BoundKey::llm_only;
constexpr Bounds engine_overheads{0, true, 3600};

BoundKeys scheduler_keys(EngineSpec& e) {
  using enum Dimension;
  return {
      {key::choice("scheduler", {"vllm", "sglang", "trtllm", "atom"}, "vllm",
                   "Whose [admission and eviction](engines.md#schedulers) it has."),
       &e.scheduler, llm_only},
      {key::flag("prompts_first", "false", "Whether decoding waits while there is a prompt to work on."),
       &e.prompts_first, llm_only},
      {key::flag(
           "chunked_prefill", "true",
           "Whether a prompt is cut to fill the rest of a step. Otherwise only a step's first prompt is."),
       &e.chunked_prefill, llm_only},
      {key::flag(
           "async_scheduling", "false",
           "Whether it plans the next step while this one runs. A new request then waits one step more."),
       &e.async_scheduling, llm_only},
      {key::quantity("receive_interval", count, one_to(1e6), "1",
                     "The decode steps from one look for new requests to the next."),
       &e.front_end.receive_interval, llm_only},
      {key::quantity(
           "prefill_hold_steps", count, {0, true, 1e6}, "0",
           "The most steps for which it [holds prompts](engines.md#holding-prompts) while others decode."),
       &e.prefill_hold.most_steps, llm_only},
      {key::quantity(
           "prefill_hold_fill", share, zero_to_one, "0%",
           "A hold ends once every data rank has a prompt, and they fill this share of the budget."),
       &e.prefill_hold.fill, llm_only},
      {key::quantity("prefill_hold_quiet", count, {0, true, 1e6}, "0",
                     "Or once every rank has one, and none has come for so many steps; 0 for never."),
       &e.prefill_hold.quiet_steps, llm_only},
      {key::flag("round_robin_ranks", "false",
                 "Whether data ranks get requests in turn, and not by their load and cached prefixes."),
       &e.round_robin_ranks, llm_only},
      {key::quantity("max_batch", count, one_to(1e6), "256", "The default of `batching.max_batch`."),
       &e.max_batch},
      {key::quantity("max_tokens", count, one_to(1e6), "8192", "The default of `batching.max_tokens`."),
       &e.max_tokens, llm_only},
      {key::flag("divides_limits", "false", "Whether those two defaults are divided among the data ranks."),
       &e.divides_limits, llm_only},
      {key::quantity("block_size", count, one_to(65536), "16", "The default of `kv_cache.block_size`."),
       &e.block_size, llm_only}};
}

BoundKeys front_end_keys(EngineSpec& e) {
  using enum Dimension;
  return {{key::quantity("front_ends", count, one_to(4096), no_default,
                         "Its [front-end processes](engines.md#the-front-end) for each data rank; by default "
                         "all the host's cores serve."),
           &e.front_end.processes, llm_only},
          {key::quantity("request_overhead", time, engine_overheads, "1 ms",
                         "Time on a host core before a request is queued."),
           &e.front_end.request_s, fitted},
          {key::quantity("token_overhead", time, engine_overheads, "1 us",
                         "More such time for each token of the prompt."),
           &e.front_end.token_s, fitted},
          {key::quantity("relay_latency", time, engine_overheads, "5 ms",
                         "A token's time between the engine and the client, which holds no core."),
           &e.front_end.relay_s, fitted | llm_only},
          {key::quantity("chunk_overhead", time, engine_overheads, "30 us",
                         "The front end's time to detokenise and send one streamed chunk."),
           &e.front_end.chunk_s, fitted | llm_only},
          {key::quantity("stream_interval", count, one_to(1e6), "1",
                         "The steps whose tokens are streamed as one chunk. The first token goes at once."),
           &e.front_end.stream_interval, llm_only},
          {key::quantity("proxy_overhead", time, engine_overheads, "20 ms",
                         "What the proxy before pools adds to a request."),
           &e.front_end.proxy_s, fitted | llm_only}};
}

BoundKeys step_keys(EngineSpec& e) {
  using enum Dimension;
  return {
      {key::quantity("step_overhead", time, engine_overheads, "200 us",
                     "Host time in each step, with the devices idle."),
       &e.host.step_s, fitted},
      {key::quantity("sequence_overhead", time, engine_overheads, "5 us",
                     "More such time for each sequence in the step."),
       &e.host.sequence_s, fitted},
      {key::quantity("prefill_overhead", time, engine_overheads, "3 ms", "More in a step that has a prompt."),
       &e.host.prefill_s, fitted | llm_only},
      {key::quantity("prompt_overhead", time, engine_overheads, "300 us", "More for each prompt in it."),
       &e.host.prompt_s, fitted | llm_only},
      {key::quantity("handoff_host_overhead", time, engine_overheads, "1 ms",
                     "More in a prefill pool, for each prompt that any rank of the replica hands off."),
       &e.host.handoff_s, fitted | llm_only},
      {key::quantity(
           "first_use_stall", time, engine_overheads, "300 ms",
           "More in the first step with a prompt after a `cold_start`, to compile and tune kernels."),
       &e.host.first_use_s, fitted | llm_only},
      {key::quantity("draft_overhead", time, engine_overheads, "200 us", "More for each drafted token."),
       &e.host.draft_s, fitted | llm_only},
      {key::quantity("rank_sync", time, engine_overheads, "500 us",
                     "More where data ranks agree on each step."),
       &e.host.rank_sync_s, fitted | llm_only},
      {key::quantity("schedule_overhead", time, engine_overheads, "500 us",
                     "Host time in each step, which `async_scheduling` overlaps with the devices."),
       &e.host.schedule_s, fitted | llm_only},
      {key::quantity("schedule_per_sequence", time, engine_overheads, "10 us",
                     "More such time for each sequence in the step."),
       &e.host.schedule_sequence_s, fitted | llm_only},
      {key::nested("graph_sizes", no_default,
                   "The batch sizes that have a CUDA graph, going on by their last difference. A batch is "
                   "padded to the next; by default none is padded."),
       &e.graphs.sizes, llm_only},
      {key::quantity("graph_max_batch", count, {0, true, 1e6}, no_default,
                     "The largest batch that has a graph; by default any has."),
       &e.graphs.most_sequences, llm_only},
      {key::quantity("graph_prefill_tokens", count, {0, true, 1e6}, "0",
                     "Other steps of up to so many tokens have piecewise graphs, split at attention."),
       &e.graphs.prefill_tokens, llm_only},
      {key::quantity("piecewise_launch", time, engine_overheads, "200 us",
                     "Host time to launch each layer of such a step."),
       &e.host.piecewise_launch_s, fitted | llm_only},
      {key::quantity("eager_launch", time, engine_overheads, "35 us",
                     "Host time to launch each kernel of a step that has no graph."),
       &e.host.eager_launch_s, fitted | llm_only},
      {key::quantity("eager_latent_layer", time, engine_overheads, "200 us",
                     "More such time for each layer of MLA, which takes many small operations."),
       &e.host.eager_layer_s, fitted | llm_only},
      {key::quantity(
           "eager_exposed", share, zero_to_one, "15%",
           "The share of those two for which the devices are idle, since the host waits for their results."),
       &e.host.eager_exposed, fitted | llm_only}};
}

BoundKeys kernel_keys(EngineSpec& e) {
  using enum Dimension;
  return {
      {key::flag("uses_runtime", "true", "Whether the deployment's `runtime` and `software` apply to it."),
       &e.uses_runtime, llm_only},
      {key::quantity("launch_overhead", time, engine_overheads, "0.4 us",
                     "Time between one kernel and the next."),
       &e.fixed.launch_s, fitted},
      {key::quantity(
           "fixed_cost", number, {0.05, true, 20}, "1",
           "Multiplies the fixed costs of its kernels and layers, which fusion and parallel streams lower."),
       &e.fixed.kernel_share, fitted | llm_only},
      {key::quantity("gemm_speed", share, up_to_one, "90%",
                     "The speed of its matrix products over that of the architecture's."),
       &e.speeds.gemm, fitted | llm_only},
      {key::quantity("expert_speed", share, up_to_one, "70%",
                     "The same for the arithmetic of routed experts."),
       &e.speeds.experts, fitted | llm_only},
      {key::quantity("expert_read_speed", share, up_to_one, "90%", "The same for reading their weights."),
       &e.speeds.expert_read, fitted | llm_only},
      {key::quantity("expert_row_speed", share, up_to_one, "70%",
                     "The same for gathering, gating and summing their rows."),
       &e.speeds.expert_rows, fitted | llm_only},
      {key::quantity("prompt_attention_speed", share, up_to_one, "80%",
                     "The same for attention over prompts."),
       &e.speeds.prompt_attention, fitted | llm_only},
      {key::quantity("decode_attention_speed", share, up_to_one, "90%",
                     "The same for attention in decoding."),
       &e.speeds.decode_attention, fitted | llm_only},
      {key::quantity("elementwise_speed", share, up_to_one, "80%", "The same for norms, gates and the like."),
       &e.speeds.elementwise, fitted | llm_only},
      {key::flag(
           "narrow_prefill_attention", "false",
           "Whether attention over prompts multiplies in FP8 when the KV cache is FP8, as decoding does."),
       &e.narrow_prefill_attention, llm_only},
      {key::flag("fuses", "true", "Whether a one-pass model's element-wise work joins the kernel before it."),
       &e.fuses},
      {key::nested("sparse_query_sharding", no_default,
                   "The architectures on which tensor ranks divide a sparse latent prefill by query, and not "
                   "by head."),
       EntryNames{&e.sparse_query_sharding, "architectures"}, llm_only}};
}

BoundKeys memory_keys(EngineSpec& e) {
  using enum Dimension;
  return {
      {key::choice(
           "memory_rule", {"profiled", "static", "remainder"}, "profiled",
           "How it [sizes the KV cache](serving.md#the-kv-cache): as vLLM, SGLang or TensorRT-LLM does."),
       &e.memory_rule, llm_only},
      {key::quantity(
           "memory_share", share, up_to_one, no_default,
           "The share of memory that it may use; by default 90%, or under `static` what SGLang works out."),
       &e.memory_share},
      {key::quantity("memory_margin", share, zero_to_one, "0%",
                     "The share of a device that it holds back besides."),
       &e.memory_margin, llm_only},
      {key::quantity("runtime_memory", size, zero_or_more, "1.2 GiB",
                     "For the driver, the context and the libraries' workspaces."),
       &e.runtime_memory, llm_only},
      {key::quantity(
           "collective_memory", size, zero_or_more, "1.5 GiB",
           "For the buffers of tensor or pipeline parallelism, and again for those of an expert exchange."),
       &e.collective_memory, llm_only},
      {key::quantity("graph_memory", size, zero_or_more, "0.5 GiB", "For its CUDA graphs."), &e.graph_memory,
       llm_only},
      {key::quantity("sampler_memory", size, zero_or_more, "11 B", "For each logit of a full batch."),
       &e.sampler_memory, llm_only}};
}

BoundKeys communication_keys(EngineSpec& e) {
  using enum Dimension;
  return {
      {key::quantity(
           "collective_overhead", time, engine_overheads, "6 us",
           "Time to launch each of [its own collectives](collectives.md#an-engines-own-all-reduce)."),
       &e.own_collectives.overhead_s, llm_only},
      {key::quantity("collective_barrier", time, engine_overheads, "0 s",
                     "More for each of such a kernel's one or two rounds."),
       &e.own_collectives.barrier_s, llm_only},
      {key::quantity("collective_efficiency", share, up_to_one, "60%",
                     "The share of the links' payload rate that its own collectives reach."),
       &e.own_collectives.efficiency, llm_only},
      {key::nested("collective_ranks", no_default, "The numbers of ranks that they serve; by default any."),
       &e.own_collectives.ranks, llm_only},
      {key::quantity("collective_max_size", size, zero_or_more, no_default,
                     "Up to this size they always run, scaled by the architecture's `collective_latency` and "
                     "`collective_speed`. Without it they run as stated, wherever they beat the library."),
       &e.own_collectives.most_bytes, llm_only},
      {key::flag("collective_gathers", "true",
                 "Whether they do all-gather, reduce-scatter and all-to-all besides all-reduce."),
       &e.own_collectives.gathers, llm_only},
      {key::quantity("collective_wait", time, engine_overheads, "2 us",
                     "The wait for the slowest rank at each collective and exchange of a step."),
       &e.collective_wait_s, fitted | llm_only},
      {key::nested("exchanges", no_default,
                   "The default of `exchange` is the first of these that serves the devices, or else "
                   "`allgather-reducescatter`."),
       EntryNames{&e.exchanges, "exchanges"}, llm_only},
      {key::nested("decode_exchanges", no_default,
                   "The same for `decode_exchange`, which is otherwise as `exchange`."),
       EntryNames{&e.decode_exchanges, "exchanges"}, llm_only},
      {key::flag("quantises_dispatch", "true",
                 "Whether tokens go to the experts in the precision that those multiply in."),
       &e.quantises_dispatch, llm_only},
      {key::quantity("handoff_overhead", time, engine_overheads, "1 ms",
                     "Software time in each hand-off of a KV cache between replicas."),
       &e.handoff_overhead_s, llm_only},
      {key::quantity("handoff_efficiency", share, up_to_one, "80%",
                     "The share of the links' payload rate that a hand-off reaches."),
       &e.handoff_efficiency, llm_only},
      {key::flag("streams_cache", "false",
                 "Whether a prefill pool sends each chunk's cache while it computes the next."),
       &e.streams_cache, llm_only}};
}

}  // namespace

BoundKeys engine_keys(EngineSpec& engine) {
  BoundKeys all;
  for (const auto part :
       {scheduler_keys, front_end_keys, step_keys, kernel_keys, memory_keys, communication_keys})
    std::ranges::move(part(engine), std::back_inserter(all));
  return all;
}

}  // namespace racksim
