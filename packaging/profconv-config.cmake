# find_package(profconv) gives the target profconv::profconv, made of what profconv.pc says.
include(CMakeFindDependencyMacro)
find_dependency(PkgConfig)

if(NOT TARGET profconv::profconv)
  get_filename_component(_profconv_lib "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
  set(_profconv_path "$ENV{PKG_CONFIG_PATH}")
  set(ENV{PKG_CONFIG_PATH} "${_profconv_lib}/pkgconfig:${_profconv_path}")
  pkg_check_modules(_profconv REQUIRED IMPORTED_TARGET profconv)
  set(ENV{PKG_CONFIG_PATH} "${_profconv_path}")
  add_library(profconv::profconv INTERFACE IMPORTED)
  target_link_libraries(profconv::profconv INTERFACE PkgConfig::_profconv)
  target_compile_features(profconv::profconv INTERFACE cxx_std_17)
endif()
