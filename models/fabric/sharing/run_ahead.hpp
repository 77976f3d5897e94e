// Max-min sharing holds a transfer on all its links until it ends. But a small one that is held back further
// on runs ahead into the buffers beyond its sender's links, on what those have to spare, and needs them no
// longer once its last byte has crossed. This takes it off them then, so that the sender's other traffic has
// its share. Left out: the same at later links, and for the tail of a transfer that is larger than the
// buffer.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/fabric/sharing/deadlines.hpp"
#include "models/fabric/sharing/queueing.hpp"

namespace racksim {

class RunAhead {
 public:
  RunAhead(SharedLinks& links, Queueing& queueing)
      : links_{links}, queueing_{queueing}, senders_(links.graph.links().size()) {}

  /// Only such a transfer is added.
  [[nodiscard]] bool may_run_ahead(RouteId route, Bytes bytes) const {
    return first_hop_of(route, bytes) > 0;
  }
  /// Of such a transfer, and the variable that it has to itself in the solver.
  void add(VariableId variable, RouteId route, ClassId traffic_class, Bytes bytes, Bandwidth max_rate);
  void remove(VariableId variable);
  /// Takes up the last solve, after `Queueing` has.
  void follow_rates();
  /// Called before the link's capacity changes. Its transfers go back on all their links and stay there, so
  /// that a fault finds them.
  void recall(LinkId link);

 private:
  enum class Stage : std::uint8_t { untracked, sending, sent };

  struct Flow {
    Stage stage = Stage::untracked;
    RouteId route = 0;
    ClassId traffic_class = 0;
    std::size_t first_hop = 0;  ///< How many of its stripes leave the sender.
    double max_rate = 0;
    double unsent = 0;  ///< Bytes, at `since`.
    double rate = 0;    ///< At which they leave the sender.
    Instant since;
    bool gaining = false;  ///< It is being sent faster than it is delivered.
    bool ahead = false;    ///< It has been.
    std::uint64_t sequence = 0;
    std::uint64_t revised_in = 0;
  };

  /// How many stripes leave the sender; none if the transfer cannot run ahead.
  [[nodiscard]] std::size_t first_hop_of(RouteId route, Bytes bytes) const;
  [[nodiscard]] std::span<const Term> first_hop(const Flow& flow) const;
  void set_stage(VariableId variable, Stage stage);
  void revise(VariableId variable);
  [[nodiscard]] bool fits(const Flow& flow) const;
  void on_due();
  void arm();

  SharedLinks& links_;
  Queueing& queueing_;
  std::vector<Flow> flows_;   ///< By variable.
  std::vector<int> senders_;  ///< For each link, the flows at `Stage::sending` that start on it.
  std::size_t sending_ = 0;
  std::uint64_t added_ = 0;
  std::uint64_t solves_ = 0;
  Deadlines deadlines_;  ///< Of the last byte's leaving, where other traffic waits for that.
  Timer timer_{[this] { on_due(); }};
  Instant armed_for_ = Instant::never();
};

}  // namespace racksim
