# Finds FFTW 3 with threads. Defines FFTW::single, FFTW::double and FFTW::long_double.
# Distributions that build FFTW with autotools ship no usable CMake package.

find_path(FFTW_INCLUDE_DIR fftw3.h)
set(fftw_precisions single double long_double)
set(fftw_libraries fftw3f fftw3 fftw3l)
set(fftw_required FFTW_INCLUDE_DIR)
foreach(name IN LISTS fftw_libraries)
  find_library(FFTW_${name}_LIBRARY ${name})
  find_library(FFTW_${name}_threads_LIBRARY ${name}_threads)
  list(APPEND fftw_required FFTW_${name}_LIBRARY FFTW_${name}_threads_LIBRARY)
endforeach()
mark_as_advanced(${fftw_required})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FFTW REQUIRED_VARS ${fftw_required})

if(FFTW_FOUND AND NOT TARGET FFTW::double)
  foreach(precision name IN ZIP_LISTS fftw_precisions fftw_libraries)
    add_library(FFTW::${precision} INTERFACE IMPORTED)
    target_include_directories(FFTW::${precision} INTERFACE ${FFTW_INCLUDE_DIR})
    target_link_libraries(FFTW::${precision} INTERFACE
      ${FFTW_${name}_threads_LIBRARY} ${FFTW_${name}_LIBRARY} Threads::Threads)
  endforeach()
endif()
