// What serving software adds to the hardware's time, and the limits that it starts with.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/units.hpp"

namespace racksim {

/// The speed of an engine's kernels over that of the library kernels which the architecture describes. An
/// engine's entry gives some, and its runtime multiplies them all.
struct KernelSpeeds {
  double gemm = 1;
  double gemm_read = 1;  ///< These four multiply `gemm`, where reading or that arithmetic is the limit.
  double gemm_8bit = 1;
  double gemm_block = 1;  ///< FP8 with a scale for each block.
  double gemm_4bit = 1;
  double experts = 1;  ///< Of their arithmetic alone, which the next four multiply.
  double experts_8bit = 1;
  double experts_block = 1;  ///< On top of that.
  double experts_4bit = 1;
  double experts_widened = 1;  ///< Narrow weights that are multiplied in 16 bits.
  double expert_read = 1;
  double narrow_expert_read = 1;  ///< Multiplies that, for weights of under 8 bits.
  double expert_rows = 1;         ///< Gathering their rows, gating them and summing the results.
  double elementwise = 1;
  double prompt_attention = 1;
  double decode_attention = 1;
  double latent_attention = 1;  ///< Multiplies that, for MLA's arithmetic.
  double latent_read = 1;
  double indexer = 1;
  double sparse_attention = 1;  ///< Latent attention over an indexer's choice.
  double recurrence = 1;
};

/// What a layer costs however few its tokens.
struct FixedCosts {
  double kernel_share = 1;  ///< Multiplies the architecture's `kernel_overhead`.
  double launch_s = 0;      ///< Between one kernel and the next.
  double attention_s = 0;   ///< These are for each layer of their kind, beyond its kernels' own.
  double latent_s = 0;
  double indexer_s = 0;
  double sparse_s = 0;
  double recurrence_s = 0;
  double experts_s = 0;
};

/// The host's work in each step.
struct HostCosts {
  double step_s = 0;  ///< With the devices idle, as are the next seven.
  double sequence_s = 0;
  double prefill_s = 0;    ///< In a step that has a prompt.
  double prompt_s = 0;     ///< For each prompt in it.
  double handoff_s = 0;    ///< For each prompt that any rank of a prefill replica hands off.
  double first_use_s = 0;  ///< Once, after a cold start.
  double draft_s = 0;      ///< For each drafted token.
  double rank_sync_s = 0;  ///< Where data ranks step in lockstep.
  double schedule_s = 0;   ///< This and the next run beside the devices under asynchronous scheduling.
  double schedule_sequence_s = 0;
  double eager_launch_s = 0;      ///< For each kernel outside a CUDA graph.
  double eager_layer_s = 0;       ///< More for each layer of MLA there.
  double eager_sparse_s = 0;      ///< More again where it attends to an indexer's choice.
  double eager_exposed = 0;       ///< The share of those three for which the devices wait.
  double piecewise_launch_s = 0;  ///< For each layer, under graphs that are split at attention.
};

struct CudaGraphs {
  /// The captured batch sizes, which go on by their last difference; empty if every size is captured.
  std::vector<std::int64_t> sizes;
  std::optional<double> most_sequences;
  std::int64_t prefill_tokens = 0;  ///< The largest step with a prompt that has piecewise graphs.
};

/// The processes between the client and the scheduler.
struct FrontEndSpec {
  double request_s = 0;             ///< On a host core, before a request can be queued.
  double token_s = 0;               ///< The same, for each token of the prompt.
  std::optional<double> processes;  ///< For each data rank; otherwise every core of the host serves.
  double relay_s = 0;               ///< A token's way from the engine to the client.
  double chunk_s = 0;               ///< To detokenise and send one streamed chunk.
  double proxy_s = 0;               ///< What the proxy before pools adds to a request.
  std::int64_t stream_interval = 1;
  std::int64_t receive_interval = 1;

  /// The time that each process takes for the chunks of one step.
  [[nodiscard]] double sending_s(double streams) const {
    return processes ? streams * chunk_s / (static_cast<double>(stream_interval) * *processes) : 0;
  }
};

/// While others decode, prompts wait until every data rank has one, and they fill the step or stop coming.
struct PrefillHoldSpec {
  std::int64_t most_steps = 0;
  double fill = 0;  ///< Of the token budget.
  std::int64_t quiet_steps = 0;
};

enum class SchedulerKind : std::uint8_t { vllm, sglang, trtllm, atom };

/// An engine's all-reduce within one scale-up domain. Each rank reads its peers' whole buffers in one round
/// (one-shot), or reduces a slice and then gathers the others in two (two-shot).
struct OwnCollectives {
  double overhead_s = 0;
  double barrier_s = 0;             ///< For each round.
  double efficiency = 1;            ///< Of the links' payload rate.
  std::vector<std::int64_t> ranks;  ///< The numbers that it serves; empty for any.
  /// Up to this size it is always used. Without one, it is used wherever it beats the library.
  std::optional<double> most_bytes;
  bool gathers = true;  ///< Whether it does all-gather, reduce-scatter and all-to-all too.
};

/// How the KV cache is sized; see engine/cache/memory_budget.hpp.
enum class MemoryRule : std::uint8_t { profiled, static_share, remainder };

struct EngineSpec {
  std::string name;
  std::vector<std::string> calibrated_on;  ///< The devices of the runs that it was fitted to.
  bool uses_runtime = false;
  SchedulerKind scheduler = SchedulerKind::vllm;
  bool prompts_first = false;  ///< Decoding waits while there is a prompt to work on.
  bool chunked_prefill = true;
  bool async_scheduling = false;
  bool round_robin_ranks = false;
  bool divides_limits = false;  ///< Its default limits are for all the data ranks together.
  PrefillHoldSpec prefill_hold;
  FrontEndSpec front_end;
  HostCosts host;
  CudaGraphs graphs;
  bool fuses = true;  ///< A one-pass model's element-wise work joins the kernel before it.
  KernelSpeeds speeds;
  FixedCosts fixed;
  bool narrow_prefill_attention = false;
  std::vector<std::string> sparse_query_sharding;  ///< The architectures on which it has that.
  OwnCollectives own_collectives;
  double collective_wait_s = 0;               ///< For the slowest rank to reach each collective of a step.
  std::vector<std::string> exchanges;         ///< Its libraries for the experts, in order of preference.
  std::vector<std::string> decode_exchanges;  ///< Those that it prefers in steps without prefill.
  bool quantises_dispatch = true;
  double handoff_overhead_s = 0;
  double handoff_efficiency = 1;
  bool streams_cache = false;
  MemoryRule memory_rule = MemoryRule::profiled;
  std::optional<double> memory_share = 1;  ///< Absent only under the static rule, which then works it out.
  double memory_margin = 0;                ///< The share of a device's memory that is held back besides.
  Bytes runtime_memory;
  Bytes collective_memory;  ///< For each communicator.
  Bytes graph_memory;
  Bytes sampler_memory;  ///< For each logit of a full batch.
  std::int64_t max_batch = 1;
  std::int64_t max_tokens = 1;
  std::int64_t block_size = 1;
};

}  // namespace racksim
