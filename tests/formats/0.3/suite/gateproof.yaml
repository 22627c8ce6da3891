version: 1
target: ./profile.yaml
ruleset: ../rules
writable: [../cache]
network: false
state: [run.log]
max_cpu: 20s
vary: [crlf, front-matter, missing-tools]
