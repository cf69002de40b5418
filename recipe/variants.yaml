c_stdlib: [sysroot]
c_stdlib_version: ["2.17"]
c_compiler_version: ["15"]
cxx_compiler_version: ["15"]
