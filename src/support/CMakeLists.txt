cherub_library(cherub_support)
if(CHERUB_FUZZ)
    target_compile_definitions(cherub_support PRIVATE CHERUB_FUZZ)
endif()
