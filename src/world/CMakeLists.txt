# The same sources give a world for each kind of number. They define the same names, so a program links one of them.
set(headers cherub/world.h cherub/scene.h cherub/clock.h cherub/input.h cherub/saves.h cherub/search.h
    cherub/canvas.h cherub/draw.h)

cherub_library(cherub_world cherub_core)
cherub_own_module(cherub_world MODULE chb_world_module NAME world HEADERS ${headers})

cherub_library(cherub_world_fixed cherub_core)
target_compile_definitions(cherub_world_fixed PUBLIC CHB_FIXED_NUMBERS)
cherub_own_module(cherub_world_fixed MODULE chb_world_module NAME world STEM fixed_world HEADERS ${headers}
    FLAGS -DCHB_FIXED_NUMBERS)
