description: OpenAI gpt-oss-120b, with MXFP4 experts
layers: {value: 36, status: published, source: aiconfigurator}
hidden: {value: 2880, status: published, source: aiconfigurator}
heads: {value: 64, status: published, source: aiconfigurator}
kv_heads: {value: 8, status: published, source: aiconfigurator}
head_dim: {value: 64, status: published, source: aiconfigurator}
ffn: {value: 2880, status: published, source: aiconfigurator}
vocab: {value: 201088, status: published, source: aiconfigurator}
context: {value: 131072, status: published, source: aiconfigurator}
experts: {value: 128, status: published, source: aiconfigurator}
experts_per_token: {value: 4, status: published, source: aiconfigurator}
window: {value: 128, status: published, source: aiconfigurator}
window_layers: {value: 18, status: published, source: aiconfigurator}
attention_bias: true
attention_sinks: true
ffn_bias: true
router_bias: true
quantise_experts_only: true
stored_precision: {value: {format: mxfp4, activations: fp8}, status: published, source: aiconfigurator}
