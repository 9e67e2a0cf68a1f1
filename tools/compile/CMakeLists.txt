find_library(ANGELSCRIPT_LIBRARY libangelscript.a REQUIRED)
find_package(Threads REQUIRED)

add_executable(cherub-compile main.cpp request.cpp)
target_compile_definitions(cherub-compile PRIVATE AS_USE_NAMESPACE)
target_link_libraries(cherub-compile PRIVATE "${ANGELSCRIPT_LIBRARY}" Threads::Threads)
# Loading the shared C++ library would take longer than compiling a small script.
target_link_options(cherub-compile PRIVATE -static-libstdc++ -static-libgcc)
if(NOT APPLE)
    target_sources(cherub-compile PRIVATE formatting.cpp)
    target_link_options(cherub-compile PRIVATE LINKER:--wrap=vsnprintf,--wrap=__vsnprintf_chk)
endif()
