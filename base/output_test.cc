// Files, Output and the gzip writer. tests/filter has what takes a whole process to show.

#include "base/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <string>
#include <thread>

#include "base/io/file.h"
#include "base/io/gzip_writer.h"
#include "tests/support/status_matchers.h"
#include "tests/support/temp_dir.h"

namespace profconv {
namespace {

using ::testing::_;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr auto kFail = Output::IfExists::kFail;
constexpr auto kReplace = Output::IfExists::kReplace;

absl::Status WriteFile(const std::string& path, Output::IfExists if_exists,
                       absl::string_view text) {
  ASSIGN_OR_RETURN(const auto output, Output::Open(path, if_exists));
  RETURN_IF_ERROR(output->Write(text));
  return output->Commit();
}

TEST(OutputTest, ANewFileAppearsOnlyAtCommit) {
  const TempDir dir;
  ASSERT_OK_AND_ASSIGN(const auto output, Output::Open(dir.Path("out"), kFail));
  ASSERT_OK(output->Write("one "));
  ASSERT_OK(output->Write("two"));
  EXPECT_NE(access(dir.Path("out").c_str(), F_OK), 0);
  ASSERT_OK(output->Commit());
  EXPECT_EQ(dir.Read("out"), "one two");
  EXPECT_THAT(dir.List(), ElementsAre("out"));
}

TEST(OutputTest, WithoutACommitTheOldContentStays) {
  for (const char* old : {"old", ""}) {
    const TempDir dir;
    {
      ASSERT_OK_AND_ASSIGN(const auto output, Output::Open(dir.Write("out", old), kReplace));
      ASSERT_OK(output->Write("new"));
    }
    EXPECT_EQ(dir.Read("out"), old);
    EXPECT_THAT(dir.List(), ElementsAre("out"));
  }
}

TEST(OutputTest, AWriteThatRacesWithAbandonLeavesNothing) {
  const TempDir dir;
  ASSERT_OK_AND_ASSIGN(const auto output, Output::Open(dir.Write("out", ""), kReplace));
  ASSERT_OK(output->Write("before"));
  output->Abandon();
  output->Write("after").IgnoreError();
  EXPECT_EQ(dir.Read("out"), "");
}

TEST(OutputTest, KeepsAFileThatAppearsMeanwhile) {
  const TempDir dir;
  ASSERT_OK_AND_ASSIGN(const auto output, Output::Open(dir.Path("out"), kFail));
  dir.Write("out", "another's");
  EXPECT_THAT(output->Commit(), StatusIs(absl::StatusCode::kAlreadyExists, _));
  EXPECT_EQ(dir.Read("out"), "another's");
}

TEST(OutputTest, FollowsRelativeLinksFromTheirOwnFolder) {
  const TempDir dir;
  dir.Write("sub/other", "");
  ASSERT_EQ(symlink("sub/second", dir.Path("first").c_str()), 0);
  ASSERT_EQ(symlink("target", dir.Path("sub/second").c_str()), 0);
  ASSERT_OK(WriteFile(dir.Path("first"), kFail, "new"));
  EXPECT_EQ(dir.Read("sub/target"), "new");
}

TEST(OutputTest, RefusesAtOnceWhatCannotBeWritten) {
  const TempDir dir;
  ASSERT_EQ(symlink("loop", dir.Path("loop").c_str()), 0);
  EXPECT_THAT(Output::Open(dir.Path("loop"), kReplace), FailsWith("loop: Too many levels"));
  EXPECT_THAT(Output::Open(dir.path(), kReplace), FailsWith("Is a directory"));
  EXPECT_THAT(Output::Open(dir.Path("no/out"), kReplace), FailsWith("no/out: No such file"));
  EXPECT_THAT(Output::Open("/dev/fd/999", kReplace), FailsWith("/dev/fd/999: Bad file"));
}

TEST(FileTest, APathFromDataMustBeARegularFile) {
  const TempDir dir;
  ASSERT_EQ(mkfifo(dir.Path("fifo").c_str(), 0600), 0);
  for (const std::string& path : {dir.Path("fifo"), dir.path(), std::string("/dev/zero")}) {
    EXPECT_THAT(ReadRegularFile(path), FailsWith(path + ": not a regular file"));
    EXPECT_THAT(MappedFile::Open(path), FailsWith(path + ": not a regular file"));
  }
  EXPECT_THAT(ReadRegularFile("/proc/self/comm"), IsOkAndHolds("output_test\n"));
}

TEST(FileTest, EvictingLosesNothing) {
  const TempDir dir;
  const std::string content(100'000, 'x');
  ASSERT_OK_AND_ASSIGN(const auto file, MappedFile::Open(dir.Write("file", content)));
  file->Evict(file->bytes().substr(5000, 50'000));
  EXPECT_TRUE(file->bytes() == content);
  const std::string other(1 << 20, 'y');
  file->Evict(other);
  EXPECT_EQ(other.find_first_not_of('y'), std::string::npos);
}

TEST(FileTest, MapsAnEmptyFile) {
  const TempDir dir;
  ASSERT_OK_AND_ASSIGN(const auto file, MappedFile::Open(dir.Write("file", "")));
  EXPECT_THAT(file->bytes(), IsEmpty());
}

TEST(FileTest, WaitsOnANonBlockingPipe) {
  int ends[2];
  ASSERT_EQ(pipe2(ends, O_NONBLOCK), 0);
  const UniqueFd reading(ends[0]);
  constexpr size_t kSize = 1 << 20;
  std::thread writer([writing = UniqueFd(ends[1])] {
    EXPECT_OK(WriteAll(writing.get(), "pipe", std::string(kSize, 'x')));
  });
  size_t total = 0;
  char buffer[4096];
  while (const size_t got = ReadSome(reading.get(), "pipe", buffer, sizeof buffer).value_or(0)) {
    total += got;
  }
  writer.join();
  EXPECT_EQ(total, kSize);
}

std::string Piece(size_t i) { return std::string(i % 3 * 40'000, static_cast<char>('a' + i)); }

// Many readers stop after the first member, so there must be only one.
std::string InflateOnlyMember(std::string packed, size_t room) {
  std::string plain(room + 1, '\0');
  z_stream stream = {};
  inflateInit2(&stream, 16 + MAX_WBITS);
  stream.next_in = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_in = packed.size();
  stream.next_out = reinterpret_cast<Bytef*>(plain.data());
  stream.avail_out = plain.size();
  EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  EXPECT_EQ(stream.avail_in, 0U);
  plain.resize(stream.total_out);
  inflateEnd(&stream);
  return plain;
}

absl::Status WritePieces(size_t count, int threads, Sink& sink) {
  GzipWriter gzip(sink, threads);
  for (size_t i = 0; i < count; ++i) {
    RETURN_IF_ERROR(i % 3 == 2 ? gzip.Write(Piece(i)) : gzip.WritePiece([i] { return Piece(i); }));
  }
  return gzip.Finish();
}

TEST(GzipWriterTest, WritesOneMemberAndTheSameAtAnyThreadCount) {
  for (const size_t count : {0, 1, 2, 25}) {
    SCOPED_TRACE(count);
    std::string want;
    for (size_t i = 0; i < count; ++i) want += Piece(i);
    StringSink serial;
    StringSink parallel;
    ASSERT_OK(WritePieces(count, 1, serial));
    ASSERT_OK(WritePieces(count, 5, parallel));
    EXPECT_TRUE(InflateOnlyMember(serial.bytes(), want.size()) == want);
    EXPECT_TRUE(parallel.bytes() == serial.bytes());
  }
}

TEST(GzipWriterTest, StopsAtTheSinksFirstError) {
  struct FillingSink : Sink {
    absl::Status Write(absl::string_view /*bytes*/) override {
      return ++writes < 3 ? absl::OkStatus() : absl::ResourceExhaustedError("full");
    }
    int writes = 0;
  } sink;
  EXPECT_THAT(WritePieces(1000, 3, sink), FailsWith("full"));
  EXPECT_EQ(sink.writes, 3);
}

}  // namespace
}  // namespace profconv
