# The plug-ins for fftrig's built-in peers. They need nothing of fftrig but adapter.h, so this
# folder also builds alone, for a peer that arrives after fftrig was built.
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(fftrig-adapters LANGUAGES C CXX)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(CMAKE_CXX_STANDARD 20)
  find_package(OpenCL QUIET)
  find_package(CUDAToolkit QUIET)
  set(FFTRIG_HAS_OPENCL ${OpenCL_FOUND})
  set(FFTRIG_HAS_CUDA ${CUDAToolkit_FOUND})
  set(FFTRIG_INSTALL ON)
  set(FFTRIG_ADAPTER_DESTINATION libexec/fftrig)
endif()

option(FFTRIG_WITH_CUFFT "Benchmark cuFFT if it is found" ON)
option(FFTRIG_WITH_VKFFT "Benchmark VkFFT if it is found" ON)
option(FFTRIG_WITH_CLFFT "Benchmark clFFT if it is found" ON)

add_custom_target(fftrig-adapters)
set(peers "")

macro(add_adapter name)
  list(APPEND peers ${name})
  set(target fftrig-adapter-${name})
  add_library(${target} MODULE ${ARGN})
  add_dependencies(fftrig-adapters ${target})
  target_include_directories(${target} PRIVATE include)
  target_compile_definitions(${target} PRIVATE CL_TARGET_OPENCL_VERSION=300)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  # The link path finds a peer that the dynamic loader does not know of.
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} PREFIX ""
    CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
  if(FFTRIG_INSTALL)
    install(TARGETS ${target} DESTINATION ${FFTRIG_ADAPTER_DESTINATION} COMPONENT command)
  endif()
endmacro()

macro(add_vkfft back_end number)
  add_adapter(vkfft-${back_end} vkfft.cpp vkfft_layout.cpp ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE ${FFTRIG_VKFFT_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE VKFFT_BACKEND=${number} VKFFT_MAX_FFT_DIMENSIONS=8)
  # Optimised in every build, to be fair to its plan time, most of which is the driver's compiler.
  # Its code is inlined into ours, where the optimiser's warnings no longer count as a header's.
  target_compile_options(${target} PRIVATE -O1 -w)
endmacro()

if(TARGET FFTW::double)
  add_adapter(fftw fftw.cpp)
  # Its functions are looked up by name, so the linker would think the libraries unused.
  target_link_libraries(${target} PRIVATE -Wl,--no-as-needed FFTW::single FFTW::double)
endif()

if(FFTRIG_WITH_CUFFT AND FFTRIG_HAS_CUDA AND TARGET CUDA::cufft)
  add_adapter(cufft cufft.cpp cufft_layout.cpp cuda_driver.cpp cuda_steps.cpp)
  target_include_directories(${target} SYSTEM PRIVATE
    ${CUDAToolkit_INCLUDE_DIRS} $<TARGET_PROPERTY:CUDA::cufft,INTERFACE_INCLUDE_DIRECTORIES>)
  cmake_path(GET CUDA_cufft_LIBRARY PARENT_PATH folder)
  set_target_properties(${target} PROPERTIES BUILD_RPATH ${folder} INSTALL_RPATH ${folder})
endif()

if(FFTRIG_WITH_VKFFT)
  find_path(FFTRIG_VKFFT_INCLUDE_DIR vkFFT.h DOC "The folder that holds vkFFT.h")
  if(FFTRIG_VKFFT_INCLUDE_DIR AND FFTRIG_HAS_OPENCL)
    add_vkfft(opencl 3)
    target_link_libraries(${target} PRIVATE OpenCL::OpenCL)
  endif()
  if(FFTRIG_VKFFT_INCLUDE_DIR AND FFTRIG_HAS_CUDA)
    add_vkfft(cuda 1 cuda_driver.cpp cuda_steps.cpp)
    # Its half-precision kernels include cuda_fp16.h from there.
    target_compile_definitions(${target} PRIVATE CUDA_TOOLKIT_ROOT_DIR="${CUDAToolkit_BIN_DIR}/..")
    # Not CUDA::nvrtc, which in older CMake brings the driver with it.
    target_link_libraries(${target} PRIVATE CUDA::cudart_static ${CUDA_nvrtc_LIBRARY})
  endif()
endif()

if(FFTRIG_WITH_CLFFT AND FFTRIG_HAS_OPENCL)
  find_path(FFTRIG_CLFFT_INCLUDE_DIR clFFT.h)
  find_library(FFTRIG_CLFFT_LIBRARY clFFT)
  if(FFTRIG_CLFFT_INCLUDE_DIR AND FFTRIG_CLFFT_LIBRARY)
    add_adapter(clfft clfft.cpp)
    target_include_directories(${target} SYSTEM PRIVATE ${FFTRIG_CLFFT_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${FFTRIG_CLFFT_LIBRARY} OpenCL::OpenCL)
  endif()
endif()

list(JOIN peers ", " peers)
message(STATUS "fftrig: peers: ${peers}")
