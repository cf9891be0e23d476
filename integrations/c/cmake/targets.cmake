# What cargo's files are called, and the targets that stand for them, in the source tree and after an install.

if(MSVC)
    set(framestamp_static framestamp.lib)
    set(framestamp_import framestamp.dll.lib)
elseif(WIN32)
    set(framestamp_static libframestamp.a)
    set(framestamp_import libframestamp.dll.a)
else()
    set(framestamp_static libframestamp.a)
endif()

if(WIN32)
    set(framestamp_shared framestamp.dll)
    set(framestamp_system_libraries dbghelp ntdll userenv ws2_32)
elseif(APPLE)
    set(framestamp_shared libframestamp.dylib)
    set(framestamp_system_libraries objc "-framework AppKit" "-framework Foundation" "-framework QuartzCore")
else()
    set(framestamp_shared libframestamp.so)
    set(framestamp_system_libraries ${CMAKE_DL_LIBS} m pthread)
endif()
set(framestamp_files ${framestamp_static} ${framestamp_shared} ${framestamp_import})

# Further arguments go to add_library.
function(framestamp_add_targets include_dir library_dir dll_dir)
    add_library(framestamp::static STATIC IMPORTED ${ARGN})
    set_target_properties(framestamp::static PROPERTIES
        IMPORTED_LOCATION "${library_dir}/${framestamp_static}"
        INTERFACE_INCLUDE_DIRECTORIES "${include_dir}"
        INTERFACE_LINK_LIBRARIES "${framestamp_system_libraries}")

    add_library(framestamp::shared SHARED IMPORTED ${ARGN})
    set_target_properties(framestamp::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")
    if(WIN32)
        set_target_properties(framestamp::shared PROPERTIES
            IMPORTED_LOCATION "${dll_dir}/${framestamp_shared}"
            IMPORTED_IMPLIB "${library_dir}/${framestamp_import}")
    else()
        set_target_properties(framestamp::shared PROPERTIES IMPORTED_LOCATION "${library_dir}/${framestamp_shared}")
    endif()

    add_library(framestamp::framestamp INTERFACE IMPORTED ${ARGN})
    if(BUILD_SHARED_LIBS)
        target_link_libraries(framestamp::framestamp INTERFACE framestamp::shared)
    else()
        target_link_libraries(framestamp::framestamp INTERFACE framestamp::static)
    endif()
endfunction()
