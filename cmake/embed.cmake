# Writes the files in FOLDER to OUTPUT as a list of {name, text} for C++.
file(GLOB files ${FOLDER}/*)
set(entries "")
foreach(file IN LISTS files)
  file(READ ${file} text)
  get_filename_component(name ${file} NAME)
  string(APPEND entries "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${entries}")
