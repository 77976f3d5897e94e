// The contract of an admission policy. A policy sees what a real one could: never a request's true output
// length, and never the future.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sim/core/parameter.hpp"
#include "sim/core/time.hpp"

namespace racksim {

enum class Verdict : std::uint8_t { admit, reject };

struct RequestView {
  Instant now;
  std::uint32_t workload = 0;
  std::int64_t input_tokens = 0;
};

/// The load within a policy's scope.
struct QueueView {
  std::int64_t waiting = 0;  ///< Admitted but not running, those in the host stage included.
  std::int64_t running = 0;
};

class AdmissionPolicy {
 public:
  virtual ~AdmissionPolicy() = default;
  virtual Verdict admit(const RequestView& request, const QueueView& queue) = 0;
};

enum class Scope : std::uint8_t { deployment, replica };

struct AdmissionKind {
  Section section;
  Scope default_scope = Scope::replica;
  std::unique_ptr<AdmissionPolicy> (*make)(const Settings&) = nullptr;
};

struct AdmissionSpec {
  std::string name;  ///< The reason given to the requests that it refuses.
  const AdmissionKind* kind = nullptr;
  Settings settings;
  Scope scope = Scope::replica;
};

const std::vector<AdmissionKind>& admission_kinds();

AdmissionKind queue_limit_kind();

}  // namespace racksim
