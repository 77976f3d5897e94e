description: Alibaba Qwen3-235B-A22B
layers: {value: 94, status: published, source: aiconfigurator}
hidden: {value: 4096, status: published, source: aiconfigurator}
heads: {value: 64, status: published, source: aiconfigurator}
kv_heads: {value: 4, status: published, source: aiconfigurator}
head_dim: {value: 128, status: published, source: aiconfigurator}
ffn: {value: 1536, status: published, source: aiconfigurator}
vocab: {value: 151936, status: published, source: aiconfigurator}
context: {value: 40960, status: published, source: aiconfigurator}
experts: {value: 128, status: published, source: aiconfigurator}
experts_per_token: {value: 8, status: published, source: aiconfigurator}
qk_norm: true
