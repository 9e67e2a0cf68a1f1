# As with cherub_state, a program links one of the worlds itself.
cherub_library(cherub_authoring cherub_state cherub_build)
