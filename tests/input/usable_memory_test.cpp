#include "lockstep/model/usable_memory.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace lockstep {
namespace {

class ControlGroups : public testing::Test {
 protected:
  ~ControlGroups() override { std::filesystem::remove_all(root_); }

  void put(const std::string& path, const std::string& text) {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text << '\n';
  }

  std::optional<double> limit_for(const std::string& membership) {
    put("membership", membership);
    return control_group_memory(root_ / "membership", root_);
  }

 private:
  std::filesystem::path root_ = testing::TempDir() + "control_groups_" + std::to_string(getpid());
};

TEST_F(ControlGroups, AJobsLimitHoldsForItsSteps) {
  put("queue/memory.max", "9000");
  put("queue/job/memory.max", "4000");
  put("queue/job/step/memory.max", "max");
  EXPECT_EQ(limit_for("0::/queue/job/step"), 4000);
  EXPECT_EQ(limit_for("0::/other"), std::nullopt);
}

TEST_F(ControlGroups, AContainerSeesItsOwnGroupAtTheRoot) {
  put("memory.max", "7000");
  EXPECT_EQ(limit_for("0::/"), 7000);
}

TEST_F(ControlGroups, VersionOneHasATreeForMemory) {
  put("memory/memory.limit_in_bytes", "9223372036854771712");
  put("memory/job/memory.limit_in_bytes", "5000");
  put("memory/other/memory.limit_in_bytes", "1");
  EXPECT_EQ(limit_for("5:cpu,cpuacct:/other\n4:memory:/job\n0::/"), 5000);
}

}  // namespace
}  // namespace lockstep
