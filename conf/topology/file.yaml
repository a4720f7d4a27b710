_target_: harness.generators.topologies.fixed.from_file
summary: "Your own edge list: topology=./net.csv"
data: linear
options:
  file: {default: null, type: file, required: true, help: "columns source and target; optionally directed, effect, kind and maf"}
