// Makes one workload's requests as they arrive. Every quantity has a stream named after the workload, so the
// n-th request is the same whatever system, deployment or policy it meets. Each arrival of the lead-in has a
// stream of its own, numbered backward from time zero, so the length of the lead-in changes no request. So
// has each session.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/workload/sessions.hpp"
#include "sim/core/draws.hpp"

namespace racksim {

class RequestSource final : private SessionOwner {
 public:
  /// The flag is false for a request before time zero, or after the last that is reported.
  using Send = std::function<void(const RequestShape&, bool reported)>;

  using SessionEnded = std::function<void(const EndedSession&)>;

  /// `spec` must outlive the source. `zero` is when time zero is on the clock.
  RequestSource(const SourceSpec& spec, std::uint64_t seed, EventQueue& events, Send send,
                SessionEnded session_ended, Instant zero = {});

  /// One of this source's requests has ended, in whatever way.
  void on_request_ended(const TurnPlace& place, const Answer& answer);
  /// From now on it sends only requests that are reported.
  void switch_off();
  /// The arrivals that are not yet planned come so much later.
  void postpone(Duration wait) { process_start_ += wait; }

  /// Whether more requests are on their way, apart from those that a request in flight will prompt.
  [[nodiscard]] bool has_more() const {
    return !finished() && (timer_.pending() || thinking_.in_use() > 0 || sessions_.has_planned_turns());
  }
  /// Whether an arrival is planned that may be reported, whatever becomes of those in flight.
  [[nodiscard]] bool plans_to_report() const { return timer_.pending() && !all_reported(); }
  /// Whether another will be reported, even if its arrival has yet to be planned.
  [[nodiscard]] bool is_sure_to_report() const { return reported_ < sure_to_report_; }
  /// Whether a request that is reported may still come.
  [[nodiscard]] bool reports_more() const {
    return !all_reported() && (has_more() || sessions_.open_count() > 0 ||
                               ((waits_for_answers_ || most_in_flight_ > 0) && in_flight_ > 0));
  }
  [[nodiscard]] const Sessions& sessions() const { return sessions_; }

  /// Of the pauses that a closed loop's clients have made.
  [[nodiscard]] double mean_think_s() const { return pauses_ > 0 ? paused_s_ / pauses_ : 0; }

  /// From 0 to 1, by whichever limit is nearest.
  [[nodiscard]] double progress() const;

 private:
  [[nodiscard]] bool all_reported() const {
    return reported_ >= spec_->requests.value_or(INT64_MAX) || events_->now() >= spec_->stop;
  }
  [[nodiscard]] bool finished() const { return !stays_on_ && all_reported(); }
  [[nodiscard]] bool in_time(Instant at) const;
  void plan_next();
  void arrive(const TraceRow* row);
  /// These two draw all of a request but what it shares.
  RequestShape next_shape(const TraceRow* row);
  [[nodiscard]] RequestShape lead_in_shape(const TraceRow* row, RandomStream& own) const;
  void send_alone(const TraceRow* row, RequestShape shape, Prefix opening);
  /// Each pass over a trace has keys of its own, or repeating it would invent hits that it never had.
  [[nodiscard]] std::uint64_t trace_key() const;
  void open_session(const TraceRow* row, Prefix opening);
  /// A request that is in no session has ended, or a session.
  void on_arrival_ended();
  void cancel_arrivals();

  [[nodiscard]] bool may_send(Instant at) const override { return !finished() && in_time(at); }
  bool count_request() override;
  void send(const RequestShape& shape, bool reported) override;
  void on_session_ended(const EndedSession& session) override;

  const SourceSpec* spec_;
  EventQueue* events_;
  Send send_;
  SessionEnded session_ended_;
  Instant zero_;
  bool stays_on_;
  bool waits_for_answers_ = false;
  bool has_sessions_;
  std::unique_ptr<ArrivalProcess> process_;
  Instant process_start_;
  std::vector<Instant> lead_in_;  ///< The arrivals that are still to come before time zero, the latest first.
  RandomStream input_bytes_;
  RandomStream output_bytes_;
  RandomStream service_time_;
  RandomStream think_time_;
  RandomStream lead_in_think_time_;
  std::uint64_t root_key_;
  std::optional<SharedPrefixes> prefixes_;
  const TraceArrivals* hashed_replay_ = nullptr;  ///< Set if the trace has block hashes.
  Timer timer_;
  TimedPool<std::monostate> thinking_;
  Sessions sessions_;
  const TraceRow* next_row_ = nullptr;
  /// Of the latest arrival: negative in the lead-in, and from 1 after it. A session arrives once.
  std::int64_t number_ = 0;
  std::int64_t reported_ = 0;
  std::int64_t sure_to_report_;
  std::int64_t in_flight_ = 0;       ///< Arrivals that have not ended.
  std::int64_t most_in_flight_ = 0;  ///< 0 for no limit.
  Instant last_sent_;
  std::int64_t sent_in_this_tick_ = 0;
  double pauses_ = 0;
  double paused_s_ = 0;
  Draws input_tokens_;
  Draws output_tokens_;
};

}  // namespace racksim
