# add_aot_kernels_to_target(TARGET t PREFIX p DEVICE d... LIST descriptor... [SUITE file...])
#
# Compiles the transforms at build time and links the bundle into the target, between the symbols
# _binary_<p>_bin_start and _binary_<p>_bin_end. A device is a CUDA architecture, such as sm_90, the
# Intel GPU pvc, or an id from `fftrig devices`.
include_guard(GLOBAL)

function(add_aot_kernels_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;PREFIX" "DEVICE;LIST;SUITE")
  if(arg_UNPARSED_ARGUMENTS OR NOT TARGET "${arg_TARGET}" OR NOT arg_DEVICE
     OR NOT (arg_LIST OR arg_SUITE) OR NOT arg_PREFIX MATCHES "^[A-Za-z0-9_]+$")
    message(FATAL_ERROR "usage: add_aot_kernels_to_target(TARGET <target> PREFIX <identifier> "
                        "DEVICE <device>... LIST <descriptor>... [SUITE <file>...])")
  endif()
  if(TARGET fftrig::tool)
    set(tool fftrig::tool)
  else()
    find_program(FFTRIG_TOOL fftrig-tool REQUIRED DOC "Compiles AOT kernels; of the library's version")
    set(tool ${FFTRIG_TOOL})
  endif()

  list(JOIN arg_DEVICE "," devices)
  set(suites "")
  foreach(suite IN LISTS arg_SUITE)
    cmake_path(ABSOLUTE_PATH suite)
    list(APPEND suites ${suite})
  endforeach()
  list(TRANSFORM suites PREPEND "--suite=" OUTPUT_VARIABLE suite_flags)

  # Descriptors go through a file, as a shell would expand their asterisks.
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${arg_TARGET}_aot/${arg_PREFIX})
  if(arg_LIST)
    list(JOIN arg_LIST "\n" lines)
    file(CONFIGURE OUTPUT ${stem}.txt CONTENT "@lines@\n" @ONLY)
    list(APPEND suites ${stem}.txt)
    list(APPEND suite_flags --suite=${stem}.txt)
  endif()

  set(symbol _binary_${arg_PREFIX}_bin)
  file(CONFIGURE OUTPUT ${stem}.cpp @ONLY CONTENT [[
asm(R"asm(
.pushsection .rodata
.global @symbol@_start, @symbol@_end
.balign 16
@symbol@_start:
.incbin "@stem@.bin"
@symbol@_end:
.popsection
)asm");
]])
  add_custom_command(OUTPUT ${stem}.bin
    COMMAND ${tool} aot --device ${devices} ${suite_flags} --out ${stem}.bin
    DEPENDS ${tool} ${suites}
    COMMENT "Compiling the FFT kernels of ${arg_TARGET} for ${devices}"
    VERBATIM)
  # A unity build would drop the dependency, and keep stale kernels.
  set_source_files_properties(${stem}.cpp TARGET_DIRECTORY ${arg_TARGET}
    PROPERTIES OBJECT_DEPENDS ${stem}.bin SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${arg_TARGET} PRIVATE ${stem}.cpp ${stem}.bin)
endfunction()
