file(GLOB programs CONFIGURE_DEPENDS stock/*.as defined/*.as)
foreach(program ${programs})
    get_filename_component(name "${program}" NAME_WE)
    foreach(mode vm native)
        cherub_python_test(conformance/${mode}/${name}
            check "${program}" -- "${tools_folder}/cherub" exec --mode ${mode})
    endforeach()
endforeach()

# Nothing in stock/ is our own opinion: the stock VM must give every result there.
cherub_python_test(conformance/oracle check stock -- $<TARGET_FILE:asref>)
