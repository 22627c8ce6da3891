name: plain
style:
  prohibited_patterns:
    - {regex: "!", description: Stay calm, advisory: false}
