// A deployment, or one of its pools, as requests meet it: the router, the replicas' own admission policies,
// and the queue of those that have no replica yet.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "models/engine/batching/waiting_queue.hpp"
#include "models/serving/deferred_queue.hpp"
#include "models/serving/replica_set.hpp"

namespace racksim {

class FleetOutages;

class FleetOwner {
 public:
  virtual ~FleetOwner() = default;
  /// The request has a replica; bring it there with `Fleet::enqueue`.
  virtual void on_assigned(RoutedRequest& request) = 0;
  virtual std::optional<std::string_view> refusal_at_start(const RoutedRequest& request) = 0;
  virtual void on_first_token(RoutedRequest& request) = 0;
  virtual void on_left_fleet(RoutedRequest& request, const Ending& ending) = 0;
  /// Takes the request off a host's cores or link, if it is there, with its time accounted no further than
  /// now.
  virtual void stop_crossing(RoutedRequest& request) = 0;
  /// A request has started or left, or a replica has come or gone.
  virtual void on_load_changed() = 0;
  /// Of all the pools, the oldest first.
  virtual std::vector<RoutedRequest*> requests_in_flight() = 0;
};

/// What an admission policy may know of a request. `left` adds what it turned out to generate.
RequestView view_of(const RoutedRequest& request, Instant arrival, Instant now, bool left = false);

class Fleet final : public ReplicaOwner, private DeferralOwner {
 public:
  /// `spec` must outlive the fleet. Throws a LayoutError if a replica's devices cannot reach each other.
  Fleet(const DeploymentSpec& spec, const RackContext& context, FleetOwner& owner);

  Fleet(const Fleet&) = delete;
  Fleet& operator=(const Fleet&) = delete;
  ~Fleet() override;

  void route(RoutedRequest& request);
  void enqueue(RoutedRequest& request);
  /// For a request that is marked as cancelled.
  void cancel(RoutedRequest& request);
  /// Takes the request out of wherever it is, and ends it.
  void fail(RoutedRequest& request, const Ending& ending);
  /// Replicas have left service or returned. Until now, the held requests have waited for `cause`.
  void on_roster_changed(Cause cause);

  bool may_start(Request& given) override;
  void on_first_token(Request& given) override;
  void on_served(Request& given, const Ending& ending) override;
  void on_displaced(Request& given) override;
  void on_room() override;
  void prefetch(std::size_t replica, int stage) const override { replicas_.prefetch(replica, stage); }
  using ReplicaOwner::mind_room;

  [[nodiscard]] const DeploymentSpec& spec() const { return *spec_; }
  [[nodiscard]] ReplicaSet& replicas() { return replicas_; }
  [[nodiscard]] const ReplicaSet& replicas() const { return replicas_; }
  [[nodiscard]] FleetOutages& outages() { return *outages_; }
  [[nodiscard]] const HostWay& way_of(const Request& request) const { return replicas_[request.replica].way; }
  /// What the front end of an LLM's replica takes to pass on one of the request's tokens.
  [[nodiscard]] Duration relay_time(const Request& request);
  /// As `ReplicaSet::load`, with those that have been admitted and have no replica.
  [[nodiscard]] QueueView load(bool in_detail, std::optional<std::size_t> replica = std::nullopt) const;
  /// As `load`, with those that the arriving request would overtake.
  [[nodiscard]] QueueView load_met_by(const Request& request, bool in_detail,
                                      std::optional<std::size_t> replica = std::nullopt) const;
  [[nodiscard]] bool holds_requests() const { return !held_.empty() || !stranded_.empty() || deferred() > 0; }
  /// By its replicas' policies.
  [[nodiscard]] std::int64_t deferred() const { return deferred_.size(); }
  [[nodiscard]] Cause held_cause() const {
    return replicas_.roster().any_in_service() ? Cause::queue : Cause::fault;
  }

 private:
  void place(RoutedRequest& request);
  /// To the replica, if the router has picked one, or to the shared queue.
  void pass_on(RoutedRequest& request, std::uint32_t replica);
  [[nodiscard]] bool cannot_hold(const Request& request) const;
  std::optional<Denial> judge(RoutedRequest& request) override;
  void let_in(RoutedRequest& request) override;
  void refuse(RoutedRequest& request, std::string_view reason) override;
  [[nodiscard]] bool is_idle() const override { return load(false).in_flight() == 0; }
  void on_load_changed() {
    deferred_.review_soon();
    owner_->on_load_changed();
  }
  void assign(RoutedRequest& request, std::size_t replica);
  void release_held();
  void strand(RoutedRequest& request);
  /// A shared queue is every replica's queue, so one gate guards it for all of them.
  [[nodiscard]] std::optional<std::size_t> scope_of(const RoutedRequest& request) const {
    return spec_->routing.kind->holds_requests ? std::nullopt
                                               : std::optional<std::size_t>{request.routing.gate};
  }
  Gate& gate_of(const RoutedRequest& request) { return replicas_[request.routing.gate].gate; }
  [[nodiscard]] RequestView own_view_of(const RoutedRequest& request, bool left = false) const;
  void count_waiting(const RoutedRequest& request, std::int64_t sign);
  void stop_waiting(RoutedRequest& request);
  [[nodiscard]] Instant now() const { return events_->now(); }

  const DeploymentSpec* spec_;
  EventQueue* events_;
  FleetOwner* owner_;
  ReplicaSet replicas_;
  WaitingQueue held_;                    ///< Admitted, but not yet given to a replica.
  std::deque<RoutedRequest*> stranded_;  ///< No replica that is open to them is in service.
  std::int64_t held_tokens_ = 0;         ///< Of both.
  bool has_gates_;                       ///< At its replicas.
  DeferredQueue deferred_;
  std::uint32_t judged_at_ =
      Request::no_replica;  ///< The router's pick for the request that was last judged,
  QueueView judged_load_;   ///< and the load there.
  std::unique_ptr<FleetOutages> outages_;
  std::vector<Duration> relay_times_;  ///< By the requests that a replica has.
};

}  // namespace racksim
