cmake_minimum_required(VERSION 3.20)
project(corridor LANGUAGES CXX)

# An installed copy if there is one, and otherwise the source.
find_package(crowdsense QUIET)
if(NOT crowdsense_FOUND)
    add_subdirectory(../.. crowdsense)
endif()

foreach(linkage static shared)
    add_executable(corridor_${linkage} corridor.cpp)
    target_compile_features(corridor_${linkage} PRIVATE cxx_std_11)
    target_link_libraries(corridor_${linkage} PRIVATE crowdsense::${linkage})
endforeach()
