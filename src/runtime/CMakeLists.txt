cherub_library(cherub_runtime m)
