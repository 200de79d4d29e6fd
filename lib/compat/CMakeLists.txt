# What lets a program that was written for bbfft build unchanged: see docs/bbfft.md.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/include)

function(forward_header name target)
  set(addition ${ARGN})
  configure_file(forward.hpp.in ${generated}/bbfft/${name}.hpp @ONLY)
endfunction()

foreach(name IN ITEMS namespace version)
  configure_file(${name}.hpp ${generated}/bbfft/${name}.hpp COPYONLY)
endforeach()
foreach(name IN ITEMS
    aot_cache bad_configuration configuration device_info generator jit_cache jit_cache_all
    module_format parser plan shared_handle tensor_indexer user_module
    cl/device cl/make_plan cl/online_compiler)
  forward_header(${name} ${name})
endforeach()
forward_header(detail/generator_impl generator)
forward_header(cl/error cl/error "#define CL_CHECK(call) FFTRIG_CL_CHECK(call)")

add_library(fftrig-bbfft INTERFACE)
add_library(fftrig::bbfft ALIAS fftrig-bbfft)
set_target_properties(fftrig-bbfft PROPERTIES EXPORT_NAME bbfft)
target_include_directories(fftrig-bbfft INTERFACE $<BUILD_INTERFACE:${generated}>)
target_compile_definitions(fftrig-bbfft INTERFACE bbfft=fftrig)
target_link_libraries(fftrig-bbfft INTERFACE fftrig::fftrig)

if(FFTRIG_HAS_LEVEL_ZERO)
  foreach(name IN ITEMS ze/device ze/make_plan ze/online_compiler)
    forward_header(${name} ${name})
  endforeach()
  forward_header(ze/error ze/error "#define ZE_CHECK(call) FFTRIG_ZE_CHECK(call)")
  if(FFTRIG_LEVEL_ZERO_LIBRARY)
    target_link_libraries(fftrig-bbfft INTERFACE $<BUILD_INTERFACE:${FFTRIG_LEVEL_ZERO_LIBRARY}>)
  endif()
endif()

if(FFTRIG_HAS_SYCL)
  foreach(name IN ITEMS sycl/device sycl/make_plan sycl/online_compiler)
    forward_header(${name} ${name})
  endforeach()
endif()

if(FFTRIG_BUILD_TESTS)
  add_subdirectory(tests)
endif()
