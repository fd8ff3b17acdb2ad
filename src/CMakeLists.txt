# One library for each folder. scripts/check_layers.py holds the includes to the same order.
function(limn_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(limn_${folder} STATIC ${sources})
  target_include_directories(limn_${folder} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(limn_${folder} PUBLIC ${ARGN})
endfunction()

limn_library(base fmt::fmt glm::glm PkgConfig::libxxhash Threads::Threads ${UTF8PROC_LIBRARY})
limn_library(image limn_base PkgConfig::freetype2 PkgConfig::libdeflate PkgConfig::libisal PkgConfig::libturbojpeg
             PkgConfig::libwebp PkgConfig::OpenEXR PkgConfig::spng PkgConfig::stb ${ZSTD_LIBRARY})
limn_library(gl limn_base glad)
limn_library(scene limn_image)
limn_library(geometry limn_scene meshoptimizer::meshoptimizer ${GLU_LIBRARY})
limn_library(load limn_geometry nlohmann_json::nlohmann_json tinygltf ${DRACO_LIBRARY}
             PkgConfig::expat ${CMAKE_DL_LIBS})
limn_library(render limn_gl limn_scene ${CMAKE_DL_LIBS})
limn_library(output limn_scene nlohmann_json::nlohmann_json)
limn_library(batch limn_load limn_output limn_render)
limn_library(cli limn_batch CLI11::CLI11)

add_executable(limn cli/main.cpp)
target_link_libraries(limn PRIVATE limn_cli)

if(LIMN_CAD AND OPENCASCADE_INCLUDE)
  add_library(limn_cad MODULE load/cad/module_main.cpp)
  set_target_properties(limn_cad PROPERTIES PREFIX "" OUTPUT_NAME limn-cad LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(limn_cad PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_include_directories(limn_cad SYSTEM PRIVATE ${OPENCASCADE_INCLUDE})
  target_link_libraries(limn_cad PRIVATE glm::glm ${OPENCASCADE_LIBRARIES})
  add_dependencies(limn limn_cad)
  install(TARGETS limn_cad DESTINATION ${CMAKE_INSTALL_LIBDIR}/limn)
endif()
file(RELATIVE_PATH modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/limn)
set_source_files_properties(load/cad/cad.cpp PROPERTIES COMPILE_DEFINITIONS LIMN_MODULES_FROM_PROGRAM="${modules}")

# What never changes is made at build time: the shaders' text and the BRDF's table.
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
file(GLOB_RECURSE render_headers CONFIGURE_DEPENDS render/*.h)
find_package(Python3 REQUIRED)
set(embedder ${PROJECT_SOURCE_DIR}/scripts/embed_shaders.py)
add_custom_command(
  OUTPUT ${generated}/shaders.inc ${generated}/record_checks.cpp ${generated}/uniform_names.inc
  COMMAND Python3::Interpreter ${embedder} ${generated}
  DEPENDS ${embedder} ${shaders} ${render_headers})
add_custom_target(embedded_shaders DEPENDS ${generated}/shaders.inc)
add_dependencies(limn_gl embedded_shaders)
add_executable(make_brdf_table render/resources/brdf_table_main.cpp)
target_link_libraries(make_brdf_table PRIVATE limn_base)
add_custom_command(OUTPUT ${generated}/brdf_table.inc COMMAND make_brdf_table ${generated}/brdf_table.inc DEPENDS make_brdf_table)
target_sources(limn_render PRIVATE ${generated}/record_checks.cpp ${generated}/brdf_table.inc)
target_include_directories(limn_gl PUBLIC ${generated})
target_include_directories(limn_render SYSTEM PUBLIC ${EMBREE_INCLUDE})

target_compile_definitions(limn_base PUBLIC LIMN_VERSION="${PROJECT_VERSION}")
target_compile_definitions(limn_image PRIVATE LIMN_DEFAULT_FONT="${LIMN_DEFAULT_FONT}")
target_compile_definitions(limn_load PRIVATE LIMN_ASSIMP_LIBRARY="libassimp.so.${assimp_major}" LIMN_ZIP_LIBRARY="libzip.so.${zip_major}")
