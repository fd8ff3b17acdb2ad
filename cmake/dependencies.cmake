find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(meshoptimizer REQUIRED)
foreach(package IN ITEMS expat freetype2 libdeflate libisal libturbojpeg libwebp libxxhash OpenEXR spng stb)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()

# Only GLU's tessellator is used. The static library brings it without desktop GL.
find_library(GLU_LIBRARY libGLU.a REQUIRED)
# Shared libraries take time to load, in every run.
find_library(DRACO_LIBRARY libdraco.a REQUIRED)
find_library(UTF8PROC_LIBRARY libutf8proc.a REQUIRED)
find_library(ZSTD_LIBRARY libzstd.a REQUIRED)
find_file(LIMN_DEFAULT_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu TTF REQUIRED)

# Draco exports another version of tinygltf, whose functions would be taken for ours. So tinygltf is compiled here under
# another namespace, and without the file and image access that limn does itself.
find_path(TINYGLTF_INCLUDE tiny_gltf.h REQUIRED)
file(GENERATE OUTPUT tinygltf.cpp CONTENT "#include <fstream>\n#define TINYGLTF_IMPLEMENTATION\n#include <tiny_gltf.h>\n")
add_library(tinygltf STATIC ${PROJECT_BINARY_DIR}/tinygltf.cpp)
target_include_directories(tinygltf SYSTEM PUBLIC ${TINYGLTF_INCLUDE})
target_compile_definitions(tinygltf PUBLIC tinygltf=limn_tinygltf TINYGLTF_NO_FS TINYGLTF_NO_STB_IMAGE
                                           TINYGLTF_NO_STB_IMAGE_WRITE TINYGLTF_NO_EXTERNAL_IMAGE)
target_link_libraries(tinygltf PRIVATE nlohmann_json::nlohmann_json)

# Assimp is opened at run time, by the name of the version whose headers are used.
pkg_check_modules(assimp REQUIRED assimp)
string(REGEX MATCH "^[0-9]+" assimp_major ${assimp_VERSION})

# So is libzip.
find_library(ZIP_LIBRARY zip REQUIRED)
file(REAL_PATH ${ZIP_LIBRARY} zip_file)
string(REGEX REPLACE ".*\\.so\\.([0-9]+).*" "\\1" zip_major ${zip_file})

# So is Embree, which only high quality needs.
find_path(EMBREE_INCLUDE embree3/rtcore.h REQUIRED)

# OpenCASCADE's own CMake package asks for all its modules, the viewers too. Version 7.8 renamed the readers' libraries.
find_path(OPENCASCADE_INCLUDE STEPCAFControl_Reader.hxx PATH_SUFFIXES opencascade)
foreach(names IN ITEMS "TKDESTEP;TKXDESTEP" "TKDESTEP;TKSTEP" "TKDEIGES;TKXDEIGES" "TKDEIGES;TKIGES" TKXSBase TKXCAF TKLCAF
                       TKMesh TKGeomBase TKTopAlgo TKBRep TKMath TKernel)
  list(GET names -1 name)
  find_library(OPENCASCADE_${name} NAMES ${names})
  list(APPEND OPENCASCADE_LIBRARIES ${OPENCASCADE_${name}})
endforeach()

find_program(GLAD glad PATHS /usr/bin NO_DEFAULT_PATH)
find_program(GLAD glad REQUIRED)
set(glad_dir ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_dir}/src/egl.c ${glad_dir}/src/gles2.c
  COMMAND ${GLAD} --reproducible --quiet --out-path ${glad_dir} --api egl=1.5,gles2=3.2 --extensions
          EGL_EXT_device_base,EGL_EXT_device_persistent_id,EGL_EXT_platform_base,EGL_EXT_platform_device,EGL_KHR_no_config_context,EGL_MESA_platform_surfaceless,GL_EXT_clip_control
          c --loader
  COMMENT "Generating the GL loader")
add_library(glad STATIC ${glad_dir}/src/egl.c ${glad_dir}/src/gles2.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_dir}/include)
target_compile_options(glad PRIVATE -w)
target_link_libraries(glad PUBLIC ${CMAKE_DL_LIBS})
