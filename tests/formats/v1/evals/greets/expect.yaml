stages: [{agent: {prompt: task-greets, output: {names: [good]}, trials: 1}}]
