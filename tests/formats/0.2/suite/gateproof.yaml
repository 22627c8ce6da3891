version: 1
target: {extends: ./profile.yaml, comments: '(?<comment>#.*)'}
strict: true
laws: {keeps_comments: true}
sweep: {adds_none: [spelling]}
env: {WORD: teh}
