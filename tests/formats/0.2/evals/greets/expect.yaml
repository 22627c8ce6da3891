stages:
  - agent: {prompt: "sh: echo good", trials: 1, budget: 0.1, total_budget: 1, output: {names: [good]}, rubric: [It is good.]}
