// A request with the state that only its deployment and its fleet use; a replica sees none of it.
#pragma once

#include <optional>

#include "models/engine/request.hpp"

namespace racksim {

class Fleet;

/// A deployment's record of it, between the gateway and its replica or on its way back.
struct Transit {
  enum class Crossing : std::uint8_t { none, host, transfer, message };

  std::uint32_t slot = 0;
  bool in_flight = false;
  bool reopens_session = false;  ///< A first turn, of which another try has been let in.
  Crossing crossing = Crossing::none;
  Timer* timer = nullptr;  ///< That of its slot.
  TransferId transfer{};
  Instant admitted;                       ///< By the gateway.
  std::optional<Instant> deferred_since;  ///< While a `DeferredQueue` keeps it.
};

/// Its place in the fleet that has it.
struct Routing {
  enum class Stage : std::uint8_t { deferred, stranded, held, inbound, replica, outbound };

  Fleet* fleet = nullptr;
  Instant since;
  std::uint32_t gate = Request::no_replica;  ///< The replica whose policies admitted it.
  Stage stage = Stage::inbound;
  bool started = false;
};

struct RoutedRequest : Request {
  Transit transit;
  Routing routing;
};

/// Every request that a fleet's queues and replicas hand back is one that it gave them.
inline RoutedRequest& routed(Request& request) { return static_cast<RoutedRequest&>(request); }

}  // namespace racksim
