description: MLPerf's DLRM-DCNv2 recommender, scoring one user and item (one pass)
ops:
  status: published
  source: mlperf-dlrm
  note: 214 is the sum of the 26 multi-hot sizes, as quoted
  value:
    # The 13 dense features.
    - {op: gemm, n: 512, k: 13, bias: true}
    - &relu {op: elementwise}
    - {op: gemm, n: 256, k: 512, bias: true}
    - *relu
    - {op: gemm, n: 128, k: 256, bias: true}
    - *relu
    # The 26 tables, in one kernel; then a copy that joins their bags to the dense features.
    - {op: embedding, rows: 204184588, width: 128, lookups: 214, bags: 26}
    - {op: elementwise, shape: 3456}
    # Cross layers of rank 512, each with a product and a sum.
    - repeat: 3
      ops:
        - {op: gemm, n: 512, k: 3456}
        - {op: gemm, n: 3456, k: 512, bias: true}
        - {op: elementwise, inputs: 2, repeat: 2}
    - {op: gemm, n: 1024, k: 3456, bias: true}
    - *relu
    - {op: gemm, n: 1024, k: 1024, bias: true}
    - *relu
    - {op: gemm, n: 512, k: 1024, bias: true}
    - *relu
    - {op: gemm, n: 256, k: 512, bias: true}
    - *relu
    - {op: gemm, n: 1, k: 256, bias: true}
    - {op: elementwise}
