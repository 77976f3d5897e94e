// One request in flight, and the account of its time.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "models/engine/cache/cache.hpp"
#include "models/engine/execution/step_cost.hpp"
#include "models/fabric/fabric.hpp"
#include "models/fabric/transfer_software.hpp"
#include "models/workload/source_spec.hpp"
#include "models/workload/tenant.hpp"
#include "sim/core/causes.hpp"
#include "sim/core/prefetch.hpp"

namespace racksim {

inline constexpr std::size_t most_offload_tiers = 3;

/// Who a request belongs to, and whether it counts.
struct Ticket {
  std::int64_t id = 0;  ///< Its place among all arrivals.
  std::uint32_t workload = 0;
  bool measured = true;  ///< False in the lead-in, in the warm-up and after the last that is reported.
  const Tenant* tenant = nullptr;
  std::uint32_t call = 0;  ///< These two are a `Client`'s to use.
  std::uint64_t attempt = 0;
  std::uint32_t avoid = UINT32_MAX;  ///< The replica that has the try which this one hedges.
  std::int64_t row = -1;             ///< In the `requests` table; negative if it is not reported.
};

/// KV cache that a request has somewhere other than on its replica.
struct KvSource {
  std::int64_t tokens = 0;             ///< That need no computing once it is fetched.
  std::optional<std::int64_t> blocks;  ///< To fetch, if not all of those tokens'.
  std::span<const NodeId> nodes;       ///< A lane's or a tier's own list.
  std::function<void()> release;
  TransferSoftware software;
  std::int64_t sent_ahead = 0;      ///< Its tokens that could leave while later ones were computed,
  Duration head_start;              ///< and the time that they had.
  std::function<void()> on_loaded;  ///< These two are set as its fetch begins.
  Bytes arrived_early;
  std::shared_ptr<KvSource> next;  ///< What is fetched after this, from another tier.
};

/// Gaps between tokens: `count` of them, from `first` and each `growth` longer, seen by `sequences` requests.
struct TokenGaps {
  Duration first;
  Duration growth;
  std::int64_t count = 1;
  std::int64_t sequences = 1;
};

/// A request's state in an LLM replica.
struct Sequence {
  std::int64_t generated = 0;  ///< Tokens of the answer so far.
  std::int64_t last = 0;       ///< The token at which it leaves: its answer's end, or the most that fit.
  std::int64_t prefilled = 0;  ///< Of the prompt and, after a preemption, of the answer so far.
  std::int64_t seniority = 0;  ///< Lower for those that started running earlier.
  std::int64_t joined_step = 0;
  std::int64_t unseen_from_step = 0;  ///< The batch's steps from here on are not yet among its gaps.
  std::int64_t unsent_steps = 0;      ///< Since `last_sent`.
  Duration cache_stall_mark;          ///< The replica's total stall for KV blocks when this began to wait.
  Instant last_sent;  ///< When its latest chunk was streamed, or in a prefill pool its first computed.
  bool gaps_counted = false;
  /// Its gaps count only if its answer is used, so they are kept here until that is known.
  bool gaps_kept = false;
  bool migrating = false;                 ///< From leaving a drained replica until its next token.
  Cause preempted_for = Cause::kv_cache;  ///< What its latest preemption's wait and recomputing count as.
  std::vector<TokenGaps> gaps;
  std::size_t lane = 0;
  SharedPart shared;
  std::shared_ptr<KvSource> source;
};

inline void add_to(Causes& causes, const FabricTime& time) {
  causes.add(Cause::fabric, time.unloaded);
  causes.add(Cause::fault, time.fault);
  causes.add(Cause::congestion, time.congestion);
}

struct Request {
  static constexpr std::uint32_t no_replica = UINT32_MAX;

  Ticket ticket;
  RequestShape shape;
  Instant arrival;
  std::uint32_t replica = no_replica;
  bool at_risk = false;  ///< Whether a fault may end it.
  bool cancelled = false;
  Instant queued;  ///< When it joined the replica's queue.

  Causes causes;  ///< Sums to the time from `arrival` to `accounted`.
  Instant accounted;
  Causes first_token_causes;             ///< Sums to the time to the first token.
  std::optional<Causes> prefill_causes;  ///< With pools: until it left the prefill pool.
  Duration longest_gap;
  std::int32_t preemptions = 0;
  Sequence sequence;
  std::int32_t attempts = 1;
  std::int64_t cached_tokens = 0;  ///< Of its prompt, which it did not have to compute.
  std::array<std::int32_t, most_offload_tiers> offloaded_tokens{};  ///< Those of them that each tier gave.
  Duration deferred;                                                ///< By admission policies.

  [[nodiscard]] int priority() const { return ticket.tenant->priority; }
  [[nodiscard]] Instant deadline() const {
    return ticket.tenant->patience ? arrival + *ticket.tenant->patience : Instant::never();
  }

  /// With what its owner keeps after it.
  void prefetch() const { prefetch_bytes(this, sizeof(Request) + 2 * cache_line); }

  void let_go_of_source() {
    if (const std::shared_ptr<KvSource> source = std::exchange(sequence.source, nullptr);
        source && source->release)
      source->release();
  }

  /// Puts all the time not yet accounted for down to one cause.
  void charge(Cause cause, Instant now) {
    causes.add(cause, now - accounted);
    accounted = now;
  }

  void charge(const StepTime& time) {
    const Duration before = causes.total();
    time.add_to(causes);
    accounted += causes.total() - before;
  }

  void charge(const FabricTime& time) {
    add_to(causes, time);
    accounted += time.total();
  }
};

/// Where a deployment reports what its clients see.
class RequestObserver {
 public:
  virtual ~RequestObserver() = default;
  /// Called once for every request, with its causes summing to the time since its arrival.
  virtual void on_ended(const Request& request, const Ending& ending) = 0;
  /// Whether that request's session has yet to end.
  [[nodiscard]] virtual bool is_open(std::uint32_t /*workload*/, const TurnPlace& /*place*/) const {
    return true;
  }
  /// Only for measured requests that will complete.
  virtual void on_gaps(std::uint32_t workload, const TokenGaps& gaps) = 0;

  /// If not, a request's `longest_gap` may be left short.
  [[nodiscard]] bool reads_longest_gaps() const { return reads_longest_gaps_; }
  /// Before the first request.
  void ignore_longest_gaps() { reads_longest_gaps_ = false; }

  void note_gap(Request& request, Duration gap) {
    request.longest_gap = std::max(request.longest_gap, gap);
    if (request.sequence.gaps_counted) on_gaps(request.ticket.workload, {gap});
    if (request.sequence.gaps_kept) request.sequence.gaps.push_back({gap});
  }

  /// So many steps have given it tokens. They are streamed once there are `interval`, or the answer ends.
  void note_steps(Request& request, std::int64_t steps, Instant now, std::int64_t interval, bool ends) {
    Sequence& sequence = request.sequence;
    sequence.unsent_steps += steps;
    if (sequence.unsent_steps < interval && !ends) return;
    sequence.unsent_steps = 0;
    note_gap(request, now - std::exchange(sequence.last_sent, now));
  }

 private:
  bool reads_longest_gaps_ = true;
};

}  // namespace racksim
