# A user's project. It takes framestamp from FRAMESTAMP_SOURCE if that is set, and else from an install.
cmake_minimum_required(VERSION 3.21)
project(outside C)

if(FRAMESTAMP_SOURCE)
    add_subdirectory("${FRAMESTAMP_SOURCE}" framestamp)
else()
    find_package(framestamp 0.1 REQUIRED)
endif()
find_package(${SDL} REQUIRED)

add_executable(game game.c)
target_link_libraries(game PRIVATE framestamp::framestamp ${SDL}::${SDL})
target_compile_definitions(game PRIVATE WITH_${SDL})
