// What the prompt chunks of a step add up to.
#pragma once

#include <cstdint>
#include <span>

#include "models/neural/lowering.hpp"

namespace racksim {

struct PromptSums {
  std::int64_t tokens = 0;
  std::int64_t prefills = 0;  ///< A chunk of one token, as after a hand-off, has the shape of decoding.
  std::int64_t ending = 0;    ///< Chunks that end their prompts.

  static PromptSums of(std::span<const Chunk> chunks) {
    PromptSums sums;
    for (const Chunk& chunk : chunks) sums.add(chunk);
    return sums;
  }

  void add(const Chunk& chunk) {
    tokens += chunk.tokens;
    prefills += chunk.tokens > 1 ? 1 : 0;
    ending += chunk.ends_prompt ? 1 : 0;
  }
};

}  // namespace racksim
