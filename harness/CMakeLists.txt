# The suites become part of the programs, which then work from any folder.
file(GLOB suite_files CONFIGURE_DEPENDS suites/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${suite_files})
set(suites "")
foreach(suite_file IN LISTS suite_files)
  cmake_path(GET suite_file STEM name)
  file(READ ${suite_file} text)
  string(APPEND suites "built_in_suite{\"${name}\", R\"suite(${text})suite\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_suites.inc CONTENT "@suites@" @ONLY)

# What the verifier and the benchmark program both build on.
add_library(fftrig-harness STATIC
  cases/grid.cpp
  cases/numpy_spelling.cpp
  cases/random_cases.cpp
  cases/random_kinds.cpp
  cases/selection.cpp
  cases/suite.cpp
  cases/sweep_case.cpp
  cases/words.cpp
  device/array_place.cpp
  device/catalogue.cpp
  device/device.cpp
  process/channel.cpp
  process/worker.cpp)
target_include_directories(fftrig-harness
  PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(fftrig-harness PUBLIC FFTRIG_VERSION="${PROJECT_VERSION}")
target_link_libraries(fftrig-harness
  PUBLIC fftrig::fftrig fftrig-inner fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

# flags/ and tool/ sit on top of the verifier.
add_library(fftrig-flags STATIC flags/sweep_options.cpp)
target_link_libraries(fftrig-flags PUBLIC fftrig-verify)

add_executable(fftrig-tool
  tool/cache.cpp tool/describe.cpp tool/devices.cpp tool/main.cpp tool/offline.cpp
  tool/tune.cpp tool/tune_worker.cpp tool/verify.cpp)
add_executable(fftrig::tool ALIAS fftrig-tool)
target_link_libraries(fftrig-tool PRIVATE fftrig-flags CLI11::CLI11)
# Large header-only libraries, in code that runs once: optimising them only slows the build.
set_source_files_properties(tool/devices.cpp tool/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(fftrig-bbfft-arguments STATIC tool/bbfft/arguments.cpp)
target_link_libraries(fftrig-bbfft-arguments PUBLIC fftrig-verify)
foreach(command IN ITEMS aot_generate device_info offline_generate)
  string(REPLACE _ - name bbfft-${command})
  add_executable(${name} tool/bbfft/${command}.cpp)
  target_link_libraries(${name} PRIVATE fftrig-bbfft-arguments)
endforeach()

if(FFTRIG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
