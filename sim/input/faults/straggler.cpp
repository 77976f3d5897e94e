// A node that runs at a share of its speed. All that a switch or a pool does is serve its links, so it is
// slowed through them.
#include "models/faults/damage.hpp"
#include "sim/input/faults/kinds.hpp"

namespace racksim {
namespace {

class Straggler final : public FaultEffect {
 public:
  Straggler(const FaultParts& parts, double factor) : parts_{&parts}, factor_{factor} {}

  void begin(const Occurrence& occurrence) override {
    std::vector<NodeId> passive;
    for (const NodeId node : occurrence.nodes) {
      const NodeKind kind = parts_->topology->nodes[node].kind;
      if (kind == NodeKind::accelerator || kind == NodeKind::host) {
        parts_->damage->slow_node(occurrence, node, factor_);
      } else {
        passive.push_back(node);
      }
    }
    parts_->damage->change_links(occurrence, changes_around(*parts_->topology, passive, factor_));
  }

  void end(const Occurrence& occurrence) override { parts_->damage->undo(occurrence); }

 private:
  const FaultParts* parts_;
  double factor_;
};

void read_straggler(FaultReader& reader, FaultSpec& fault) {
  const double factor = reader.map.number("factor");
  fault.nodes = reader.nodes();
  fault.make_effect = [factor](const FaultSpec&, const FaultParts& parts) {
    return std::make_unique<Straggler>(parts, factor);
  };
}

}  // namespace

FaultKind straggler_fault() {
  return {{"straggler",
           "Slows whatever runs on an accelerator or a host, or all the links of any other node.",
           {fault_node_key(), key::quantity("factor", Dimension::share, {1e-6, true, 1}, required,
                                            "The share of the speed that is left; 0.5 is half speed.")}},
          read_straggler,
          FaultNature::condition};
}

}  // namespace racksim
