find_path(FFTRIG_XXHASH_INCLUDE_DIR xxhash.h REQUIRED DOC "The folder that holds xxhash.h")

# fftrig::fftrig is the whole library in one file. Each part is also a library of its own, such as
# fftrig::cuda, for programs that want less. Both are made of the same objects.
add_library(fftrig runtime/files_link.cpp backends/catalogue.cpp)
add_library(fftrig::fftrig ALIAS fftrig)
# The catalogue names every back end, so it must stay out of programs that do not ask for it.
set_property(SOURCE backends/catalogue.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
# The plain name is the C API's, whose library a linker would prefer.
set_target_properties(fftrig PROPERTIES OUTPUT_NAME fftrig++
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# For code that includes the inner headers: the library, the harness and the tests.
add_library(fftrig-inner INTERFACE)
target_include_directories(fftrig-inner INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} include)
target_include_directories(fftrig-inner SYSTEM INTERFACE ${FFTRIG_XXHASH_INCLUDE_DIR})

# Compiles the sources that match the patterns, for the whole library and for one part. Two files
# are added by name instead.
function(add_objects name part)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "files_link|cupti_counters")
  add_library(fftrig-${name}-objects OBJECT ${sources})
  target_link_libraries(fftrig-${name}-objects PRIVATE fftrig-inner)
  if(NOT TARGET fftrig-${part})
    add_library(fftrig-${part} STATIC)
    add_library(fftrig::${part} ALIAS fftrig-${part})
    set_target_properties(fftrig-${part} PROPERTIES EXPORT_NAME ${part} LINKER_LANGUAGE CXX)
    set_property(GLOBAL APPEND PROPERTY FFTRIG_PARTS fftrig-${part})
    if(NOT part STREQUAL core)
      target_link_libraries(fftrig-${part} PUBLIC fftrig-core)
    endif()
  endif()
  foreach(library IN ITEMS fftrig fftrig-${part})
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:fftrig-${name}-objects>)
  endforeach()
endfunction()

# Gives a back end its headers, and tells programs that it is there.
function(offer_back_end part macro headers)
  target_include_directories(fftrig-${part}-objects SYSTEM PRIVATE ${headers})
  foreach(library IN ITEMS fftrig fftrig-${part})
    target_include_directories(${library} SYSTEM PUBLIC "$<BUILD_INTERFACE:${headers}>")
    target_compile_definitions(${library} PUBLIC ${macro}=1)
  endforeach()
endfunction()

add_objects(planner core core/*.cpp planner/*.cpp algorithms/*.cpp)
add_objects(codegen core codegen/*.cpp)
add_objects(runtime core cache/*.cpp runtime/*.cpp offline/*.cpp)
target_sources(fftrig-core PRIVATE runtime/files_link.cpp)
target_compile_definitions(fftrig-core PRIVATE FFTRIG_CORE_ALONE)
foreach(library IN ITEMS fftrig fftrig-core)
  target_compile_features(${library} PUBLIC cxx_std_17)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${library}
    PRIVATE $<BUILD_INTERFACE:fftrig-inner> Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

add_objects(files files files/*.cpp)
target_link_options(fftrig-files INTERFACE LINKER:-u,fftrig_file_services)

# A kernel's name is a hash of its IR, and of the code that turns that into a binary. Comments and
# spacing are left out, as they change nothing.
file(GLOB printers codegen/*dialect.* codegen/*printer.* codegen/ptx_* codegen/lane_access.*
  codegen/cuda_* backends/cuda/assembler.cpp backends/cuda/compiler.cpp
  backends/level_zero/*line_compiler.cpp backends/opencl/online_compiler.cpp)
include(${PROJECT_SOURCE_DIR}/cmake/CodeDigest.cmake)
fftrig_code_digest(digest ${printers})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${printers})
set_property(SOURCE codegen/code_hash.cpp PROPERTY COMPILE_DEFINITIONS FFTRIG_PRINTER_DIGEST="${digest}")
# A stored launch list is good only for the code that planned it.
file(GLOB planners core/* planner/* algorithms/* codegen/* runtime/blueprint.* runtime/launch_list.*)
fftrig_code_digest(digest ${planners} ${printers})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${planners})
set_property(SOURCE runtime/launch_list.cpp PROPERTY COMPILE_DEFINITIONS FFTRIG_PLANNER_DIGEST="${digest}")

add_objects(tune tune tune/*.cpp)
target_link_libraries(fftrig-tune PUBLIC fftrig-files)

if(FFTRIG_HAS_OPENCL)
  add_objects(opencl opencl backends/opencl/*.cpp)
  offer_back_end(opencl FFTRIG_HAS_OPENCL "${OpenCL_INCLUDE_DIRS}")
  # clCreateCommandQueue is the only way to a queue that OpenCL 1.2 drivers have too.
  target_compile_definitions(fftrig-opencl-objects PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
  # An installed package may be used where there is no OpenCL.
  foreach(library IN ITEMS fftrig fftrig-opencl)
    target_link_libraries(${library} PUBLIC $<BUILD_INTERFACE:OpenCL::OpenCL>)
  endforeach()
endif()

if(FFTRIG_HAS_CUDA)
  # Headers only: the driver, the compilers and CUPTI are loaded at run time.
  add_objects(cuda cuda backends/cuda/*.cpp)
  offer_back_end(cuda FFTRIG_HAS_CUDA "${CUDAToolkit_INCLUDE_DIRS}")
  target_compile_definitions(fftrig-cuda-objects
    PRIVATE FFTRIG_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
  # CUPTI has had the range profiler since CUDA 12.6.
  find_path(FFTRIG_CUPTI_INCLUDE_DIR cupti_range_profiler.h
    HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
  if(FFTRIG_CUPTI_INCLUDE_DIR)
    target_sources(fftrig-tune-objects PRIVATE tune/cupti_counters.cpp)
    target_compile_definitions(fftrig-tune-objects PRIVATE FFTRIG_CUPTI_PATH="${CUDA_cupti_LIBRARY}")
    target_include_directories(fftrig-tune-objects
      SYSTEM PRIVATE ${FFTRIG_CUPTI_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
    target_link_libraries(fftrig-tune PRIVATE fftrig-cuda)
  endif()
endif()

# Compiling for Intel's GPUs ahead of time needs none of Level Zero's headers.
add_objects(ocloc level_zero
  backends/level_zero/filter.cpp backends/level_zero/ocloc.cpp backends/level_zero/offline_compiler.cpp)
if(FFTRIG_HAS_LEVEL_ZERO)
  add_objects(level_zero level_zero backends/level_zero/error.cpp backends/level_zero/l*.cpp
    backends/level_zero/online_compiler.cpp backends/level_zero/plans.cpp)
  offer_back_end(level_zero FFTRIG_HAS_LEVEL_ZERO ${FFTRIG_LEVEL_ZERO_INCLUDE_DIR})
endif()

if(FFTRIG_HAS_SYCL)
  add_objects(sycl sycl backends/sycl/*.cpp)
  offer_back_end(sycl FFTRIG_HAS_SYCL "${FFTRIG_LEVEL_ZERO_INCLUDE_DIR};${OpenCL_INCLUDE_DIRS}")
  target_link_libraries(fftrig-sycl PUBLIC fftrig-opencl fftrig-level_zero)
  foreach(library IN ITEMS fftrig fftrig-sycl fftrig-sycl-objects)
    target_link_libraries(${library} PUBLIC $<BUILD_INTERFACE:fftrig::sycl_runtime>)
  endforeach()
endif()

# Hides all of a shared library but what the version script names.
function(fftrig_export_only target script)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:--no-undefined-version)
  set_property(TARGET ${target} PROPERTY LINK_DEPENDS ${script})
endfunction()

if(CMAKE_Fortran_COMPILER_LOADED)
  include(${PROJECT_SOURCE_DIR}/cmake/FortranModule.cmake)
  fftrig_add_fortran_module(fortran/fftrig.f90)
endif()
add_subdirectory(c)

if(FFTRIG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
