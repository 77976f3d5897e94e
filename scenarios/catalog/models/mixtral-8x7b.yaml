description: Mistral AI Mixtral 8x7B
layers: {value: 32, status: published, source: aiconfigurator}
hidden: {value: 4096, status: published, source: aiconfigurator}
heads: {value: 32, status: published, source: aiconfigurator}
kv_heads: {value: 8, status: published, source: aiconfigurator}
head_dim: {value: 128, status: published, source: aiconfigurator}
ffn: {value: 14336, status: published, source: aiconfigurator}
vocab: {value: 32000, status: published, source: aiconfigurator}
context: {value: 32768, status: published, source: aiconfigurator}
experts: {value: 8, status: published, source: aiconfigurator}
experts_per_token: {value: 2, status: published, source: aiconfigurator}
