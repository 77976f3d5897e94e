// The contract of a router: it picks a replica for each admitted request.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/core/parameter.hpp"
#include "sim/core/random.hpp"

namespace racksim {

class FleetView {
 public:
  virtual ~FleetView() = default;
  /// For each replica, the requests sent to it that have not yet left it.
  [[nodiscard]] virtual std::span<const std::int32_t> outstanding() const = 0;
  /// 0 if a request sent now would have to wait for others; else higher the better it would be placed.
  [[nodiscard]] virtual std::int64_t vacancy(std::size_t replica) const = 0;
};

class Router {
 public:
  virtual ~Router() = default;
  /// Only a kind that `holds_requests` may answer nothing; it is asked again when a replica has more room.
  virtual std::optional<std::size_t> pick(const FleetView& fleet) = 0;
};

struct RouterKind {
  Section section;
  std::unique_ptr<Router> (*make)(RandomStream) = nullptr;
  bool holds_requests = false;
};

const std::vector<RouterKind>& router_kinds();

RouterKind least_loaded_kind();
RouterKind round_robin_kind();
RouterKind random_kind();
RouterKind power_of_two_kind();
RouterKind shared_queue_kind();

}  // namespace racksim
