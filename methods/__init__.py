"""The built-in methods. Each is a function that `conf/method` declares, with its options."""
