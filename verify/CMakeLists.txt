# The suites become part of the programs, which then work from any folder.
file(GLOB suite_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/suites/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suite_files})
set(suites "")
foreach(suite_file IN LISTS suite_files)
  cmake_path(GET suite_file STEM name)
  file(READ ${suite_file} text)
  string(APPEND suites "built_in_suite{\"${name}\", R\"suite(${text})suite\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_suites.inc CONTENT "@suites@" @ONLY)

add_library(fftrig-verify STATIC
  cases/grid.cpp
  cases/numpy_spelling.cpp
  cases/random_cases.cpp
  cases/selection.cpp
  cases/suite.cpp
  cases/sweep_case.cpp
  cases/words.cpp
  check/check_kernels.cpp
  check/error_bound.cpp
  check/oracle.cpp
  check/outcome.cpp
  check/reference.cpp
  check/tensor.cpp
  check/trial.cpp
  check/verifier.cpp
  device/catalogue.cpp
  device/compute_device.cpp
  device/opencl_device.cpp
  process/channel.cpp
  process/message.cpp
  process/worker.cpp
  sweep_options.cpp)
target_include_directories(fftrig-verify
  PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(fftrig-verify PUBLIC FFTRIG_VERSION="${PROJECT_VERSION}"
  PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(fftrig-verify
  PUBLIC fftrig::fftrig OpenCL::OpenCL fmt::fmt Threads::Threads
  PRIVATE FFTW::double FFTW::long_double)
if(FFTRIG_HAS_CUDA)
  target_sources(fftrig-verify PRIVATE device/cuda_device.cpp device/cuda_driver.cpp)
  target_include_directories(fftrig-verify SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  # Not CUDA::nvrtc, which in older CMake brings the driver with it.
  target_link_libraries(fftrig-verify PUBLIC ${CUDA_nvrtc_LIBRARY} ${CMAKE_DL_LIBS})
endif()
if(FFTRIG_HAS_LEVEL_ZERO)
  target_sources(fftrig-verify PRIVATE device/level_zero_device.cpp)
endif()

add_executable(fftrig-tool
  tool/cache.cpp tool/describe.cpp tool/devices.cpp tool/main.cpp tool/offline.cpp
  tool/tune.cpp tool/tune_turn.cpp tool/verify.cpp)
add_executable(fftrig::tool ALIAS fftrig-tool)
target_link_libraries(fftrig-tool PRIVATE fftrig-verify CLI11::CLI11 nlohmann_json::nlohmann_json)
# Large header-only libraries, in code that runs once: optimising them only slows the build.
set_source_files_properties(tool/devices.cpp tool/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(FFTRIG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
