# Imports the libraries in crowdsense_library_dir, with the header in crowdsense_include_dir.
set(crowdsense_static "${crowdsense_library_dir}/libcrowdsense.a")
set(crowdsense_shared "${crowdsense_library_dir}/libcrowdsense${CMAKE_SHARED_LIBRARY_SUFFIX}")

add_library(crowdsense::static STATIC IMPORTED GLOBAL)
set_target_properties(crowdsense::static PROPERTIES
    IMPORTED_LOCATION "${crowdsense_static}"
    INTERFACE_INCLUDE_DIRECTORIES "${crowdsense_include_dir}"
    INTERFACE_LINK_LIBRARIES "pthread;m;${CMAKE_DL_LIBS}")

add_library(crowdsense::shared SHARED IMPORTED GLOBAL)
set_target_properties(crowdsense::shared PROPERTIES
    IMPORTED_LOCATION "${crowdsense_shared}"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${crowdsense_include_dir}")
