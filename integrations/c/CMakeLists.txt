cmake_minimum_required(VERSION 3.21)
project(framestamp VERSION 0.1.0 DESCRIPTION "A game loop that draws each frame for when it will be seen" LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(FRAMESTAMP_EXAMPLE "Build sdl-scroller, if SDL 3 is found" ${PROJECT_IS_TOP_LEVEL})
option(FRAMESTAMP_INSTALL "Install the libraries, headers and package files" ${PROJECT_IS_TOP_LEVEL})
option(FRAMESTAMP_TESTS "Build the tests, with sanitisers" OFF)
set(FRAMESTAMP_CARGO_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(FRAMESTAMP_RUST_TARGET "" CACHE STRING "Rust's target triple, when cross-compiling")
find_program(FRAMESTAMP_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED NO_CMAKE_FIND_ROOT_PATH)

include(cmake/targets.cmake)
cmake_path(APPEND FRAMESTAMP_CARGO_DIR ${FRAMESTAMP_RUST_TARGET} release OUTPUT_VARIABLE built)
list(TRANSFORM framestamp_files PREPEND "${built}/" OUTPUT_VARIABLE built_files)
if(FRAMESTAMP_RUST_TARGET)
    set(target_flag --target ${FRAMESTAMP_RUST_TARGET})
endif()

# It always runs, since only cargo knows whether anything has changed.
add_custom_target(framestamp-cargo ALL
    COMMAND "${FRAMESTAMP_CARGO}" build --locked --release --target-dir "${FRAMESTAMP_CARGO_DIR}" ${target_flag}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    BYPRODUCTS ${built_files}
    USES_TERMINAL VERBATIM)
framestamp_add_targets("${PROJECT_SOURCE_DIR}/include" "${built}" "${built}" GLOBAL)
add_dependencies(framestamp::static framestamp-cargo)
add_dependencies(framestamp::shared framestamp-cargo)

if(FRAMESTAMP_INSTALL)
    include(cmake/install.cmake)
endif()

if(FRAMESTAMP_EXAMPLE)
    find_package(SDL3 CONFIG QUIET)
    if(SDL3_FOUND)
        add_executable(sdl-scroller examples/scroller.c examples/options.c examples/picture.c)
        target_compile_features(sdl-scroller PRIVATE c_std_99)
        target_link_libraries(sdl-scroller PRIVATE framestamp::static SDL3::SDL3)
    else()
        message(STATUS "SDL 3 was not found, so sdl-scroller is left out. CMAKE_PREFIX_PATH can point to it")
    endif()
endif()

if(FRAMESTAMP_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
