# What `fftrig record` and `fftrig accelerate` load into other people's programs. It brings its own
# C++ runtime, since a preloaded one would displace any newer one that the program needs.
add_library(fftrig-preload MODULE fftw_calls.cpp foreign_layout.cpp interposing.cpp tally.cpp)
target_link_libraries(fftrig-preload PRIVATE fftrig-inner fftrig-files ${CMAKE_DL_LIBS})
target_link_options(fftrig-preload PRIVATE -static-libstdc++ -static-libgcc)
fftrig_export_only(fftrig-preload exports.map)
set_target_properties(fftrig-preload PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:fftrig-tool>/../libexec/fftrig)

if(FFTRIG_HAS_CUDA)
  find_path(FFTRIG_CUFFT_INCLUDE_DIR cufftXt.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
endif()
if(FFTRIG_HAS_CUDA AND FFTRIG_CUFFT_INCLUDE_DIR)
  target_sources(fftrig-preload PRIVATE cufft_calls.cpp shadow_plan.cpp)
  # Its macros and the other file's names must not meet in a unity build.
  set_property(SOURCE cufft_calls.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(fftrig-preload SYSTEM PRIVATE ${FFTRIG_CUFFT_INCLUDE_DIR})
  target_link_libraries(fftrig-preload PRIVATE fftrig-cuda)
endif()

if(FFTRIG_INSTALL)
  install(TARGETS fftrig-preload
    DESTINATION ${CMAKE_INSTALL_BINDIR}/../libexec/fftrig COMPONENT command)
endif()

if(FFTRIG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
