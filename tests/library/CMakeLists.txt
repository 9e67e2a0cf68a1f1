cherub_tests(cherub_runtime)

# Locales with other decimal points. They define numbers alone, so localedef warns, and exits with 1.
foreach(locale comma wide)
    execute_process(COMMAND localedef --quiet --force -f ./charmap -i ./${locale} "${CMAKE_CURRENT_BINARY_DIR}/${locale}"
                    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/locales")
endforeach()
target_compile_definitions(format_test PRIVATE LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
