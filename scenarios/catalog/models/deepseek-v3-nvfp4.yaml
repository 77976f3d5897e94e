description: DeepSeek-V3 and R1 as NVIDIA quantises them, with most of attention in 16 bits
base: deepseek-v3
stored_precision: {value: nvfp4, status: published, source: aiconfigurator}
stored_parts:
  value: {attention: bf16, attention_output: nvfp4}
  status: published
  source: aiconfigurator
