// Requests that a policy has deferred. They keep their order within a workload, except that those of an open
// session do not wait behind first turns, which may be waiting for that session's place. Whenever the load
// changes, the heads of those lines are judged again: the highest priority first, and then the oldest.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "models/serving/admission/gate.hpp"
#include "models/serving/routed_request.hpp"

namespace racksim {

/// The reason for which a request is refused that even an idle deployment will not take.
inline constexpr std::string_view never_admitted = "never_admitted";

class DeferralOwner {
 public:
  virtual ~DeferralOwner() = default;
  /// What the policies say of the request now.
  virtual std::optional<Denial> judge(RoutedRequest& request) = 0;
  /// For the request that `judge` has just passed.
  virtual void let_in(RoutedRequest& request) = 0;
  virtual void refuse(RoutedRequest& request, std::string_view reason) = 0;
  /// Whether no request is in flight whose progress will bring a `review_soon`.
  [[nodiscard]] virtual bool is_idle() const = 0;
};

class DeferredQueue {
 public:
  /// The arguments must outlive it.
  DeferredQueue(EventQueue& events, DeferralOwner& owner) : events_{&events}, owner_{&owner} {}

  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Lets an arriving request in, refuses it or keeps it.
  void offer(RoutedRequest& request);
  /// Takes out one that it keeps, and accounts for its wait.
  void remove(RoutedRequest& request);
  /// The other tries of this first turn no longer need a place for their session.
  void on_session_opened(const Request& first_turn);
  /// In an event of its own, since a replica may be in the middle of a step.
  void review_soon() {
    if (size_ > 0) wake_by(events_->now());
  }

 private:
  struct Line {
    std::deque<RoutedRequest*> requests;
    const AdmissionSpec* policy = nullptr;  ///< That last stopped its head.
    std::uint64_t stopped_in = 0;           ///< The last review that left its head waiting.
  };

  enum class Turn : std::uint8_t { later, reopening, first };

  Line& line_of(const RoutedRequest& request);
  void review();
  Line* first_unstopped_line();
  /// Nothing if the line's head has left it; else when to judge it again, apart from changes in the load.
  std::optional<Instant> review_head(Line& line);
  void wake_by(Instant at);

  EventQueue* events_;
  DeferralOwner* owner_;
  std::map<std::pair<std::uint32_t, Turn>, Line> lines_;
  std::unordered_multimap<std::uint64_t, RoutedRequest*> first_turns_;  ///< By session.
  std::int64_t size_ = 0;
  std::uint64_t reviews_ = 0;
  Instant busy_at_;  ///< When it last saw work under way, or let any in.
  Instant wakes_at_ = Instant::never();
  Timer timer_{[this] { review(); }};
};

}  // namespace racksim
