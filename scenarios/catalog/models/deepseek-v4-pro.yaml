description: DeepSeek-V4-Pro, with MXFP4 experts and the rest in FP8
layers: {value: 61, status: published, source: aiconfigurator}
hidden: {value: 7168, status: published, source: aiconfigurator}
heads: {value: 128, status: published, source: aiconfigurator}
head_dim: {value: 512, status: published, source: aiconfigurator}
ffn: {value: 3072, status: published, source: aiconfigurator}
vocab: {value: 129280, status: published, source: aiconfigurator}
context: {value: 1048576, status: published, source: aiconfigurator}
mtp_layers: {value: 1, status: published, source: aiconfigurator}
mixer: {value: compressed_attention, status: published, source: aiconfigurator}
query_rank: {value: 1536, status: published, source: aiconfigurator}
rope_dim: {value: 64, status: published, source: aiconfigurator}
output_groups: {value: 16, status: published, source: aiconfigurator}
output_rank: {value: 1024, status: published, source: aiconfigurator}
attention_sinks: true
window: {value: 128, status: published, source: aiconfigurator}
sparse_tokens: {value: 4096, status: published, source: aiconfigurator}
index_heads: {value: 64, status: published, source: aiconfigurator}
index_head_dim: {value: 128, status: published, source: aiconfigurator}
residual_streams: {value: 4, status: published, source: aiconfigurator}
experts: {value: 384, status: published, source: aiconfigurator}
experts_per_token: {value: 6, status: published, source: aiconfigurator}
shared_experts: {value: 1, status: published, source: aiconfigurator}
stored_kv: {value: fp8, status: published, source: vllm-0.36}
stored_precision: {value: {format: mxfp4, activations: fp8}, status: published, source: aiconfigurator}
groups:
  status: published
  source: aiconfigurator
  value:
    indexed: {at: [2..60/2], compression: 4}
    heavily-compressed: {at: [0..1, 3..59/2], compression: 128, sparse: false}
stored_parts:
  status: published
  source: aiconfigurator
  value:
    attention: {format: fp8, bits: 8.002}
    shared_experts: {format: fp8, bits: 8.002}
