// Begins and ends the occurrences of a scenario's faults, at set times or at random, and logs them.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "models/faults/damage.hpp"
#include "models/faults/fault_log.hpp"
#include "sim/core/event_queue.hpp"

namespace racksim {

class Faults {
 public:
  /// Fills in the damage and the log of `parts`. `specs` must outlive this.
  Faults(const std::vector<FaultSpec>& specs, const FaultParts& parts);
  Faults(const Faults&) = delete;
  Faults& operator=(const Faults&) = delete;

  [[nodiscard]] const FaultLog& log() const { return log_; }
  [[nodiscard]] bool has_occurred(const FaultSpec& fault) const;
  /// The faults that are under way and will never end; with `only_cuts`, those of them that hold links down.
  [[nodiscard]] std::vector<const FaultSpec*> lasting(bool only_cuts = false) const;
  /// Of the occurrences on nodes that are under way and will end, the last end.
  [[nodiscard]] Instant last_node_repair() const;

 private:
  /// The nodes and links that fail and recover together.
  struct Site {
    Site(Faults& faults, const FaultSpec& fault, FaultEffect& its_effect, Occurrence its_occurrence);

    const FaultSpec* spec;
    FaultEffect* effect;
    Occurrence occurrence;
    std::vector<std::string> places;
    RandomStream stream;
    Timer timer;
    bool faulty = false;
    bool occurred = false;
    std::vector<std::size_t> rows;
  };

  void add_site(const FaultSpec& spec, std::vector<NodeId> nodes, std::vector<LinkSpan> links);
  void plan_failure(Site& site, const RandomTiming& timing, Instant healthy_from) const;
  void begin(Site& site);
  void end(Site& site);

  FaultParts parts_;
  Damage damage_{parts_};
  FaultLog log_;
  std::vector<std::unique_ptr<FaultEffect>> effects_;
  std::deque<Site> sites_;
};

}  // namespace racksim
