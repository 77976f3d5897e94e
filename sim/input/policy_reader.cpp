#include "sim/input/policy_reader.hpp"

namespace racksim {
namespace {

template <class Kind>
Family with_variants(Family family, const std::vector<Kind>& kinds) {
  for (const Kind& kind : kinds) family.variants.push_back(kind.section);
  return family;
}

}  // namespace

const RouterKind* read_routing(const Field& field) {
  return &router_kinds()[MapReader{field, routing_family()}.variant_index()];
}

const Family& routing_family() {
  static const Family family = with_variants({"policy", {"deployments.NAME.routing"}}, router_kinds());
  return family;
}

}  // namespace racksim
