// The small parts of base that touch no file: bytes, hashing, text and threads.

#include <algorithm>
#include <atomic>
#include <memory>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/concurrency/ordered_pipeline.h"
#include "base/containers/hash_index.h"
#include "base/containers/radix_sort.h"
#include "base/io/byte_reader.h"
#include "base/path.h"
#include "base/text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace profconv {
namespace {

using namespace std::string_literals;  // For literals with zero bytes.

TEST(ByteReaderTest, ReadsBothByteOrders) {
  constexpr absl::string_view kBytes = "\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17";
  ByteReader little(kBytes);
  EXPECT_EQ(little.U8(), 0x01);
  EXPECT_EQ(little.U16(), 0x0302);
  EXPECT_EQ(little.U32(), 0x07060504U);
  EXPECT_EQ(little.U64(), 0x0f0e0d0c0b0a0908U);
  EXPECT_TRUE(little.ok() && little.empty());
  ByteReader big(kBytes, ByteOrder::kBig);
  EXPECT_EQ(big.U16(), 0x0102);
  EXPECT_EQ(big.U32(), 0x03040506U);
  EXPECT_EQ(big.U64(), 0x0708090a0b0c0d0eU);
  EXPECT_EQ(ByteReader("\x3f\xf8\0\0\0\0\0\0"s, ByteOrder::kBig).Double(), 1.5);
}

TEST(ByteReaderTest, ReadsLeb128) {
  const struct {
    std::string bytes;
    uint64_t as_unsigned;
    int64_t as_signed;
  } kCases[] = {
      {"\x02", 2, 2},
      {"\x7f", 127, -1},
      {"\xff\x00"s, 127, 127},
      {"\x80\x7f", 16256, -128},
      {std::string(9, '\x80') + "\x7f", uint64_t{1} << 63, INT64_MIN},
      {std::string(20, '\xff') + "\x01", UINT64_MAX, -1},
      {"\xff", 0, 0},  // Cut short.
  };
  for (const auto& c : kCases) {
    EXPECT_EQ(ByteReader(c.bytes).Uleb128(), c.as_unsigned);
    EXPECT_EQ(ByteReader(c.bytes).Sleb128(), c.as_signed);
  }
}

TEST(ByteReaderTest, ReadsStrings) {
  const std::string bytes = "ab\0cd\0xef"s;
  ByteReader reader(bytes);
  EXPECT_EQ(reader.CString(), "ab");
  EXPECT_EQ(reader.PaddedString(4), "cd");
  EXPECT_EQ(reader.PaddedString(2), "ef");
  reader.Seek(1);
  EXPECT_EQ(reader.Array(1, 1), "b");
  EXPECT_TRUE(reader.ok());
}

TEST(ByteReaderTest, AReadPastTheEndFailsForGood) {
  void (*const kReads[])(ByteReader&) = {
      [](ByteReader& r) { r.U32(); },
      [](ByteReader& r) { r.CString(); },
      [](ByteReader& r) { r.Skip(UINT64_MAX); },
      [](ByteReader& r) { r.Seek(4); },
      [](ByteReader& r) { r.Array(uint64_t{1} << 63, 2); },
  };
  for (const auto read : kReads) {
    ByteReader reader("abc");
    read(reader);
    reader.Seek(0);
    EXPECT_EQ(reader.U8(), 0);
    EXPECT_FALSE(reader.ok());
  }
}

TEST(HashIndexTest, FindsEachItemEvenIfHashesCollide) {
  for (const uint64_t mask : {uint64_t{3}, UINT64_MAX}) {
    std::mt19937 dice(1);
    HashIndex index;
    std::vector<uint64_t> items;
    for (int i = 0; i < 3000; ++i) {
      const uint64_t item = dice() % 700;
      const size_t want = std::find(items.begin(), items.end(), item) - items.begin();
      const auto equals = [&](uint32_t at) { return items[at] == item; };
      ASSERT_EQ(index.FindOrAdd(HashWord(0, item) & mask, items.size(), equals), want);
      if (want == items.size()) items.push_back(item);
    }
    index.Clear();
    EXPECT_EQ(index.FindOrAdd(HashWord(0, items[0]) & mask, 7, [](uint32_t) { return true; }), 7U);
  }
}

TEST(HashTest, EveryByteAndTheSizeCount) {
  std::set<uint64_t> hashes;
  for (size_t size = 0; size < 50; ++size) {
    for (size_t changed = 0; changed <= size; ++changed) {
      std::string bytes(size + 1, '\0');
      bytes[changed] = 1;
      EXPECT_TRUE(hashes.insert(HashBytes(0, bytes.data(), size)).second) << size << " " << changed;
    }
  }
}

TEST(RadixSortTest, IsAStableSort) {
  std::mt19937_64 dice(1);
  for (const size_t size : {0, 100, 5000}) {
    for (const uint64_t mask : {uint64_t{0}, uint64_t{0xf00000f00}, UINT64_MAX}) {
      std::vector<std::pair<uint64_t, size_t>> items;
      while (items.size() < size) items.emplace_back(dice() | ~mask, items.size());
      auto want = items;
      std::sort(want.begin(), want.end());
      RadixSort(items, [](const auto& item) { return item.first; });
      EXPECT_TRUE(items == want) << size << " " << mask;
    }
  }
}

TEST(TextTest, MendsUtf8) {
  const std::pair<std::string, std::string> kCases[] = {
      {"plain", "plain"},
      {"\u00e9\u20ac\U0010ffff", "\u00e9\u20ac\U0010ffff"},
      {"caf\xe9!", "caf\ufffd!"},
      {"\xe2\x82", "\ufffd"},          // Cut short.
      {"\xe0\x80\xaf", "\ufffd"},      // Longer than needed.
      {"\xed\xa0\x80", "\ufffd"},      // A surrogate.
      {"\xf4\x90\x80\x80", "\ufffd"},  // Past the last character.
  };
  for (const auto& [text, want] : kCases) {
    EXPECT_EQ(ToValidUtf8(text), want);
    EXPECT_EQ(IsValidUtf8(text), text == want) << want;
  }
}

TEST(TextTest, PrintableHidesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("a\n\033[2J\x7f\xc2\x9b\u00a9\u20ac\xff"),
            "a\\x0a\\x1b[2J\\x7f\\x9b\u00a9\u20ac\ufffd");
}

TEST(TextTest, PrintableHidesChangesOfDirection) {
  EXPECT_EQ(Printable("a\u202eb\u202c"), "a\\u202eb\\u202c");
}

TEST(TextTest, PercentNeverRoundsToNothingOrEverything) {
  EXPECT_EQ(Percent(0, 0), "0.0%");
  EXPECT_EQ(Percent(1, 1e6), "<0.1%");
  EXPECT_EQ(Percent(1, 8), "12.5%");
  EXPECT_EQ(Percent(999'999, 1e6), ">99.9%");
  EXPECT_EQ(Percent(5, 5), "100.0%");
}

TEST(TextTest, CountsInThePlural) {
  EXPECT_EQ(Count(0, "sample"), "0 samples");
  EXPECT_EQ(Count(1, "sample"), "1 sample");
}

TEST(ExecutorTest, CallsEachIndexOnce) {
  for (const int threads : {0, 1, 7}) {
    for (const size_t count : {0, 1, 1000}) {
      std::vector<int> calls(count);
      Executor(threads).For(count, [&](size_t i) { ++calls[i]; });
      EXPECT_EQ(calls, std::vector<int>(count, 1));
    }
  }
}

TEST(ExecutorTest, RunsCallsAtOnce) {
  std::atomic<int> arrived = 0;
  Executor(3).For(3, [&](size_t) {
    for (++arrived; arrived < 3;) std::this_thread::yield();  // Hangs with fewer threads.
  });
  EXPECT_EQ(arrived, 3);
}

struct Ledger {
  explicit Ledger(int threads) : busy(threads) {}

  std::vector<std::atomic<bool>> busy;  // By worker.
  std::vector<int> committed;
  std::atomic<int> alive = 0;
};

class NumberedJob : public OrderedPipeline::Job {
 public:
  NumberedJob(Ledger& ledger, int number) : ledger_(ledger), number_(number) { ++ledger_.alive; }
  ~NumberedJob() override { --ledger_.alive; }

  void Run(int worker) override {
    EXPECT_FALSE(ledger_.busy.at(worker).exchange(true));
    if (number_ % 7 == 0) std::this_thread::yield();
    result_ = number_;
    ledger_.busy[worker] = false;
  }

  void Commit() override { ledger_.committed.push_back(result_); }

 private:
  Ledger& ledger_;
  int number_;
  int result_ = -1;
};

TEST(OrderedPipelineTest, CommitsInOrderWithFewJobsInFlight) {
  std::vector<int> want(500);
  std::iota(want.begin(), want.end(), 0);
  for (const int threads : {1, 2, 8}) {
    SCOPED_TRACE(threads);
    Ledger ledger(threads);
    {
      OrderedPipeline pipeline(threads);
      for (const int number : want) {
        pipeline.Submit(std::make_unique<NumberedJob>(ledger, number));
        EXPECT_LE(ledger.alive, 2 * threads);
        if (number != 99) continue;
        pipeline.Wait();
        EXPECT_EQ(ledger.committed.size(), 100U);
      }
    }
    EXPECT_EQ(ledger.committed, want);
  }
}

class JobWithSequel : public NumberedJob {
 public:
  JobWithSequel(Ledger& first, Ledger& second, int number)
      : NumberedJob(first, number), second_(second), number_(number) {}

  std::unique_ptr<Job> Sequel() override {
    return number_ % 3 == 0 ? nullptr : std::make_unique<NumberedJob>(second_, number_);
  }

 private:
  Ledger& second_;
  int number_;
};

TEST(OrderedPipelineTest, CommitsSequelsInOrderToo) {
  for (const int threads : {1, 2, 8}) {
    SCOPED_TRACE(threads);
    Ledger first(threads);
    Ledger second(threads);
    std::vector<int> all;
    std::vector<int> with_sequel;
    OrderedPipeline pipeline(threads);
    for (int number = 0; number < 500; ++number) {
      pipeline.Submit(std::make_unique<JobWithSequel>(first, second, number));
      EXPECT_LE(second.alive, 2 * threads);
      all.push_back(number);
      if (number % 3 != 0) with_sequel.push_back(number);
    }
    pipeline.Wait();
    EXPECT_EQ(first.committed, all);
    EXPECT_EQ(second.committed, with_sequel);
  }
}

TEST(PathTest, SplitsAtTheLastSlash) {
  const auto parts = [](absl::string_view path) {
    return std::vector{FolderPrefix(path), BaseName(path), FolderOf(path)};
  };
  EXPECT_THAT(parts("/a/b/c.so"), testing::ElementsAre("/a/b/", "c.so", "/a/b"));
  EXPECT_THAT(parts("/c"), testing::ElementsAre("/", "c", ""));
  EXPECT_THAT(parts("a/"), testing::ElementsAre("a/", "", "a"));
  EXPECT_THAT(parts("c"), testing::ElementsAre("", "c", "."));
}

}  // namespace
}  // namespace profconv
