description: Meta Llama 2 13B
layers: {value: 40, status: published, source: aiconfigurator}
hidden: {value: 5120, status: published, source: aiconfigurator}
heads: {value: 40, status: published, source: aiconfigurator}
kv_heads: {value: 40, status: published, source: aiconfigurator}
head_dim: {value: 128, status: published, source: aiconfigurator}
ffn: {value: 13824, status: published, source: aiconfigurator}
vocab: {value: 32000, status: published, source: aiconfigurator}
context: {value: 4096, status: published, source: aiconfigurator}
