add_library(fftrig
  cache/jit_cache.cpp
  cache/jit_cache_all.cpp
  core/configuration.cpp
  core/device_info.cpp
  core/layout.cpp
  core/overlap.cpp
  core/parser.cpp
  core/validate.cpp
)
add_library(fftrig::fftrig ALIAS fftrig)
target_compile_features(fftrig PUBLIC cxx_std_17)
target_include_directories(fftrig
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fftrig PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

if(FFTRIG_HAS_CUDA)
  # Headers only: the driver and NVRTC are loaded at run time.
  target_include_directories(fftrig SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(fftrig PUBLIC FFTRIG_HAS_CUDA=1)
endif()
