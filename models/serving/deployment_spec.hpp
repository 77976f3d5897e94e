// A deployment as plain checked values.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/hardware/engine_spec.hpp"
#include "models/hardware/topology.hpp"
#include "models/networks/llm.hpp"
#include "models/serving/admission/policy.hpp"
#include "models/serving/routing/router.hpp"
#include "sim/core/distribution.hpp"
#include "sim/core/error.hpp"

namespace racksim {

enum class MemoryTier : std::uint8_t { hbm, host, pool };

/// An LLM's weights or a server's embedding tables, and where they are kept. A shard is one device's part.
struct PlacedSpec {
  Origin origin;
  MemoryTier tier = MemoryTier::hbm;
  double remote_reads = 1;  ///< The share of the reads that go to `tier`.
  Bytes remote_shard;
  Bytes local_shard;   ///< Of embedding tables.
  double lookups = 0;  ///< For each request.
  Bytes row;
};

struct LlmSpec {
  LlmShard shard;
  EngineSpec engine;
  std::int64_t max_batch = 1;
  std::int64_t max_tokens = 1;  ///< In one step.
  std::int64_t block_size = 1;
  std::int64_t kv_blocks = 0;
  double remote_weights = 0;  ///< The share that is kept outside HBM.

  [[nodiscard]] std::int64_t kv_tokens() const { return kv_blocks * block_size; }
};

/// A server whose times are given, not predicted.
struct ServerSpec {
  std::optional<Distribution> service_time;
  std::map<std::int64_t, double> batch_times;  ///< Seconds by batch size, if there is no `service_time`.
  std::int64_t max_batch = 1;
  Duration window;
};

struct DeploymentSpec {
  std::string name;
  Origin origin;
  std::variant<LlmSpec, ServerSpec> model;
  std::shared_ptr<const DeviceSpec> device;
  std::vector<std::vector<NodeId>> replicas;  ///< The devices of each.
  const RouterKind* routing = nullptr;
  std::vector<AdmissionSpec> admission;
  ClassId traffic_class = 0;
  std::optional<PlacedSpec> placed;

  [[nodiscard]] const LlmSpec* llm() const { return std::get_if<LlmSpec>(&model); }
};

}  // namespace racksim
