description: BERT-base with its pooler, on one sequence (one pass)
context: {value: 512, status: published, source: bert}
ops:
  status: published
  source: bert
  value:
    # Words, positions and segments.
    - {op: embedding, rows: 30522, width: 768, lookups: tokens}
    - {op: embedding, rows: 512, width: 768, lookups: tokens}
    - {op: embedding, rows: 2, width: 768, lookups: tokens}
    - {op: elementwise, inputs: 2, repeat: 2}
    - {op: elementwise, function: layer_norm}
    - repeat: 12
      ops:
        # Queries, keys and values are one product.
        - {op: gemm, m: tokens, n: 2304, k: 768, bias: true}
        - {op: attention, heads: 12, head_dim: 64}
        - {op: gemm, m: tokens, n: 768, k: 768, bias: true}
        - {op: elementwise, inputs: 2}
        - {op: elementwise, function: layer_norm}
        - {op: gemm, m: tokens, n: 3072, k: 768, bias: true}
        - {op: elementwise}
        - {op: gemm, m: tokens, n: 768, k: 3072, bias: true}
        - {op: elementwise, inputs: 2}
        - {op: elementwise, function: layer_norm}
    # The pooler, on the first token.
    - {op: gemm, n: 768, k: 768, bias: true}
    - {op: elementwise}
