// A rack with its scenario's sources, clients and background traffic. What is made of the requests that come
// and go is left to a subclass.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "models/serving/client.hpp"
#include "models/traffic/background_load.hpp"
#include "models/workload/request_source.hpp"
#include "sim/run/rack.hpp"

namespace racksim {

class LoadedRack : private RequestObserver {
 protected:
  /// The arguments must outlive the rack. Nothing is heard of the flows of `unreported_traffic`.
  LoadedRack(const Scenario& scenario, std::span<const TrafficSpec> unreported_traffic, bool shortcuts);

  using RequestObserver::ignore_longest_gaps;
  void submit(const Ticket& ticket, const RequestShape& shape);

  [[nodiscard]] const Scenario& scenario() const { return *scenario_; }
  [[nodiscard]] Rack& rack() { return rack_; }
  [[nodiscard]] const Rack& rack() const { return rack_; }
  [[nodiscard]] Instant now() const { return rack_.events.now(); }
  [[nodiscard]] const Deployment& target_of(std::size_t workload) const { return *targets_[workload]; }
  [[nodiscard]] std::span<const std::unique_ptr<RequestSource>> sources() const { return sources_; }
  [[nodiscard]] std::span<const std::unique_ptr<BackgroundLoad>> traffic() const { return traffic_; }

 private:
  /// Pass the request on with `submit`, or tell its source that it has ended.
  virtual void on_arrival(std::uint32_t workload, const RequestShape& shape, bool reported) = 0;
  /// Once for each request, after all its attempts.
  virtual void on_concluded(const Request& /*request*/, const Ending& /*ending*/) {}
  virtual void on_attempt_ended(const Request& /*attempt*/, const Ending& /*ending*/) {}
  virtual void on_session_ended(std::uint32_t /*workload*/, const EndedSession& /*session*/) {}
  virtual void on_flow(std::size_t source, const FlowRecord& flow) = 0;

  void on_ended(const Request& request, const Ending& ending) final;
  [[nodiscard]] bool is_open(std::uint32_t workload, const TurnPlace& place) const final {
    return sources_[workload]->sessions().is_open(place);
  }
  void conclude(const Request& request, const Ending& ending);

  const Scenario* scenario_;
  Rack rack_;
  std::vector<Deployment*> targets_;
  std::vector<std::unique_ptr<RequestSource>> sources_;
  std::vector<std::unique_ptr<Client>> clients_;  ///< Null for a workload whose clients only wait.
  std::vector<std::unique_ptr<BackgroundLoad>> traffic_;
  std::vector<std::unique_ptr<BackgroundLoad>> unreported_traffic_;
};

/// The time that a request spent in a backlog: held up before its first token, or out of the batch after it.
Duration time_in_backlog(const Request& request);

}  // namespace racksim
