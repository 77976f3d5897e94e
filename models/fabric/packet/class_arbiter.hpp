// Which class sends a link's next packet: one that is behind its reserve; otherwise, within the highest
// priority that has a packet, the one that has had least for its weight. A packet is never interrupted.
#pragma once

#include <span>
#include <vector>

#include "models/hardware/topology.hpp"

namespace racksim {

class ClassArbiter {
 public:
  explicit ClassArbiter(std::span<const TrafficClass> classes)
      : classes_{classes}, accounts_(classes.size()) {}

  /// `ready` lists at least one class.
  [[nodiscard]] ClassId choose(std::span<const ClassId> ready, double now_s) const;
  /// Records a packet that holds the link for `packet_s`, and so that the others of `ready` had to wait.
  void charge(ClassId sent, std::span<const ClassId> ready, double now_s, double packet_s);

 private:
  struct Account {
    double reserve_due_s = 0;  ///< When its reserve next entitles it to a packet.
    double lead_s = 0;         ///< Link time over weight, beyond the least served of its priority.
  };

  std::span<const TrafficClass> classes_;
  std::vector<Account> accounts_;
  double longest_packet_s_ = 0;
};

}  // namespace racksim
