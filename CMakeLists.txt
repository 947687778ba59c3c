cmake_minimum_required(VERSION 3.20)
project(gridrush LANGUAGES CXX)

file(STRINGS python/gridrush/__init__.py version REGEX "^__version__")
string(REGEX MATCH "\".*\"" version "${version}")

option(GRIDRUSH_WERROR "Treat compiler warnings as errors" OFF)
option(GRIDRUSH_UNITY "Compile the generic bindings as one file" ON)
option(GRIDRUSH_NATIVE_TESTS "Build the C++ tests" OFF)
set(GRIDRUSH_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${GRIDRUSH_WERROR})

if(WIN32)
  # Otherwise std::mutex crashes when an older msvcp140.dll, such as pyarrow's, was loaded first.
  add_compile_definitions(_DISABLE_CONSTEXPR_MUTEX_CONSTRUCTOR _CRT_SECURE_NO_WARNINGS)
endif()
if(MSVC)
  add_compile_options(/W3 /bigobj /utf-8 "$<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>")
else()
  # Fused multiply-adds would round differently from one instruction set to the next.
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
endif()
if(GRIDRUSH_SANITIZE)
  add_compile_options(-fsanitize=${GRIDRUSH_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${GRIDRUSH_SANITIZE})
endif()

find_package(Threads REQUIRED)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/engine/*.cpp cpp/games/*.cpp)
add_library(gridrush_core STATIC ${core_sources})
target_include_directories(gridrush_core PUBLIC cpp)
target_link_libraries(gridrush_core PUBLIC Threads::Threads)
set_property(SOURCE cpp/engine/functional.cpp PROPERTY COMPILE_DEFINITIONS GRIDRUSH_VERSION=${version})

set(PYBIND11_FINDPYTHON ON)
find_package(pybind11 CONFIG REQUIRED)
file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${binding_sources})
# Compiling pybind11 takes most of the build, so the files that know no game do it once.
file(GLOB generic_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
list(FILTER generic_sources EXCLUDE REGEX "xla.cpp$")
set_source_files_properties(${generic_sources} PROPERTIES UNITY_GROUP generic)
set_target_properties(_core PROPERTIES UNITY_BUILD ${GRIDRUSH_UNITY} UNITY_BUILD_MODE GROUP)
target_link_libraries(_core PRIVATE gridrush_core)

# jaxlib is a build requirement wherever it has a wheel. Without it, JAX calls back into Python.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
          "import importlib.util as u; print(*u.find_spec('jaxlib').submodule_search_locations)"
  OUTPUT_VARIABLE jaxlib OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(EXISTS "${jaxlib}/include/xla/ffi/api/ffi.h")
  set_property(SOURCE cpp/bindings/xla.cpp PROPERTY COMPILE_DEFINITIONS GRIDRUSH_XLA)
  set_property(SOURCE cpp/bindings/xla.cpp PROPERTY COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fpermissive>")
  target_include_directories(_core SYSTEM PRIVATE "${jaxlib}/include")
endif()
install(TARGETS _core DESTINATION gridrush)

if(GRIDRUSH_NATIVE_TESTS)
  add_executable(engine_test tests/native/engine_test.cpp)
  target_link_libraries(engine_test PRIVATE gridrush_core)
endif()
