#include "lockstep/io/ledger/ledger.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "lockstep/io/paths.hpp"
#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

namespace fs = std::filesystem;
using Mode = OutputFile::Mode;
using Files = std::map<std::string, std::string>;

Files files_in(const fs::path& folder) {
  Files files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[fs::relative(entry, folder)] = read_bytes(entry.path(), 0, entry.file_size());
  }
  return files;
}

/// Does to its files all that a script can, in an order that the step's number fixes.
class Writer {
 public:
  Writer(const fs::path& root, unsigned seed, const std::string& snapshot = "")
      : places(root / "run", [](const std::string&) {}), seed_(seed) {
    places.ledger = std::make_shared<Ledger>(root / "undo", root / "run");
    if (!snapshot.empty()) places.ledger->restore(snapshot);
    for (std::size_t index = 0; index < held_.size(); ++index) reopen(index);
    places.ledger->go_on();
  }

  void step(int number) {
    std::mt19937 random(1000 * seed_ + number);
    const auto any_name = [&] { return std::array{"a", "b", "c", "old"}[random() % 4]; };
    const std::string text = std::to_string(number) + std::string(random() % 5, '.');
    const std::string name = any_name();
    switch (random() % 10) {
      case 0:
        return places.open(name).write(text);
      case 1:
      case 2:
        return places.open(name, Mode::append).write(text);
      case 3:
        return replace_file(places.for_replacing(name), text);
      case 4:
        std::ignore = places.remove(name);
        return;
      case 5:
        std::ignore = places.rename(name, any_name());
        return;
      case 6:
        return reopen(random() % held_.size());
      case 7:
        return held_[0]->write(text);
      case 8:
        return held_[0]->rewrite(1, text.substr(0, 1));
      default:
        held_[1]->drop_tail();
        held_[1]->write(text);
    }
  }

  FilePlaces places;

 private:
  void reopen(std::size_t index) {
    held_[index].reset();
    OutputFile& file = held_[index].emplace(places.open(index == 0 ? "patched" : "overwritten"));
    file.write("header");
    if (index == 0) file.will_rewrite(1, 1);
    if (index == 1) file.begin_tail();
  }

  unsigned seed_;
  std::array<std::optional<OutputFile>, 2> held_;
};

class OutputLedger : public testing::Test {
 protected:
  ~OutputLedger() override { fs::remove_all(root_); }

  fs::path fresh_folder(const std::string& name) const {
    fs::remove_all(root_ / name);
    fs::create_directories(root_ / name / "run");
    OutputFile(root_ / name / "run/old").write("from before the run");
    return root_ / name;
  }

  static std::string refusal(const fs::path& folder, const std::string& snapshot) {
    try {
      Writer(folder, 0, snapshot);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }

  // In memory, since a disk takes seconds over all the syncing.
  const fs::path root_ = (access("/dev/shm", W_OK) == 0 ? fs::path("/dev/shm") : fs::temp_directory_path()) /
                         ("lockstep-ledger-" + std::to_string(getpid()));
};

TEST_F(OutputLedger, ResumingInAMovedFolderGivesTheFilesOfAnUnbrokenRun) {
  constexpr int kSteps = 48;
  constexpr int kEvery = 12;
  const unsigned seeds = std::getenv("LOCKSTEP_LONG_TESTS") != nullptr ? 1000 : 12;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const fs::path whole = fresh_folder("whole");
    Files expected_at_checkpoint;
    const int killed = kEvery + 1 + static_cast<int>(seed * 7 % (kSteps - kEvery));
    const int resumed = (killed - 1) / kEvery - static_cast<int>(seed % 2);
    {
      Writer writer(whole, seed);
      for (int step = 0; step < kSteps; ++step) {
        if (step == resumed * kEvery) {
          writer.places.ledger->snapshot();
          expected_at_checkpoint = files_in(whole / "run");
        }
        writer.step(step);
      }
    }
    std::vector<std::string> snapshots;
    {
      Writer writer(fresh_folder("broken"), seed);
      for (int step = 0; step < killed; ++step) {
        if (step % kEvery == 0) {
          const Ledger::Snapshot snapshot = writer.places.ledger->snapshot();
          snapshot.forget_older();
          snapshots.push_back(snapshot.bytes);
        }
        writer.step(step);
      }
    }
    const fs::path moved = root_ / "moved";
    fs::remove_all(moved);
    fs::rename(root_ / "broken", moved);
    for (const int end : {killed, kSteps}) {
      Writer writer(moved, seed, snapshots[resumed]);
      ASSERT_EQ(files_in(moved / "run"), expected_at_checkpoint) << "seed " << seed;
      for (int step = resumed * kEvery; step < end; ++step) writer.step(step);
    }
    ASSERT_EQ(files_in(moved / "run"), files_in(whole / "run")) << "seed " << seed;
  }
}

TEST_F(OutputLedger, NamesAFileThatIsShortChangedOrMissing) {
  const fs::path folder = fresh_folder("damaged");
  const std::string snapshot = Writer(folder, 0).places.ledger->snapshot().bytes;
  OutputFile(folder / "run/patched").write("another run's");
  EXPECT_THAT(refusal(folder, snapshot), testing::HasSubstr("`patched` is not the file that this run wrote"));
  fs::resize_file(folder / "run/patched", 2);
  EXPECT_THAT(refusal(folder, snapshot), testing::HasSubstr("had 6 bytes at the checkpoint, and now has only 2"));
  fs::remove(folder / "run/patched");
  EXPECT_THAT(refusal(folder, snapshot), testing::HasSubstr("now is missing"));
}

TEST_F(OutputLedger, DoesNotGrowWithOneFileAFrame) {
  const fs::path folder = fresh_folder("frames");
  Writer writer(folder, 0);
  const std::string first = writer.places.ledger->snapshot().bytes;
  for (int frame = 0; frame < 100; ++frame) {
    writer.places.open("frame." + std::to_string(frame)).write("atoms");
    if (frame % 10 != 9) continue;
    const Ledger::Snapshot snapshot = writer.places.ledger->snapshot();
    snapshot.forget_older();
    EXPECT_EQ(snapshot.bytes.size(), first.size());
    EXPECT_LE(files_in(folder / "undo").size(), 2);
  }
  EXPECT_THAT(refusal(folder, first), testing::HasSubstr("cannot be put back"));
}

TEST_F(OutputLedger, DiscardingTouchesNothing) {
  const fs::path folder = fresh_folder("kept");
  FilePlaces places(folder / "run", [](const std::string&) {});
  places.discards = true;
  places.open("old").write("new");
  places.open("below/new", Mode::append).write("new");
  replace_file(places.for_replacing("old"), "new");
  EXPECT_FALSE(places.rename("old", "new"));
  EXPECT_FALSE(places.remove("old"));
  EXPECT_EQ(files_in(folder), (Files{{"run/old", "from before the run"}}));
}

}  // namespace
}  // namespace lockstep::io
