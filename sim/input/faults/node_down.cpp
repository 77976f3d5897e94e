// A node that is lost, with all its links and the replicas that run on it.
#include "models/faults/damage.hpp"
#include "models/faults/replica_loss.hpp"
#include "sim/input/faults/kinds.hpp"

namespace racksim {
namespace {

class NodeDown final : public FaultEffect {
 public:
  NodeDown(const FaultSpec& fault, const FaultParts& parts) : fault_{&fault}, parts_{&parts} {
    expect_losses(fault, parts);
  }

  void begin(const Occurrence& occurrence) override {
    for (const NodeId node : occurrence.nodes) lose_replicas_on(node, *fault_, *parts_);
    parts_->damage->take_down_links(occurrence);
  }

  void end(const Occurrence& occurrence) override {
    parts_->damage->undo(occurrence);
    for (const NodeId node : occurrence.nodes) restore_replicas_on(node, *fault_, *parts_);
  }

 private:
  const FaultSpec* fault_;
  const FaultParts* parts_;
};

void read_node_down(FaultReader& reader, FaultSpec& fault) {
  fault.nodes = reader.nodes();
  fault.make_effect = [](const FaultSpec& spec, const FaultParts& parts) {
    return std::make_unique<NodeDown>(spec, parts);
  };
}

}  // namespace

FaultKind node_down_fault() {
  return {{"node_down",
           "Takes down an accelerator, a host, a switch or a pool, with all its links.",
           {fault_node_key()}},
          read_node_down,
          FaultNature::condition};
}

}  // namespace racksim
