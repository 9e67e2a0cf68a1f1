# The stock AngelScript VM, which says what the right result of a script is.
add_executable(asref asref.cpp)
target_compile_definitions(asref PRIVATE AS_USE_NAMESPACE)
target_link_libraries(asref PRIVATE -l:libangelscript-addon.a -l:libangelscript.a -pthread)
# Its leaks and faults are not ours to find.
target_compile_options(asref PRIVATE -fno-sanitize=all)
target_link_options(asref PRIVATE -fno-sanitize=all)
