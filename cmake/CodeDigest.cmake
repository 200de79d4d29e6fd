# A hash of C++ files, without their comments and with each run of white space as one blank.
function(fftrig_code_digest result)
  set(all "")
  foreach(source IN LISTS ARGN)
    file(READ ${source} text)
    # A string that begins with a comment's mark opens none.
    string(REPLACE "\"/" "\"slash" text "${text}")
    string(REGEX REPLACE "//[^\n]*|/\\*([^*]|\\*+[^*/])*\\*+/" " " text "${text}")
    string(APPEND all "${text} ")
  endforeach()
  string(REGEX REPLACE "[ \t\r\n]+" " " all " ${all}")
  string(SHA256 digest "${all}")
  set(${result} ${digest} PARENT_SCOPE)
endfunction()
