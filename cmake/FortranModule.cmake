# A compiled module suits one compiler alone, so each project that uses Fortran builds its own.
function(fftrig_add_fortran_module source)
  add_library(fftrig-fortran STATIC ${source})
  add_library(fftrig::fortran ALIAS fftrig-fortran)
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/fftrig-modules)
  file(MAKE_DIRECTORY ${modules})
  set_target_properties(fftrig-fortran PROPERTIES
    Fortran_MODULE_DIRECTORY ${modules} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(fftrig-fortran INTERFACE ${modules})
  target_link_libraries(fftrig-fortran PUBLIC fftrig::c)
endfunction()
