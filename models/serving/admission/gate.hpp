// A deployment's admission policies at one place: the gateway, or one replica.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "models/serving/admission/policy.hpp"

namespace racksim {

class Gate {
 public:
  /// `specs` must outlive the gate, which takes those of its scope.
  Gate(const std::vector<AdmissionSpec>& specs, Scope scope) {
    for (const AdmissionSpec& spec : specs) {
      if (spec.scope == scope) policies_.push_back({&spec, spec.kind->make(spec.settings)});
    }
  }

  [[nodiscard]] bool empty() const { return policies_.empty(); }

  /// The name of the first policy that refuses the request, if one does.
  std::optional<std::string_view> refusal(const RequestView& request, const QueueView& queue) {
    for (const Entry& entry : policies_) {
      if (entry.policy->admit(request, queue) == Verdict::reject) return entry.spec->name;
    }
    return std::nullopt;
  }

 private:
  struct Entry {
    const AdmissionSpec* spec;
    std::unique_ptr<AdmissionPolicy> policy;
  };
  std::vector<Entry> policies_;
};

}  // namespace racksim
