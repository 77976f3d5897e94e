// The keys of a deployment that only an LLM has.
#pragma once

#include "sim/input/deployment/deployment_reader.hpp"

namespace racksim {

/// Sets the draft's `devices_each` and `kv_tokens`.
LlmSpec read_llm(MapReader& deployment, Context& context, DeploymentDraft& draft);

const Section& precision_section();
const Section& kv_cache_section();
const Section& offload_section();
const Section& speculation_section();

}  // namespace racksim
