description: Meta Llama 2 7B
layers: {value: 32, status: published, source: aiconfigurator}
hidden: {value: 4096, status: published, source: aiconfigurator}
heads: {value: 32, status: published, source: aiconfigurator}
kv_heads: {value: 32, status: published, source: aiconfigurator}
head_dim: {value: 128, status: published, source: aiconfigurator}
ffn: {value: 11008, status: published, source: aiconfigurator}
vocab: {value: 32000, status: published, source: aiconfigurator}
context: {value: 4096, status: published, source: aiconfigurator}
