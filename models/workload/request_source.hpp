// Makes one workload's requests as they arrive. Every quantity has a stream named after the workload, so the
// n-th request is the same whatever system, deployment or policy it meets.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "models/workload/arrivals.hpp"
#include "models/workload/sharing.hpp"
#include "sim/core/error.hpp"
#include "sim/core/timed_pool.hpp"
#include "sim/core/units.hpp"

namespace racksim {

struct SourceSpec {
  std::string name;
  Origin origin;
  ArrivalSpec arrivals;
  std::optional<std::int64_t> requests;
  Instant stop = Instant::never();  ///< Nothing arrives at or after this time.
  Distribution input_tokens;
  Distribution output_tokens;
  std::optional<Distribution> input_bytes;
  std::optional<Distribution> output_bytes;
  Distribution service_time;  ///< Of a plain server.
  std::optional<PrefixSpec> prefix;
  std::optional<ConversationSpec> conversation;
};

/// The mean number of requests that one arrival leads to. For rough figures only.
double turns_per_arrival(const SourceSpec& spec);

/// What prefixes and history add to a mean prompt. For rough figures only.
double mean_shared_tokens(const SourceSpec& spec);

/// What a client asks for.
struct Ask {
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::optional<Bytes> input_bytes;
  std::optional<Bytes> output_bytes;
  double service_s = 0;
  Prefix prefix;
};

class RequestSource {
 public:
  /// `spec` must outlive the source.
  RequestSource(const SourceSpec& spec, std::uint64_t seed, EventQueue& events,
                std::function<void(const Ask&)> send);

  /// One of this source's requests has ended, in whatever way.
  void on_request_ended();

  /// Whether more requests are on their way, apart from those that a request in flight will prompt.
  [[nodiscard]] bool has_more() const {
    return !full() && (timer_.pending() || thinking_.in_use() > 0 || talking_.in_use() > 0);
  }

  /// From 0 to 1, by whichever limit is nearest.
  [[nodiscard]] double progress() const;

 private:
  struct Conversation {
    History history;
    std::int64_t turns_left = 0;
  };

  [[nodiscard]] bool full() const { return spec_->requests && sent_ >= *spec_->requests; }
  [[nodiscard]] bool in_time(Instant at) const;
  void plan_next();
  void arrive(const TraceRow* row);
  /// Counts one more request, and draws all of it but what it shares.
  Ask next_ask(const TraceRow* row);
  [[nodiscard]] Prefix traced_prefix(const TraceRow& row) const;
  void open_conversation(Prefix opening);
  void take_turn(std::uint32_t slot);

  const SourceSpec* spec_;
  EventQueue* events_;
  std::function<void(const Ask&)> send_;
  std::unique_ptr<ArrivalProcess> process_;
  RandomStream input_tokens_;
  RandomStream output_tokens_;
  RandomStream input_bytes_;
  RandomStream output_bytes_;
  RandomStream service_time_;
  RandomStream think_time_;
  RandomStream turns_;
  RandomStream gaps_;
  std::uint64_t root_key_;
  std::optional<SharedPrefixes> prefixes_;
  const TraceArrivals* hashed_replay_ = nullptr;  ///< Set if the trace has block hashes.
  Timer timer_;
  TimedPool<std::monostate> thinking_;
  TimedPool<Conversation> talking_;
  const TraceRow* next_row_ = nullptr;
  std::int64_t arrived_ = 0;  ///< A conversation arrives once, and sends each of its turns.
  std::int64_t sent_ = 0;
  std::int64_t ended_ = 0;
  std::int64_t most_in_flight_ = 0;  ///< 0 for no limit.
  Instant last_sent_;
  std::int64_t sent_in_this_tick_ = 0;
};

}  // namespace racksim
