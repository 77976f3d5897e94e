// The keys of a deployment that only an LLM has.
#pragma once

#include "sim/input/deployment/deployment_reader.hpp"

namespace racksim {

/// Sets the draft's `devices_each` and `kv_tokens`.
LlmSpec read_llm(MapReader& deployment, Context& context, DeploymentDraft& draft);
/// Once the engine has the defaults of its devices.
void read_block_size(DeploymentDraft& draft);

const Section& precision_section();
const Section& kv_cache_section();
const Section& offload_section();

}  // namespace racksim
