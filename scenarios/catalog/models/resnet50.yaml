description: ResNet-50 v1.5 on one 224 x 224 image (one pass)
layout: nhwc
ops:
  status: published
  source: torchvision
  value:
    - {op: conv, input: [3, 224, 224], filter: [64, 7, 7], stride: 2, pad: 3}
    - &norm {op: elementwise, function: batch_norm}
    - &relu {op: elementwise}
    - {op: elementwise, function: pool, output: [64, 56, 56]}
    # Stage 1: a block with a projection on its shortcut, then 2 without.
    - {op: conv, input: [64, 56, 56], filter: [64, 1, 1]}
    - *norm
    - *relu
    - {op: conv, input: [64, 56, 56], filter: [64, 3, 3], pad: 1}
    - *norm
    - *relu
    - {op: conv, input: [64, 56, 56], filter: [256, 1, 1]}
    - *norm
    - {op: conv, input: [64, 56, 56], filter: [256, 1, 1]}
    - *norm
    - &add {op: elementwise, inputs: 2}
    - *relu
    - repeat: 2
      ops:
        - {op: conv, input: [256, 56, 56], filter: [64, 1, 1]}
        - *norm
        - *relu
        - {op: conv, input: [64, 56, 56], filter: [64, 3, 3], pad: 1}
        - *norm
        - *relu
        - {op: conv, input: [64, 56, 56], filter: [256, 1, 1]}
        - *norm
        - *add
        - *relu
    # Stage 2: a block with a projection on its shortcut, then 3 without.
    - {op: conv, input: [256, 56, 56], filter: [128, 1, 1]}
    - *norm
    - *relu
    - {op: conv, input: [128, 56, 56], filter: [128, 3, 3], stride: 2, pad: 1}
    - *norm
    - *relu
    - {op: conv, input: [128, 28, 28], filter: [512, 1, 1]}
    - *norm
    - {op: conv, input: [256, 56, 56], filter: [512, 1, 1], stride: 2}
    - *norm
    - *add
    - *relu
    - repeat: 3
      ops:
        - {op: conv, input: [512, 28, 28], filter: [128, 1, 1]}
        - *norm
        - *relu
        - {op: conv, input: [128, 28, 28], filter: [128, 3, 3], pad: 1}
        - *norm
        - *relu
        - {op: conv, input: [128, 28, 28], filter: [512, 1, 1]}
        - *norm
        - *add
        - *relu
    # Stage 3: a block with a projection on its shortcut, then 5 without.
    - {op: conv, input: [512, 28, 28], filter: [256, 1, 1]}
    - *norm
    - *relu
    - {op: conv, input: [256, 28, 28], filter: [256, 3, 3], stride: 2, pad: 1}
    - *norm
    - *relu
    - {op: conv, input: [256, 14, 14], filter: [1024, 1, 1]}
    - *norm
    - {op: conv, input: [512, 28, 28], filter: [1024, 1, 1], stride: 2}
    - *norm
    - *add
    - *relu
    - repeat: 5
      ops:
        - {op: conv, input: [1024, 14, 14], filter: [256, 1, 1]}
        - *norm
        - *relu
        - {op: conv, input: [256, 14, 14], filter: [256, 3, 3], pad: 1}
        - *norm
        - *relu
        - {op: conv, input: [256, 14, 14], filter: [1024, 1, 1]}
        - *norm
        - *add
        - *relu
    # Stage 4: a block with a projection on its shortcut, then 2 without.
    - {op: conv, input: [1024, 14, 14], filter: [512, 1, 1]}
    - *norm
    - *relu
    - {op: conv, input: [512, 14, 14], filter: [512, 3, 3], stride: 2, pad: 1}
    - *norm
    - *relu
    - {op: conv, input: [512, 7, 7], filter: [2048, 1, 1]}
    - *norm
    - {op: conv, input: [1024, 14, 14], filter: [2048, 1, 1], stride: 2}
    - *norm
    - *add
    - *relu
    - repeat: 2
      ops:
        - {op: conv, input: [2048, 7, 7], filter: [512, 1, 1]}
        - *norm
        - *relu
        - {op: conv, input: [512, 7, 7], filter: [512, 3, 3], pad: 1}
        - *norm
        - *relu
        - {op: conv, input: [512, 7, 7], filter: [2048, 1, 1]}
        - *norm
        - *add
        - *relu
    - {op: elementwise, function: pool, output: 2048}
    - {op: gemm, n: 1000, k: 2048, bias: true}
