// A source of load on the fabric that is not a request.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "models/device/node_speeds.hpp"
#include "models/fabric/fabric.hpp"
#include "models/traffic/traffic_spec.hpp"

namespace racksim {

/// One transfer, or one step of a training job.
struct FlowRecord {
  std::int64_t number = 0;  ///< Its place among the starts of its source.
  NodePair ends;
  Bytes bytes;
  Instant start;
  Instant finish;
};

class BackgroundLoad {
 public:
  virtual ~BackgroundLoad() = default;

  /// Starts no more of what repeats, and ends the streams. Transfers under way finish.
  virtual void stop_repeating() = 0;
  [[nodiscard]] virtual bool done() const = 0;
  /// Whether it has an event of its own to come, and does not only wait for the fabric.
  [[nodiscard]] virtual bool has_plans() const = 0;
  /// The transfers or the step under way, in the order of their starts. They finish never.
  [[nodiscard]] virtual std::vector<FlowRecord> undelivered() const = 0;
  /// From 0 to 1, if it has an end of its own.
  [[nodiscard]] virtual double progress() const = 0;
  /// Whether repeated transfers were piling up when the last one started.
  [[nodiscard]] virtual bool fell_behind() const { return false; }
};

struct LoadSetting {
  const Topology* topology = nullptr;
  EventQueue* events = nullptr;
  Fabric* fabric = nullptr;
  NodeSpeeds* speeds = nullptr;
  std::uint64_t seed = 0;
  std::function<void(const FlowRecord&)> on_finished;
};

/// `spec` must outlive the load. Throws a LayoutError if no path joins one of its pairs.
std::unique_ptr<BackgroundLoad> make_background_load(const TrafficSpec& spec, const LoadSetting& setting);

}  // namespace racksim
