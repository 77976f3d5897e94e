// What an engine leaves of a device's memory for the KV cache. With M the memory, W the weights, u the
// engine's `memory_share` and R what it reserves:
//
//   profiled (vLLM, ATOM)     u M - W - R     R is activations, CUDA graphs, the runtime and a margin
//   static (SGLang)           u (M - R) - W   R is the runtime; the rest must fit in what u leaves
//   remainder (TensorRT-LLM)  u (M - W - R)   R as when profiled
#pragma once

#include "models/engine/replica_spec.hpp"

namespace racksim {

struct MemoryBudget {
  Bytes weights;
  Bytes reserved;  ///< With the kernels' padding of the weights.
  Bytes cache;     ///< Negative if the others do not fit.
  Bytes unused;    ///< Withheld by the engine's share alone, so a cache of a stated size may take it.
};

MemoryBudget memory_budget(const LlmSpec& llm, Bytes device);

}  // namespace racksim
