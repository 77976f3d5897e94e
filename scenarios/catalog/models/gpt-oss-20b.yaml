description: OpenAI gpt-oss-20b, with MXFP4 experts
layers: {value: 24, status: published, source: aiconfigurator}
hidden: {value: 2880, status: published, source: aiconfigurator}
heads: {value: 64, status: published, source: aiconfigurator}
kv_heads: {value: 8, status: published, source: aiconfigurator}
head_dim: {value: 64, status: published, source: aiconfigurator}
ffn: {value: 2880, status: published, source: aiconfigurator}
vocab: {value: 201088, status: published, source: aiconfigurator}
context: {value: 131072, status: published, source: aiconfigurator}
attention_bias: true
experts: {value: 32, status: published, source: aiconfigurator}
experts_per_token: {value: 4, status: published, source: aiconfigurator}
attention_sinks: true
ffn_bias: true
router_bias: true
window: {value: 128, status: published, source: aiconfigurator}
window_layers: {value: 12, status: published, source: aiconfigurator}
stored_precision: {value: {format: mxfp4, activations: fp8}, status: published, source: aiconfigurator}
quantise_experts_only: true
