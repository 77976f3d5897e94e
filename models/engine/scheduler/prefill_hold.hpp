// Under data-parallel attention every rank waits for the one that has a prompt, so engines hold prompts back
// and run them together. After ATOM's model_engine/prefill_delayer.py and TensorRT-LLM's attention_dp_config.
#pragma once

#include <cstdint>
#include <optional>

#include "models/hardware/engine_spec.hpp"

namespace racksim {

/// The prompts that could start now, over all the ranks that step together.
struct PromptBacklog {
  std::int64_t ranks = 0;
  std::int64_t ranks_with_prompt = 0;
  std::int64_t tokens = 0;  ///< Of each rank's, at most its budget.
  std::int64_t budget = 0;
  bool decoding = false;
  bool prefilling = false;  ///< A prompt has begun and has chunks left.
};

class PrefillHold {
 public:
  explicit PrefillHold(const PrefillHoldSpec& spec) : spec_{spec} {}

  [[nodiscard]] bool enabled() const { return spec_.most_steps > 0; }

  /// Asked before each step while any prompt waits.
  bool admits(const PromptBacklog& backlog, std::int64_t step) {
    if (!held_) held_ = {step, step, backlog.tokens};
    if (backlog.tokens > held_->tokens) held_ = {held_->since, step, backlog.tokens};
    const bool full = real(backlog.tokens) >= spec_.fill * real(backlog.budget);
    const bool quiet = spec_.quiet_steps > 0 && step - held_->grown >= spec_.quiet_steps;
    const bool ready = backlog.ranks_with_prompt == backlog.ranks && (full || quiet);
    if (ready || backlog.ranks_with_prompt == 0 || !backlog.decoding || backlog.prefilling ||
        step - held_->since >= spec_.most_steps)
      held_.reset();
    return !held_;
  }

 private:
  struct Held {
    std::int64_t since = 0;
    std::int64_t grown = 0;
    std::int64_t tokens = 0;
  };

  PrefillHoldSpec spec_;
  std::optional<Held> held_;
};

}  // namespace racksim
