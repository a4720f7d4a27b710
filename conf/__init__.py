"""A YAML file for each built-in topology, generator, method, task, experiment and paper."""
