find_package(benchmark 1.7 REQUIRED)

set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(fftrig-commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit_source}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/write_commit.cmake
  BYPRODUCTS ${commit_source}
  COMMENT "Reading the commit"
  VERBATIM)

add_library(fftrig-bench-core STATIC
  command_line.cpp
  libraries/adapted.cpp
  libraries/adapter_problem.cpp
  libraries/fftrig.cpp
  libraries/inspection.cpp
  libraries/library.cpp
  libraries/override.cpp
  libraries/plug_in.cpp
  libraries/roster.cpp
  libraries/selection.cpp
  libraries/shared_objects.cpp
  measure/conditions.cpp
  measure/device_copy.cpp
  measure/energy.cpp
  measure/google_benchmark.cpp
  measure/nvml.cpp
  measure/peak_flops.cpp
  measure/plan_time.cpp
  measure/race.cpp
  measure/residency.cpp
  measure/launching.cpp
  plan_study/experiments.cpp
  plan_study/modes.cpp
  plan_study/study.cpp
  plan_study/wave.cpp
  plan_study/workers.cpp
  program.cpp
  sweep/interrupt.cpp
  sweep/name_filter.cpp
  sweep/remote.cpp
  sweep/results_file.cpp
  sweep/results_place.cpp
  sweep/shard.cpp
  sweep/sweep.cpp
  ${commit_source})
add_dependencies(fftrig-bench-core fftrig-commit)
target_link_libraries(fftrig-bench-core
  PUBLIC fftrig-flags
  PRIVATE benchmark::benchmark CLI11::CLI11 ${CMAKE_DL_LIBS})
target_include_directories(fftrig-bench-core PUBLIC adapters/include)
# Large header-only libraries, outside all timing: optimising them only slows the build.
set_source_files_properties(command_line.cpp sweep/results_file.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(sweep/results_file.cpp PROPERTIES
  COMPILE_DEFINITIONS FFTRIG_BUILD_TYPE="$<LOWER_CASE:$<CONFIG>>")
# Version 1.8 wants a unit on --benchmark_min_time, and 1.7 refuses one.
set_source_files_properties(measure/google_benchmark.cpp PROPERTIES COMPILE_DEFINITIONS
  FFTRIG_BENCHMARK_SECONDS_SUFFIX="$<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:s>")

add_executable(fftrig-bench main.cpp)
target_link_libraries(fftrig-bench PRIVATE fftrig-bench-core)

# The program finds its adapters by this way, both here and where it is installed.
set(adapter_folder $<TARGET_FILE_DIR:fftrig-bench>/../libexec/fftrig)
if(FFTRIG_INSTALL)
  include(GNUInstallDirs)
  cmake_path(SET FFTRIG_ADAPTER_DESTINATION NORMALIZE ${CMAKE_INSTALL_BINDIR}/../libexec/fftrig)
endif()
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${adapter_folder})
add_subdirectory(adapters)

add_library(fftrig-bench-in-python MODULE python_module.cpp)
target_link_libraries(fftrig-bench-in-python PRIVATE fftrig-bench-core -Wl,--exclude-libs,ALL)
set_target_properties(fftrig-bench-in-python PROPERTIES
  OUTPUT_NAME bench PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${adapter_folder}/python)
file(GLOB python_files CONFIGURE_DEPENDS adapters/python/*.py)
foreach(python_file IN LISTS python_files)
  cmake_path(GET python_file FILENAME name)
  file(GENERATE OUTPUT ${adapter_folder}/python/${name} INPUT ${python_file})
endforeach()
add_dependencies(fftrig-bench fftrig-adapters fftrig-bench-in-python)
unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY)

if(FFTRIG_INSTALL)
  cmake_path(ABSOLUTE_PATH FFTRIG_ADAPTER_DESTINATION BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
    OUTPUT_VARIABLE installed_adapters)
  file(RELATIVE_PATH libraries ${installed_adapters}/python ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(fftrig-bench-in-python PROPERTIES
    INSTALL_RPATH $ORIGIN/${libraries} INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS fftrig-bench-in-python
    DESTINATION ${FFTRIG_ADAPTER_DESTINATION}/python COMPONENT command)
  install(FILES ${python_files} DESTINATION ${FFTRIG_ADAPTER_DESTINATION}/python COMPONENT command)
  install(DIRECTORY adapters/include/ TYPE INCLUDE COMPONENT command)
  install(DIRECTORY adapters DESTINATION ${CMAKE_INSTALL_DATADIR}/fftrig COMPONENT command
    PATTERN python EXCLUDE)
endif()

if(FFTRIG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
