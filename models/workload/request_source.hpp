// Makes one workload's requests as they arrive. Every quantity has a stream named after the workload, so the
// n-th request is the same whatever system, deployment or policy it meets. Each arrival of the lead-in has a
// stream of its own, numbered backward from time zero, so the length of the lead-in changes no request.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/workload/source_spec.hpp"
#include "sim/core/timed_pool.hpp"

namespace racksim {

class RequestSource {
 public:
  /// The flag is false for a request before time zero, or after the last that is reported.
  using Send = std::function<void(const RequestShape&, bool reported)>;

  /// `spec` must outlive the source. `zero` is when time zero is on the clock.
  RequestSource(const SourceSpec& spec, std::uint64_t seed, EventQueue& events, Send send, Instant zero = {});

  /// One of this source's requests has ended, in whatever way.
  void on_request_ended();

  /// From now on it sends only requests that are reported.
  void switch_off();
  /// The arrivals that are not yet planned come so much later.
  void postpone(Duration wait) { process_start_ += wait; }

  /// Whether more requests are on their way, apart from those that a request in flight will prompt.
  [[nodiscard]] bool has_more() const {
    return !finished() && (timer_.pending() || thinking_.in_use() > 0 || talking_.in_use() > 0);
  }
  /// Whether a request that is reported may still come.
  [[nodiscard]] bool reports_more() const {
    return !all_reported() && (has_more() || ((waits_for_answers_ || most_in_flight_ > 0) && in_flight_ > 0));
  }

  /// Of the pauses that a closed loop's clients have made.
  [[nodiscard]] double mean_think_s() const { return pauses_ > 0 ? paused_s_ / pauses_ : 0; }

  /// From 0 to 1, by whichever limit is nearest.
  [[nodiscard]] double progress() const;

 private:
  /// What an arrival of the lead-in draws from, in place of the workload's streams.
  using OwnStream = std::optional<RandomStream>;

  struct Conversation {
    History history;
    std::int64_t turns_left = 0;
    OwnStream stream;
  };

  [[nodiscard]] bool all_reported() const {
    return reported_ >= spec_->requests.value_or(INT64_MAX) || events_->now() >= spec_->stop;
  }
  [[nodiscard]] bool finished() const { return !stays_on_ && all_reported(); }
  [[nodiscard]] bool in_time(Instant at) const;
  void plan_next();
  void arrive(const TraceRow* row);
  /// Draws all of a request but what it shares.
  RequestShape next_shape(const TraceRow* row, OwnStream& own);
  /// Counts one more request, and says whether it is reported.
  bool count_request();
  [[nodiscard]] Prefix traced_prefix(const TraceRow& row) const;
  void take_turn(std::uint32_t slot);
  void cancel_arrivals();

  const SourceSpec* spec_;
  EventQueue* events_;
  Send send_;
  Instant zero_;
  bool stays_on_;
  bool waits_for_answers_ = false;
  std::unique_ptr<ArrivalProcess> process_;
  Instant process_start_;
  std::vector<Instant> lead_in_;  ///< The arrivals that are still to come before time zero, the latest first.
  RandomStream input_tokens_;
  RandomStream output_tokens_;
  RandomStream input_bytes_;
  RandomStream output_bytes_;
  RandomStream service_time_;
  RandomStream think_time_;
  RandomStream lead_in_think_time_;
  RandomStream turns_;
  RandomStream gaps_;
  std::uint64_t root_key_;
  std::optional<SharedPrefixes> prefixes_;
  const TraceArrivals* hashed_replay_ = nullptr;  ///< Set if the trace has block hashes.
  Timer timer_;
  TimedPool<std::monostate> thinking_;
  TimedPool<Conversation> talking_;
  const TraceRow* next_row_ = nullptr;
  /// Of the latest arrival: negative in the lead-in, and from 1 after it. A conversation arrives once.
  std::int64_t number_ = 0;
  std::int64_t reported_ = 0;
  std::int64_t in_flight_ = 0;
  std::int64_t most_in_flight_ = 0;  ///< 0 for no limit.
  Instant last_sent_;
  std::int64_t sent_in_this_tick_ = 0;
  double pauses_ = 0;
  double paused_s_ = 0;
};

}  // namespace racksim
