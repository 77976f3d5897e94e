#include "sim/input/policy_reader.hpp"

#include <algorithm>

namespace racksim {
namespace {

template <class Kind>
Family with_variants(Family family, const std::vector<Kind>& kinds) {
  for (const Kind& kind : kinds) family.variants.push_back(kind.section);
  return family;
}

void read_policy(const Field& field, const std::string& name, std::vector<AdmissionSpec>& policies) {
  MapReader map{field, admission_family()};
  if (map.variant() == "none") return;
  const AdmissionKind& kind = *std::ranges::find(admission_kinds(), map.variant(),
                                                 [](const AdmissionKind& each) { return each.section.name; });
  map.fill("scope", kind.default_scope == Scope::deployment ? "deployment" : "replica");
  policies.push_back({name.empty() ? std::string{map.variant()} : name, &kind, map.settings(),
                      static_cast<Scope>(map.choice("scope"))});
}

}  // namespace

const RouterKind* read_routing(const Field& field) {
  return &router_kinds()[MapReader{field, routing_family()}.variant_index()];
}

std::vector<AdmissionSpec> read_admission(const Field& field) {
  std::vector<AdmissionSpec> policies;
  const auto is_policy = [](const Node& entry) { return !entry.is_scalar(); };
  if (field.node->is_map() && std::ranges::all_of(field.node->children, is_policy)) {
    for (const Field& entry : field.named_entries()) read_policy(entry, entry.node->key, policies);
  } else {
    read_policy(field, "", policies);
  }
  return policies;
}

const Family& routing_family() {
  static const Family family = with_variants({"policy", {"deployments.NAME.routing"}}, router_kinds());
  return family;
}

const Family& admission_family() {
  static const Family family = with_variants(
      {"policy",
       {"deployments.NAME.admission",
        "A request meets the deployment's policies, then the router, then its replica's policies. Under "
        "`shared_queue` a replica's policies see the whole deployment's queue.",
        {key::choice("scope", {"deployment", "replica"}, no_default,
                     "Where it stands; by default at the replica.")}},
       {{"none", "Admits every request."}}},
      admission_kinds());
  return family;
}

}  // namespace racksim
