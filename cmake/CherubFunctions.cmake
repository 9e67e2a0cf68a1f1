# What a host's CMakeLists.txt calls. docs/embedding.md describes them.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

set(CHERUB_EXECUTABLE "" CACHE FILEPATH "The cherub that runs on the build machine, when cross-compiling")

# Sets `tool`, `tools` and `folder` for the caller, and lets the target include what is generated.
macro(_cherub_prepare target)
    if(NOT CMAKE_C_COMPILER_LOADED)
        message(FATAL_ERROR "Cherub generates C for ${target}: add C to the LANGUAGES of your project()")
    endif()
    set(tool "${CHERUB_EXECUTABLE}")
    set(tools "${CHERUB_EXECUTABLE}")
    if(NOT tool)
        if(NOT TARGET Cherub::tool)
            message(FATAL_ERROR "This Cherub has no tools: set CHERUB_EXECUTABLE to a cherub that runs on this machine")
        endif()
        set(tool Cherub::tool)
        set(tools Cherub::tool Cherub::compile Cherub::extract)
    endif()
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/cherub/${target}")
    file(MAKE_DIRECTORY "${folder}")
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Cherub::cherub)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Cherub::cherub)
endmacro()

# cherub_reflect(target HEADERS file... [NAME name] [FLAGS option...])
# Adds the descriptors of annotated headers, as NAME_module in NAME_reflected.h. NAME is the target's by default.
function(cherub_reflect target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "NAME" "HEADERS;FLAGS")
    if(NOT ARG_HEADERS OR ARG_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: cherub_reflect(target HEADERS file... [NAME name] [FLAGS option...])")
    endif()
    get_property(has_scripts TARGET ${target} PROPERTY CHERUB_HAS_SCRIPTS)
    if(has_scripts)
        message(FATAL_ERROR "cherub_reflect(${target}) must come before cherub_scripts(${target})")
    endif()
    if(NOT ARG_NAME)
        string(MAKE_C_IDENTIFIER "${target}" ARG_NAME)
    endif()
    _cherub_prepare(${target})

    set(options)
    foreach(header IN LISTS ARG_HEADERS)
        get_filename_component(header "${header}" ABSOLUTE)
        list(APPEND options "--header=${header}")
    endforeach()
    if(CMAKE_C_COMPILER_TARGET)
        list(APPEND ARG_FLAGS -target "${CMAKE_C_COMPILER_TARGET}")
    elseif(CMAKE_CROSSCOMPILING AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpmachine OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE)
        list(APPEND ARG_FLAGS -target "${triple}")
    endif()
    if(CMAKE_SYSROOT)
        list(APPEND ARG_FLAGS -isysroot "${CMAKE_SYSROOT}")
    endif()
    # The headers must mean to the extractor what they mean to the compiler.
    string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
    separate_arguments(c_flags NATIVE_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}}")
    list(FILTER c_flags INCLUDE REGEX "^-([DUI].|m32$|m64$)")
    list(APPEND ARG_FLAGS ${c_flags})
    list(TRANSFORM ARG_FLAGS PREPEND "--flag=")
    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")

    set(stem "${folder}/${ARG_NAME}_reflected")
    add_custom_command(
        OUTPUT "${stem}.c" "${stem}.h" "${stem}_prelude.h" "${stem}.json"
        COMMAND ${tool} reflect ${ARG_NAME} --out "${folder}" ${options} ${ARG_FLAGS}
            "--flag=-I$<JOIN:${includes},;--flag=-I>"
            "$<$<BOOL:${definitions}>:--flag=-D$<JOIN:${definitions},;--flag=-D>>"
        DEPENDS ${tools}
        DEPFILE "${stem}.d"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Reflecting the headers of ${ARG_NAME}"
        COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${stem}.c" "${stem}.h")
    set_property(TARGET ${target} APPEND PROPERTY CHERUB_REFLECTED ${ARG_NAME})
endfunction()

# cherub_bind(target CONFIG file [NAME name] [FLAGS option...])
# Adds the bindings of the file's "bind" entries, as NAME_module in NAME_reflected.h, and links their libraries.
# NAME is the target's with _bindings after it by default.
function(cherub_bind target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "CONFIG;NAME" "FLAGS")
    get_property(has_scripts TARGET ${target} PROPERTY CHERUB_HAS_SCRIPTS)
    if(NOT ARG_CONFIG OR ARG_UNPARSED_ARGUMENTS OR has_scripts)
        message(FATAL_ERROR "usage: cherub_bind(target CONFIG file [NAME name] [FLAGS option...]), before cherub_scripts")
    endif()
    if(NOT ARG_NAME)
        string(MAKE_C_IDENTIFIER "${target}_bindings" ARG_NAME)
    endif()
    _cherub_prepare(${target})
    list(TRANSFORM ARG_FLAGS PREPEND "--flag=")
    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")

    set(stem "${folder}/${ARG_NAME}_reflected")
    add_custom_command(
        OUTPUT "${stem}.c" "${stem}_implementation.c" "${stem}.h" "${stem}.json" "${stem}.cflags" "${stem}.libs"
        COMMAND ${tool} bind ${ARG_NAME} --config "${ARG_CONFIG}" --out "${folder}" ${ARG_FLAGS}
            "--flag=-I$<JOIN:${includes},;--flag=-I>"
            "$<$<BOOL:${definitions}>:--flag=-D$<JOIN:${definitions},;--flag=-D>>"
        DEPENDS ${tools}
        DEPFILE "${stem}.d"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Binding the libraries of ${ARG_NAME}"
        COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${stem}.c" "${stem}_implementation.c" "${stem}.h")
    target_compile_options(${target} PRIVATE "@${stem}.cflags")
    # Among the libraries, which come after the objects. An item there must start with a dash.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "-lm \"@${stem}.libs\"")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "-lm \"@${stem}.libs\"")
    set_property(TARGET ${target} APPEND PROPERTY CHERUB_REFLECTED ${ARG_NAME})
endfunction()

# cherub_scripts(target DIR folder [MODE vm|native] [LUA vm|native] [NAME name] [REGISTRY file...] [DEFINES word...])
# Adds the chb_scripts NAME, in NAME.h. NAME is the target's with _scripts after it by default.
function(cherub_scripts target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "FIXED_SECONDS" "DIR;MODE;LUA;NAME" "REGISTRY;DEFINES")
    if(NOT ARG_MODE)
        set(ARG_MODE vm)
    endif()
    if(NOT ARG_LUA)
        set(ARG_LUA ${ARG_MODE})
    endif()
    if(NOT ARG_DIR OR ARG_UNPARSED_ARGUMENTS OR NOT "${ARG_MODE} ${ARG_LUA}" MATCHES "^(vm|native) (vm|native)$")
        message(FATAL_ERROR "usage: cherub_scripts(target DIR folder [MODE vm|native] [LUA vm|native] [NAME name] "
                            "[REGISTRY file...] [DEFINES word...] [FIXED_SECONDS])")
    endif()
    if(NOT ARG_NAME)
        string(MAKE_C_IDENTIFIER "${target}_scripts" ARG_NAME)
    endif()
    _cherub_prepare(${target})
    set_property(TARGET ${target} PROPERTY CHERUB_HAS_SCRIPTS ON)

    list(TRANSFORM ARG_DEFINES PREPEND "--define=" OUTPUT_VARIABLE options)
    if(ARG_FIXED_SECONDS)
        list(APPEND options --fixed-seconds)
    endif()
    set(dumps)
    get_property(reflected TARGET ${target} PROPERTY CHERUB_REFLECTED)
    foreach(name IN LISTS reflected)
        list(APPEND options "--reflected=${name}")
        list(APPEND dumps "${folder}/${name}_reflected.json")
    endforeach()
    if(ARG_MODE STREQUAL "vm")
        if(NOT TARGET Cherub::vm)
            message(FATAL_ERROR "This Cherub was built with CHERUB_TOOLS off, so it has only MODE native")
        endif()
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Cherub::vm)
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Cherub::vm)
    else()
        foreach(dump IN LISTS ARG_REGISTRY)
            get_filename_component(dump "${dump}" ABSOLUTE)
            list(APPEND options "--registry=${dump}")
            list(APPEND dumps "${dump}")
        endforeach()
        if(ARG_LUA STREQUAL "vm")
            if(NOT TARGET Cherub::lua)
                message(FATAL_ERROR "This Cherub was built with CHERUB_LUA off, so it has only LUA native")
            endif()
            set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Cherub::lua)
            set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Cherub::lua)
        endif()
        # A registered header is named as the host's own files would name it.
        target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    endif()

    set(stem "${folder}/${ARG_NAME}")
    add_custom_command(
        OUTPUT "${stem}.c"
        BYPRODUCTS "${stem}.h"
        COMMAND ${tool} scripts "${ARG_DIR}" --name ${ARG_NAME} --out "${folder}" --mode ${ARG_MODE}
            --lua ${ARG_LUA} ${options}
        DEPENDS ${tools} ${dumps}
        DEPFILE "${stem}.d"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Preparing ${ARG_NAME} for ${ARG_MODE} mode"
        VERBATIM)
    target_sources(${target} PRIVATE "${stem}.c" "${stem}.h")
    set_source_files_properties("${stem}.c" PROPERTIES COMPILE_OPTIONS
        "$<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno>")
endfunction()

cmake_policy(POP)
