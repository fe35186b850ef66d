// Input, and what reads through it: LineReader and the guessing of formats.

#include "base/input.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/io/file.h"
#include "base/io/gzip_writer.h"
#include "base/io/line_reader.h"
#include "tests/support/status_matchers.h"
#include "tests/support/temp_dir.h"

namespace profconv {
namespace {

using namespace std::string_literals;  // For literals with zero bytes.
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Gzip(const std::string& bytes) {
  StringSink sink;
  GzipWriter gzip(sink, 1);
  EXPECT_OK(gzip.Write(bytes));
  EXPECT_OK(gzip.Finish());
  return sink.bytes();
}

std::string Noise(size_t size) {
  std::mt19937 dice(size);
  std::string bytes(size, '\0');
  for (size_t i = 1; i < size; ++i) bytes[i] = static_cast<char>(dice());
  return bytes;
}

std::string Repeated(const std::string& text, int count) {
  std::string whole;
  while (count-- > 0) whole += text;
  return whole;
}

// A descriptor on which each read gives exactly the next `piece` bytes.
class Trickle {
 public:
  Trickle(const std::string& bytes, size_t piece) {
    int ends[2];
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    reading_ = UniqueFd(ends[0]);
    writer_ = std::thread([bytes, piece, writing = UniqueFd(ends[1])] {
      for (size_t at = 0; at < bytes.size(); at += piece) {
        const size_t size = std::min(piece, bytes.size() - at);
        if (send(writing.get(), bytes.data() + at, size, MSG_NOSIGNAL) < 0) return;
      }
    });
  }

  ~Trickle() {
    reading_ = UniqueFd();
    writer_.join();
  }

  Input Open() const { return Input::FromDescriptor(reading_.get(), "pipe"); }

 private:
  UniqueFd reading_;
  std::thread writer_;
};

std::vector<std::string> LinesOf(Input input) {
  LineReader reader(input);
  std::vector<std::string> lines;
  for (absl::string_view line; reader.Next(line);) lines.emplace_back(line);
  EXPECT_OK(reader.status());
  EXPECT_EQ(reader.line_number(), static_cast<int64_t>(lines.size()));
  return lines;
}

// Reads a random part in random steps, and then the rest in one piece.
void ExpectContent(Input input, absl::string_view want, std::mt19937& dice) {
  const size_t stop = dice() % (want.size() + 1);
  while (input.position() < stop) {
    const size_t size = 1 + dice() % (1 << dice() % 18);
    const absl::string_view next = want.substr(input.position(), size);
    ASSERT_OK_AND_ASSIGN(const absl::string_view peeked, input.Peek(size));
    ASSERT_TRUE(peeked.substr(0, size) == next) << "at " << input.position();
    if (dice() % 2 == 0) {
      input.Consume(next.size());
      continue;
    }
    std::string buffer(size, '\0');
    ASSERT_THAT(input.Read(buffer.data(), size), IsOkAndHolds(next.size()));
    ASSERT_TRUE(buffer.substr(0, next.size()) == next);
  }
  const absl::string_view rest = want.substr(input.position());
  ASSERT_OK_AND_ASSIGN(const absl::string_view whole, input.ReadWhole());
  input.Evict(whole);
  EXPECT_TRUE(whole == rest);
  EXPECT_EQ(input.position(), want.size());
  EXPECT_THAT(input.Peek(1), IsOkAndHolds(""));
}

TEST(InputTest, GivesTheSameBytesFromAnySourceInAnySteps) {
  const TempDir dir;
  std::mt19937 dice(1);
  for (const size_t size : {0, 1, 2, 1000, 65536, 200'000, 3'000'000}) {
    SCOPED_TRACE(size);
    const std::string bytes = Noise(size);
    const std::string members = Gzip(bytes.substr(0, size / 3)) + Gzip(bytes.substr(size / 3));
    for (const std::string& stored : {bytes, members, Gzip(members), members + "\0\0\0\0"s}) {
      ExpectContent(Input::FromBytes(stored, "string"), bytes, dice);
      ASSERT_OK_AND_ASSIGN(Input file, Input::Open(dir.Write("file", stored)));
      ExpectContent(std::move(file), bytes, dice);
      if (size > 200'000 && stored != members) continue;
      const Trickle pipe(stored, size <= 1000 ? 1 : 4093);
      ExpectContent(pipe.Open(), bytes, dice);
    }
  }
}

TEST(InputTest, StartsAtTheDescriptorsPosition) {
  const TempDir dir;
  ASSERT_OK_AND_ASSIGN(const UniqueFd fd, OpenRegularFile(dir.Write("file", "skip rest")));
  lseek(fd.get(), 5, SEEK_SET);
  Input input = Input::FromDescriptor(fd.get(), "file");
  EXPECT_THAT(input.ReadWhole(), IsOkAndHolds("rest"));
}

TEST(InputTest, KnowsTheSizeOnlyOfWhatIsNotEncoded) {
  Input plain = Input::FromBytes("12345", "plain");
  Input packed = Input::FromBytes(Gzip("12345"), "packed");
  ASSERT_OK(plain.Peek(1));
  ASSERT_OK(packed.Peek(1));
  EXPECT_EQ(plain.size_hint(), 5U);
  EXPECT_EQ(packed.size_hint(), 0U);
}

TEST(InputTest, TextWhereATarHasItsMarkIsNoTar) {
  for (const size_t rest : {0, 1000}) {
    const std::string bytes = std::string(257, 'x') + "ustar  \0"s + std::string(rest, 'x');
    Input input = Input::FromBytes(bytes, "in.pb");
    EXPECT_THAT(input.ReadWhole(), IsOkAndHolds(bytes));
  }
}

TEST(InputTest, ErrorsNameThePath) {
  const TempDir dir;
  EXPECT_THAT(Input::Open("gone"),
              StatusIs(absl::StatusCode::kNotFound, "gone: No such file or directory"));
  ASSERT_OK_AND_ASSIGN(Input folder, Input::Open(dir.path()));
  EXPECT_TRUE(folder.is_directory());
  EXPECT_THAT(folder.Peek(1), FailsWith(dir.path() + ": Is a directory"));
}

TEST(InputTest, CutGzipGivesWhatPrecedesTheCutAndThenAnError) {
  const std::string bytes = Noise(300);
  const std::string packed = Gzip(bytes);
  for (size_t size = 3; size < packed.size(); ++size) {
    SCOPED_TRACE(size);
    Input input = Input::FromBytes(packed.substr(0, size), "in.gz");
    absl::Status fault;
    ASSERT_OK_AND_ASSIGN(const absl::string_view whole, input.ReadWhole(&fault));
    EXPECT_EQ(whole, bytes.substr(0, whole.size()));
    EXPECT_GE(whole.size() + 20, std::min(size, bytes.size()));
    EXPECT_THAT(fault,
                StatusIs(absl::StatusCode::kDataLoss, HasSubstr("in.gz: the gzip data is cut")));
    EXPECT_THAT(Input::FromBytes(packed.substr(0, size), "in.gz").ReadWhole().status(), fault);
  }
}

TEST(InputTest, AWrongChecksumIsDamage) {
  std::string packed = Gzip("some text");
  packed[packed.size() - 8] ^= 1;
  EXPECT_THAT(Input::FromBytes(packed, "in.gz").ReadWhole().status(), FailsWith("is damaged"));
}

TEST(InputTest, NestedGzipDoesNotMultiplyTheLimitOnExpansion) {
  // Each layer alone expands by less than the limit.
  const std::string inner = Repeated(Gzip(std::string(1 << 20, '\0')), 1200);
  Input input = Input::FromBytes(Gzip(inner), "in.gz");
  std::string buffer(1 << 20, '\0');
  absl::StatusOr<size_t> got = 1;
  while (got.value_or(0) > 0) got = input.Read(buffer.data(), buffer.size());
  EXPECT_THAT(got, FailsWith("past the limit of 1100 times"));
}

TEST(LineReaderTest, ReadsTextHoweverItWasSaved) {
  const std::vector<std::string> want = {"a\u00e9", "", "\u20ac\U0001f600"};
  const std::string utf16 =
      "\xff\xfe"
      "a\0\xe9\0\r\0\n\0\r\0\n\0\xac\x20\x3d\xd8\x00\xde"s;
  const struct {
    const char* what;
    std::string text;
  } kCases[] = {
      {"LF", "a\u00e9\n\n\u20ac\U0001f600\n"},
      {"no last LF", "a\u00e9\n\n\u20ac\U0001f600"},
      {"CRLF and a byte order mark", "\ufeffa\u00e9\r\n\r\n\u20ac\U0001f600\r\n"},
      {"files with marks, joined", "\ufeffa\u00e9\ufeff\n\ufeff\u20ac\U0001f600"},
      {"CRLF converted twice", "a\u00e9\r\r\n\r\r\n\u20ac\U0001f600\r\r\n"},
      {"CR", "a\u00e9\r\r\u20ac\U0001f600\r"},
      {"UTF-16 from PowerShell", utf16},
      {"UTF-16, gzipped", Gzip(utf16)},
      {"UTF-16, big-endian, CR", "\xfe\xff\0a\0\xe9\0\r\0\r\x20\xac\xd8\x3d\xde\x00"s},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    EXPECT_EQ(LinesOf(Input::FromBytes(c.text, "text")), want);
    EXPECT_EQ(LinesOf(Trickle(c.text, 1).Open()), want);
  }
}

TEST(LineReaderTest, DecodesAcrossManyBuffers) {
  const std::vector<std::string> want(30'000, "x\U0001f600");
  for (const std::string& text : {"\xff\xfe" + Repeated("x\0\x3d\xd8\x00\xde\n\0"s, 30'000),
                                  Repeated("x\U0001f600\r", 30'000)}) {
    EXPECT_TRUE(LinesOf(Trickle(text, 4093).Open()) == want);
  }
}

TEST(LineReaderTest, MendsBrokenUtf16) {
  EXPECT_THAT(LinesOf(Input::FromBytes("\xff\xfe\x3d\xd8x\0\x00\xdey"s, "text")),
              ElementsAre("\ufffdx\ufffd\ufffd"));
}

TEST(LineReaderTest, LeavesBinaryDataAfterTheLinesAsItIs) {
  Input input = Input::FromBytes("header\n\r\0\r\n"s, "text");
  LineReader reader(input);
  absl::string_view line;
  ASSERT_TRUE(reader.Next(line));
  EXPECT_EQ(line, "header");
  EXPECT_THAT(input.ReadWhole(), IsOkAndHolds("\r\0\r\n"s));
  Input binary = Input::FromBytes("ab\r\0\r"s, "binary");
  EXPECT_THAT(binary.ReadWhole(), IsOkAndHolds("ab\r\0\r"s));
}

TEST(LineReaderTest, GivesNoHalfLineOfCutGzipData) {
  const std::string gzip = Gzip("a 10\nb 200\n");
  Input input = Input::FromBytes(gzip.substr(0, gzip.find("200") + 2), "text");
  LineReader reader(input);
  absl::string_view line;
  EXPECT_TRUE(reader.Next(line));
  EXPECT_FALSE(reader.Next(line));
  EXPECT_THAT(reader.status(), FailsWith("cut short"));
}

TEST(LineReaderTest, RefusesALinePastTheLimit) {
  const std::string longest(LineReader::kMaxLineSize, 'x');
  Input input = Input::FromBytes(Gzip(longest + "\n" + longest + "x\n"), "text");
  LineReader reader(input);
  absl::string_view line;
  EXPECT_TRUE(reader.Next(line));
  EXPECT_FALSE(reader.Next(line));
  EXPECT_THAT(reader.status(), FailsWith("text:2: the line is longer than the limit of 16 MiB"));
}

}  // namespace
}  // namespace profconv
