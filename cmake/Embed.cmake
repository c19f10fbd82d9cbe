# Run as a script: writes OUTPUT, a C++ list of {path, text} for every TOML file below INPUT.
file(GLOB_RECURSE files RELATIVE ${INPUT} ${INPUT}/*.toml)
list(SORT files)
set(body "")
foreach(file IN LISTS files)
  file(READ ${INPUT}/${file} text)
  string(APPEND body "{\"${file}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${body}")
