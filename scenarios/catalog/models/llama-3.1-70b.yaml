description: Meta Llama 3.1 70B
layers: {value: 80, status: published, source: aiconfigurator}
hidden: {value: 8192, status: published, source: aiconfigurator}
heads: {value: 64, status: published, source: aiconfigurator}
kv_heads: {value: 8, status: published, source: aiconfigurator}
head_dim: {value: 128, status: published, source: aiconfigurator}
ffn: {value: 28672, status: published, source: aiconfigurator}
vocab: {value: 128256, status: published, source: aiconfigurator}
context: {value: 131072, status: published, source: aiconfigurator}
