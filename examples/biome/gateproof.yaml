version: 1
target: biome
