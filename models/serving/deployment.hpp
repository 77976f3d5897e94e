// A request's whole way: admission, router, host CPU, host link, replica, host link, client.
// Token ids cross the host link as messages; `input_bytes` and `output_bytes` cross it as transfers.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "models/device/host_cpu.hpp"
#include "models/device/llm_kernels.hpp"
#include "models/serving/admission/gate.hpp"
#include "models/serving/deployment_spec.hpp"
#include "models/serving/replica.hpp"

namespace racksim {

/// What all the deployments of one run share.
struct Plant {
  const Topology* topology = nullptr;
  const ScaleUpWiring* wiring = nullptr;
  EventQueue* events = nullptr;
  Fabric* fabric = nullptr;
  NodeSpeeds* speeds = nullptr;
  std::map<NodeId, HostCpu>* hosts = nullptr;
  RequestObserver* observer = nullptr;
  std::uint64_t seed = 0;
  bool shortcuts = true;
};

class Deployment final : private ReplicaOwner,
                         private HostListener,
                         private TransferListener,
                         private FleetView {
 public:
  /// `spec` must outlive the deployment. Throws a LayoutError if a replica's devices cannot reach each other.
  Deployment(const DeploymentSpec& spec, const Plant& plant);

  void submit(const Ticket& ticket, const Ask& ask);

  [[nodiscard]] std::size_t in_flight() const { return requests_.in_use(); }
  /// Of one replica, or of them all.
  [[nodiscard]] QueueView load(std::optional<std::size_t> replica = std::nullopt) const;
  [[nodiscard]] bool every_replica_has_host() const;
  [[nodiscard]] ReplicaUsage read_usage(std::size_t replica) {
    return stations_[replica].replica->read_usage();
  }
  void audit() const;

 private:
  /// A replica and the way to it.
  struct Station {
    std::unique_ptr<Replica> replica;
    Gate gate;
    NodeId device = 0;  ///< The first, which talks to the host.
    NodeId host = 0;
    HostCpu* cpu = nullptr;  ///< Null if no host reaches the device.
    PathId inbound{};
    PathId outbound{};
  };

  Station make_station(const std::vector<NodeId>& devices);
  [[nodiscard]] std::optional<std::string_view> refusal(Gate& gate, const Request& request,
                                                        std::optional<std::size_t> replica);
  void route(Request& request);
  void assign(Request& request, std::size_t replica);
  void send_in(Request& request);
  void send_tokens(Request& request, const FabricTime& time);
  void on_crossed(Request& request);
  void end(Request& request, const Ending& ending);

  void on_host_done(std::uint32_t tag, Duration slowed) override;
  void on_delivered(std::uint64_t tag, const FabricTime& time) override;
  void on_first_token(Request& request) override;
  void on_served(Request& request, const Ending& ending) override;
  void on_room() override;
  [[nodiscard]] std::span<const std::int32_t> outstanding() const override { return outstanding_; }
  [[nodiscard]] std::int64_t vacancy(std::size_t replica) const override {
    return stations_[replica].replica->vacancy(outstanding_[replica]);
  }
  [[nodiscard]] Instant now() const { return plant_.events->now(); }

  const DeploymentSpec* spec_;
  const LlmSpec* llm_;
  Plant plant_;
  std::unique_ptr<LlmKernels> kernels_;
  Gate gateway_;
  std::unique_ptr<Router> router_;
  std::vector<Station> stations_;
  std::vector<std::int32_t> outstanding_;
  std::deque<Request*> held_;  ///< Admitted, but not yet given to a replica.
  TimedPool<Request> requests_;
};

}  // namespace racksim
