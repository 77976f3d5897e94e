description: Moonshot Kimi K2.5's text model, with INT4 experts
base: kimi-k2
context: {value: 262144, status: published, source: aiconfigurator}
quantise_experts_only: true
stored_precision: {value: {format: int4, bits: 4.5, activations: bf16}, status: published, source: aiconfigurator}
