// A request's whole way: admission, router, front end, host link, replica, host link, client. With pools, a
// prefill replica computes the prompt, and a decode replica fetches the cache and emits every token.
// Token ids cross the host link as messages; `input_bytes` and `output_bytes` cross it as transfers.
#pragma once

#include <optional>
#include <unordered_set>
#include <utility>

#include "models/serving/fleet.hpp"

namespace racksim {

class Deployment final : private FleetOwner,
                         private HostListener,
                         private TransferListener,
                         private DeferralOwner {
 public:
  /// `decode` is the spec of its decode pool, if `entry` is a prefill pool. Both must outlive the deployment.
  Deployment(const DeploymentSpec& entry, const DeploymentSpec* decode, const RackContext& context);

  /// Returns the request's slot, which is its own only until it ends; that may be at once.
  std::uint32_t submit(const Ticket& ticket, const RequestShape& shape);
  /// The request ends as soon as it can be taken out of where it is.
  void cancel(std::uint32_t slot);
  void on_session_ended(std::uint32_t workload, std::int64_t session);

  [[nodiscard]] std::size_t in_flight() const { return requests_.in_use(); }
  /// By the gateway's policies.
  [[nodiscard]] std::int64_t deferred() const { return deferred_.size(); }
  [[nodiscard]] QueueView load(bool in_detail) const {
    return with_other_stages(entry_.load(in_detail), in_detail);
  }
  /// Of a request in flight; `Request::no_replica` if it has none, or has moved on to the decode pool.
  [[nodiscard]] std::uint32_t replica_of(std::uint32_t slot) const {
    return requests_[slot].routing.fleet == &entry_ ? requests_[slot].replica : Request::no_replica;
  }
  [[nodiscard]] Fleet& fleet(Role role) { return role == Role::decode ? *decode_ : entry_; }

 private:
  [[nodiscard]] QueueView with_other_stages(QueueView queue, bool in_detail) const;
  [[nodiscard]] bool over_context(const RequestShape& shape) const;
  [[nodiscard]] std::optional<Duration> host_work(const RequestShape& shape) const;
  /// `ends_event` says that nothing follows it in the current event.
  void send_in(RoutedRequest& request, bool ends_event);
  void send_out(RoutedRequest& request);
  void send_bytes(RoutedRequest& request, const Transfer& transfer);
  /// Charges their whole trip at once; `await_tokens` waits for its end.
  static void send_tokens(RoutedRequest& request, const FabricTime& time, Duration in_software);
  void await_tokens(const RoutedRequest& request);
  void on_crossed(RoutedRequest& request);
  void hand_off(RoutedRequest& request);
  void leave(RoutedRequest& request, const Ending& ending);
  void end(RoutedRequest& request, const Ending& ending);

  std::optional<Denial> judge(RoutedRequest& request) override;
  void let_in(RoutedRequest& request) override;
  void refuse(RoutedRequest& request, std::string_view reason) override;
  [[nodiscard]] bool is_idle() const override { return std::cmp_equal(in_flight(), deferred_.size()); }
  /// As the gateway's policies see it, once it has been let in.
  [[nodiscard]] RequestView gateway_view_of(const RoutedRequest& request, bool left = false) const {
    return view_of(request, request.transit.admitted, now(), left);
  }
  void on_load_changed() override { deferred_.review_soon(); }
  void on_assigned(RoutedRequest& request) override;
  std::optional<std::string_view> refusal_at_start(const RoutedRequest& request) override;
  void on_first_token(RoutedRequest& request) override;
  void on_left_fleet(RoutedRequest& request, const Ending& ending) override;
  void stop_crossing(RoutedRequest& request) override;
  std::vector<RoutedRequest*> requests_in_flight() override;
  void on_host_done(std::uint32_t tag, Duration slowed) override;
  void on_delivered(std::uint64_t tag, const FabricTime& time) override;
  [[nodiscard]] Instant now() const { return context_.events->now(); }

  const LlmSpec* llm_;
  const PassSpec* pass_;
  RackContext context_;
  Gate gateway_;
  DeferredQueue deferred_;
  QueueView judged_load_;  ///< That the request which was last judged met.
  bool counts_sessions_;
  std::unordered_set<std::uint64_t> sessions_;  ///< That have been let in, if a policy counts them.
  Fleet entry_;
  std::optional<Fleet> decode_;
  TimedPool<RoutedRequest> requests_;
};

}  // namespace racksim
