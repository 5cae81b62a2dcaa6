# librandgrid, shared and static. It needs neither MPI nor HDF5.

# Adds an object library, and its objects to the list named `objects`.
function(randgrid_objects objects name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE randgrid_flags)
  set(${objects} ${${objects}} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

set(patterns base generators distributions recipe cpu text api)
list(TRANSFORM patterns REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c")
file(GLOB host_sources CONFIGURE_DEPENDS ${patterns})
list(FILTER host_sources EXCLUDE REGEX "/cpu/isa_kernels\\.c$")
randgrid_objects(randgrid_host_objects randgrid_host ${host_sources})

set(instruction_sets scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND instruction_sets neon)
endif()
set(avx2_flags -mavx2 -mfma)
set(avx512_flags -mavx512f -mfma)
foreach(isa IN LISTS instruction_sets)
  string(TOUPPER ${isa} upper_isa)
  randgrid_objects(randgrid_host_objects randgrid_${isa} src/cpu/isa_kernels.c)
  target_compile_definitions(randgrid_${isa} PRIVATE RG_ISA=${isa} RG_LANES_${upper_isa})
  target_compile_options(randgrid_${isa} PRIVATE ${${isa}_flags}
    # On x86 gcc does not interleave independent vectors unless asked to.
    "$<$<C_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
endforeach()

file(GLOB randgrid_kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cuda/*.cu)
set(randgrid_links m pthread)
if(randgrid_has_cuda)
  file(GLOB gpu_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cuda/*.c)
  list(FILTER gpu_sources EXCLUDE REGEX "/absent\\.c$")
  randgrid_objects(randgrid_host_objects randgrid_gpu ${gpu_sources})
  target_include_directories(randgrid_gpu SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  randgrid_objects(randgrid_kernel_objects randgrid_kernels ${randgrid_kernel_sources})
  # The host flags keep the C++ runtime out of a C library.
  target_compile_options(randgrid_kernels PRIVATE -fmad=false
    -Xcompiler=-fno-exceptions,-fno-threadsafe-statics)
  if(RANDGRID_TESTS)
    # The gates in tests/product/test_cuda_gates.py, on the very kernels that go into the library.
    set(randgrid_register_gate -Xptxas=-warn-spills,-warn-lmem-usage,-Werror)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/kernels)
    target_compile_options(randgrid_kernels PRIVATE ${randgrid_register_gate}
      --keep --keep-dir=${PROJECT_BINARY_DIR}/kernels)
  endif()
  # The static runtime lets one binary start on nodes with and without a driver.
  list(APPEND randgrid_links CUDA::cudart_static)
else()
  randgrid_objects(randgrid_host_objects randgrid_gpu cuda/absent.c)
endif()

add_library(randgrid SHARED ${randgrid_host_objects} ${randgrid_kernel_objects})
add_library(randgrid_static STATIC ${randgrid_host_objects} ${randgrid_kernel_objects})
foreach(library randgrid randgrid_static)
  add_library(randgrid::${library} ALIAS ${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME randgrid LINKER_LANGUAGE C)
  target_link_libraries(${library} PRIVATE ${randgrid_links})
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${randgrid_build_includes}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
set_target_properties(randgrid PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# Binding a function on its first call takes kilobytes of the caller's stack.
target_link_options(randgrid PRIVATE LINKER:-z,now
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map LINKER:--no-undefined)

# <randgrid/draw.h> is only headers. Where it has no assembly, it takes fma and sqrt from libm.
add_library(randgrid_draw INTERFACE)
add_library(randgrid::draw ALIAS randgrid_draw)
set_target_properties(randgrid_draw PROPERTIES EXPORT_NAME draw)
target_include_directories(randgrid_draw INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${randgrid_build_includes}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|aarch64|arm64")
  target_link_libraries(randgrid_draw INTERFACE m)
endif()

add_library(randgrid_nag INTERFACE)
add_library(randgrid::nag ALIAS randgrid_nag)
set_target_properties(randgrid_nag PROPERTIES EXPORT_NAME nag)
target_link_libraries(randgrid_nag INTERFACE randgrid)
target_include_directories(randgrid_nag INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/randgrid/nag>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/randgrid/nag>)

if(randgrid_has_fortran)
  add_library(randgrid_fortran STATIC include/randgrid/randgrid.f90)
  add_library(randgrid::fortran ALIAS randgrid_fortran)
  set_target_properties(randgrid_fortran PROPERTIES
    EXPORT_NAME fortran Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/fortran)
  target_link_libraries(randgrid_fortran PUBLIC randgrid)
  target_include_directories(randgrid_fortran INTERFACE
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/fortran>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/randgrid/fortran>)
endif()
