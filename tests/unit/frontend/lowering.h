#pragma once

#include "frontend/compiler.h"

#include <gtest/gtest.h>

#include <fstream>
#include <unistd.h>

namespace lockstep::frontend {

/// Compiles text from a file that is named after the running test.
inline std::unique_ptr<Program> compileText(const std::string &text, const std::string &extension,
                                            const CompileOptions &options = {}) {
  const std::filesystem::path file = testing::TempDir() +
                                     testing::UnitTest::GetInstance()->current_test_info()->name() +
                                     std::to_string(getpid()) + extension;
  std::ofstream(file, std::ios::binary) << text;
  const auto remove = [](const std::filesystem::path *path) { std::filesystem::remove(*path); };
  const std::unique_ptr<const std::filesystem::path, decltype(remove)> cleanUp(&file);
  return compile(file, options);
}

} // namespace lockstep::frontend
