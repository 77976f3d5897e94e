description: BERT-large with its pooler, on one sequence (one pass)
context: {value: 512, status: published, source: bert}
ops:
  status: published
  source: bert
  value:
    # Words, positions and segments.
    - {op: embedding, rows: 30522, width: 1024, lookups: tokens}
    - {op: embedding, rows: 512, width: 1024, lookups: tokens}
    - {op: embedding, rows: 2, width: 1024, lookups: tokens}
    - {op: elementwise, inputs: 2, repeat: 2}
    - {op: elementwise, function: layer_norm}
    - repeat: 24
      ops:
        # Queries, keys and values are one product.
        - {op: gemm, m: tokens, n: 3072, k: 1024, bias: true}
        - {op: attention, heads: 16, head_dim: 64}
        - {op: gemm, m: tokens, n: 1024, k: 1024, bias: true}
        - {op: elementwise, inputs: 2}
        - {op: elementwise, function: layer_norm}
        - {op: gemm, m: tokens, n: 4096, k: 1024, bias: true}
        - {op: elementwise}
        - {op: gemm, m: tokens, n: 1024, k: 4096, bias: true}
        - {op: elementwise, inputs: 2}
        - {op: elementwise, function: layer_norm}
    # The pooler, on the first token.
    - {op: gemm, n: 1024, k: 1024, bias: true}
    - {op: elementwise}
