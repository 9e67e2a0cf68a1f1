cherub_library(cherub_world cherub_core)
cherub_reflect(cherub_world MODULE chb_world_module NAME world HEADERS cherub/world.h cherub/clock.h cherub/input.h)
