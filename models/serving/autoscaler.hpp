// Keeps enough replicas in service for the load. Every `every` it wants outstanding / target of them. One is
// retired, and drains, only after fewer have been wanted for `cooldown`.
#pragma once

#include <cstdint>
#include <functional>

#include "models/serving/availability.hpp"

namespace racksim {

class Autoscaler {
 public:
  Autoscaler(const AutoscaleSpec& spec, std::size_t most, EventQueue& events, Availability& availability,
             std::function<std::int64_t()> outstanding);

 private:
  void review();

  const AutoscaleSpec* spec_;
  std::size_t most_;
  EventQueue* events_;
  Availability* availability_;
  std::function<std::int64_t()> outstanding_;
  std::size_t wanted_;
  Instant last_needed_;
  Timer review_{[this] { review(); }};
};

}  // namespace racksim
