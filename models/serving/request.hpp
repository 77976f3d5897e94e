// One request in flight, and the account of its time.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "models/fabric/fabric.hpp"
#include "models/workload/request_source.hpp"
#include "sim/core/causes.hpp"

namespace racksim {

enum class Outcome : std::uint8_t { completed, rejected, timed_out, failed, unfinished };
inline constexpr std::array<std::string_view, 5> outcome_names{"completed", "rejected", "timed_out", "failed",
                                                               "unfinished"};

/// How a request ended. `reason` is empty for a completed one, and otherwise outlives the run's models.
struct Ending {
  Outcome outcome = Outcome::completed;
  std::string_view reason;
};

/// Who a request belongs to, and whether it counts.
struct Ticket {
  std::int64_t id = 0;  ///< Its place among all arrivals.
  std::uint32_t workload = 0;
  bool measured = true;  ///< False during the warm-up.
};

/// A request's state in an LLM replica.
struct Sequence {
  std::int64_t generated = 0;  ///< Tokens of the answer so far.
  std::int64_t last = 0;       ///< The token at which it leaves: its answer's end, or the most that fit.
  std::int64_t prefilled = 0;  ///< Of the prompt and, after a preemption, of the answer so far.
  std::int64_t seniority = 0;  ///< Lower for those that started running earlier.
  std::int64_t joined_step = 0;
  Duration cache_stall_mark;  ///< The replica's total stall for KV blocks when this began to wait.
  Instant last_token;
  bool gaps_counted = false;
};

struct Request {
  enum class Stage : std::uint8_t { inbound, outbound };
  static constexpr std::uint32_t no_replica = UINT32_MAX;

  Ticket ticket;
  Ask ask;
  Instant arrival;
  std::uint32_t slot = 0;
  std::uint32_t replica = no_replica;
  Stage stage = Stage::inbound;
  Instant queued;  ///< When it joined the replica's queue.

  Causes causes;  ///< Sums to the time from `arrival` to `accounted`.
  Instant accounted;
  Causes first_token_causes;  ///< Sums to the time to the first token.
  Duration longest_gap;
  std::int32_t preemptions = 0;
  Sequence sequence;

  /// Puts all the time not yet accounted for down to one cause.
  void charge(Cause cause, Instant now) {
    causes.add(cause, now - accounted);
    accounted = now;
  }

  void charge(const Causes& time) {
    causes += time;
    accounted += time.total();
  }
};

inline Causes causes_of(const FabricTime& time) {
  Causes causes;
  causes.add(Cause::fabric, time.unloaded);
  causes.add(Cause::fault, time.fault);
  causes.add(Cause::congestion, time.congestion);
  return causes;
}

/// Gaps between tokens: `count` of them, from `first` and each `growth` longer, felt by `sequences` requests.
struct TokenGaps {
  Duration first;
  Duration growth;
  std::int64_t count = 1;
  std::int64_t sequences = 1;
};

/// Where a deployment reports what its clients see.
class RequestObserver {
 public:
  virtual ~RequestObserver() = default;
  /// Called once for every request, with its causes summing to the time since its arrival.
  virtual void on_ended(const Request& request, const Ending& ending) = 0;
  /// Only for measured requests that will complete.
  virtual void on_gaps(std::uint32_t workload, const TokenGaps& gaps) = 0;
};

}  // namespace racksim
