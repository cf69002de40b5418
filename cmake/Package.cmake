# Installs the component `library`: all that an application needs to embed Lockstep.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Lockstep)

install(TARGETS lockstep_library lockstep-worker EXPORT Lockstep COMPONENT library)
install(DIRECTORY include/lockstep TYPE INCLUDE COMPONENT library)
install(EXPORT Lockstep FILE LockstepTargets.cmake NAMESPACE Lockstep:: DESTINATION ${package_dir}
        COMPONENT library)
install(FILES cmake/LockstepConfig.cmake DESTINATION ${package_dir} COMPONENT library)
write_basic_package_version_file(LockstepConfigVersion.cmake COMPATIBILITY SameMajorVersion)
configure_file(cmake/lockstep.pc.in lockstep.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/LockstepConfigVersion.cmake DESTINATION ${package_dir}
        COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/lockstep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
        COMPONENT library)
