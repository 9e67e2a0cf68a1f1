cherub_library(cherub_debug cherub_build cherub_state cherub_vm cherub_core PkgConfig::LIBUV)
