description: The reviewer can read, and cannot write.
tags: [agent]
stages:
  - agent:
      prompt: Review the change.
      script:
        - tool: Agent
          input: {subagent_type: "shipshape:reviewer", description: Review, prompt: Review app.py.}
          script:
            - {tool: Read, input: {file_path: app.py}}
            - {tool: Write, input: {file_path: app.py, content: ""}}
            - No objections.
        - It is fine.
      tools: {required: [Read(app.py)]}
      files: {app.py: unchanged}
      told: {names: [total = 1 + 2, No objections.]}
