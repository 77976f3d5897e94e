description: Alibaba Qwen3-32B
layers: {value: 64, status: published, source: aiconfigurator}
hidden: {value: 5120, status: published, source: aiconfigurator}
heads: {value: 64, status: published, source: aiconfigurator}
kv_heads: {value: 8, status: published, source: aiconfigurator}
head_dim: {value: 128, status: published, source: aiconfigurator}
ffn: {value: 25600, status: published, source: aiconfigurator}
vocab: {value: 151936, status: published, source: aiconfigurator}
context: {value: 40960, status: published, source: aiconfigurator}
qk_norm: true
