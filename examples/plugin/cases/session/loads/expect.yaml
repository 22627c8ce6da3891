description: The smoke test. The real CLI loads the plugin, and offers its skill to the model.
tags: [agent]
stages:
  - agent:
      prompt: Hello.
      script: [Hello.]
      loads: true
      told: {names: ["shipshape:changelog"]}
