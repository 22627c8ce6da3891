version: 1
target: ./profile.yaml
timeout: 20s
laws: {converges: true}
env: {WORD: teh}
