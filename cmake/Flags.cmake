# randgrid_flags holds what every target of the project is compiled with.
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

# The installed tree has the maths headers under randgrid/, for the public headers that use them.
set(randgrid_build_includes ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${randgrid_build_includes}/randgrid)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/maths ${randgrid_build_includes}/randgrid/maths SYMBOLIC)

add_library(randgrid_flags INTERFACE)
target_include_directories(randgrid_flags INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}
  ${randgrid_build_includes})
target_compile_definitions(randgrid_flags INTERFACE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>
  $<$<COMPILE_LANGUAGE:C,CXX>:RG_HAS_EXACT_FLAGS>)

# The bits depend on these: no fused or rearranged arithmetic, whatever flags came before.
set(exact -fno-fast-math -ffp-contract=off -fno-math-errno)
set(warnings -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${RANDGRID_WERROR}>:-Werror>)
target_compile_options(randgrid_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:${exact};${warnings}>"
  "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${RANDGRID_WERROR}>>:-Werror=all-warnings>")
