add_library(fftrig
  backends/level_zero/filter.cpp
  backends/level_zero/ocloc.cpp
  backends/level_zero/offline_compiler.cpp
  backends/opencl/device_queries.cpp
  backends/opencl/error.cpp
  backends/opencl/make_plan.cpp
  backends/opencl/online_compiler.cpp
  backends/opencl/opencl_device.cpp
  cache/aot_bundle.cpp
  cache/aot_cache.cpp
  cache/disk_cache.cpp
  cache/environment.cpp
  cache/files.cpp
  cache/jit_cache.cpp
  cache/jit_cache_all.cpp
  cache/layered_cache.cpp
  cache/override_file.cpp
  cache/override_store.cpp
  cache/sealed.cpp
  codegen/builder.cpp
  codegen/butterfly.cpp
  codegen/cuda_callbacks.cpp
  codegen/cuda_dialect.cpp
  codegen/emit_pass.cpp
  codegen/generate.cpp
  codegen/global_view.cpp
  codegen/index.cpp
  codegen/jobs.cpp
  codegen/lane_access.cpp
  codegen/local_tile.cpp
  codegen/number.cpp
  codegen/opencl_dialect.cpp
  codegen/printer.cpp
  codegen/ptx_printer.cpp
  codegen/ptx_values.cpp
  core/configuration.cpp
  core/device_info.cpp
  core/layout.cpp
  core/overlap.cpp
  core/parser.cpp
  core/roots.cpp
  core/text_file.cpp
  core/validate.cpp
  offline/direct_generators.cpp
  offline/module_source.cpp
  planner/arithmetic.cpp
  planner/chunk_plan.cpp
  planner/describe.cpp
  planner/factoring.cpp
  planner/fusion.cpp
  planner/kernel.cpp
  planner/kernel_name.cpp
  planner/lanes.cpp
  planner/legs.cpp
  planner/local_layout.cpp
  planner/pass.cpp
  planner/preferences.cpp
  planner/route.cpp
  planner/schedule.cpp
  planner/stages.cpp
  planner/table_set.cpp
  planner/threads.cpp
  planner/tiling.cpp
  runtime/admission.cpp
  runtime/aot.cpp
  runtime/executable.cpp
  runtime/modules.cpp
  runtime/overrides.cpp
  runtime/recording.cpp
  runtime/residency.cpp
  runtime/tables.cpp
  runtime/warming.cpp
)
add_library(fftrig::fftrig ALIAS fftrig)
set_target_properties(fftrig PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(fftrig PUBLIC cxx_std_17)
target_include_directories(fftrig
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fftrig PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# clCreateCommandQueue is the only way to a queue that OpenCL 1.2 drivers have too.
target_compile_definitions(fftrig PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)

# Kernel names hold a digest of the generator, so that no cache can serve another version's code.
file(GLOB generator_sources codegen/* core/roots.* planner/kernel.* planner/table_set.*
  backends/cuda/assembler.cpp backends/cuda/compiler.cpp backends/level_zero/offline_compiler.cpp
  backends/opencl/online_compiler.cpp)
set(generator_digest "")
foreach(source IN LISTS generator_sources)
  file(SHA256 ${source} file_digest)
  string(SHA256 generator_digest "${generator_digest}${file_digest}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generator_sources})
set_property(SOURCE planner/kernel_name.cpp
  PROPERTY COMPILE_DEFINITIONS FFTRIG_GENERATOR_DIGEST="${generator_digest}")

if(FFTRIG_HAS_CUDA)
  target_sources(fftrig PRIVATE
    backends/cuda/assembler.cpp
    backends/cuda/compiler.cpp
    backends/cuda/cuda_device.cpp
    backends/cuda/driver.cpp
    backends/cuda/hopper.cpp
    backends/cuda/make_plan.cpp
    backends/cuda/online_compiler.cpp
  )
  set_property(SOURCE backends/cuda/compiler.cpp
    PROPERTY COMPILE_DEFINITIONS FFTRIG_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
  # Headers only: the driver and the compilers are loaded at run time.
  target_include_directories(fftrig SYSTEM PUBLIC "$<BUILD_INTERFACE:${CUDAToolkit_INCLUDE_DIRS}>")
  target_compile_definitions(fftrig PUBLIC FFTRIG_HAS_CUDA=1)
endif()

if(FFTRIG_HAS_LEVEL_ZERO)
  target_sources(fftrig PRIVATE
    backends/level_zero/error.cpp
    backends/level_zero/level_zero_device.cpp
    backends/level_zero/loader.cpp
    backends/level_zero/make_plan.cpp
    backends/level_zero/online_compiler.cpp
  )
  target_include_directories(fftrig SYSTEM PUBLIC $<BUILD_INTERFACE:${FFTRIG_LEVEL_ZERO_INCLUDE_DIR}>)
  target_compile_definitions(fftrig INTERFACE FFTRIG_HAS_LEVEL_ZERO=1)
endif()

if(FFTRIG_HAS_SYCL)
  target_sources(fftrig PRIVATE
    backends/sycl/make_plan.cpp
    backends/sycl/online_compiler.cpp
    backends/sycl/sycl_device.cpp
  )
  target_link_libraries(fftrig PUBLIC $<BUILD_INTERFACE:fftrig::sycl_runtime>)
  target_compile_definitions(fftrig INTERFACE FFTRIG_HAS_SYCL=1)
endif()

add_subdirectory(tune)

if(FFTRIG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
