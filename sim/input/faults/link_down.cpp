// Links that carry nothing.
#include "models/faults/damage.hpp"
#include "sim/input/faults/kinds.hpp"

namespace racksim {
namespace {

class LinkDown final : public FaultEffect {
 public:
  explicit LinkDown(Damage& damage) : damage_{&damage} {}

  void begin(const Occurrence& occurrence) override { damage_->take_down_links(occurrence); }
  void end(const Occurrence& occurrence) override { damage_->undo(occurrence); }

 private:
  Damage* damage_;
};

void read_link_down(FaultReader& reader, FaultSpec& fault) {
  fault.links = reader.links();
  fault.make_effect = [](const FaultSpec&, const FaultParts& parts) {
    return std::make_unique<LinkDown>(*parts.damage);
  };
}

}  // namespace

FaultKind link_down_fault() {
  return {{"link_down",
           "Takes links down. Traffic goes another way, or waits until there is one.",
           {fault_between_key(), fault_links_key()}},
          read_link_down,
          FaultNature::condition};
}

}  // namespace racksim
