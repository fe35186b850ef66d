#include "profile/codec.h"

#include <algorithm>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/io/byte_reader.h"
#include "profile/message.h"
#include "tests/support/profile_text.h"
#include "tests/support/random_profile.h"
#include "tests/support/status_matchers.h"

namespace profconv {
namespace {

using namespace std::string_literals;  // For literals with zero bytes.

constexpr uint64_t kSeeds = 30;

Profile ExtremeProfile(uint64_t seed) { return RandomProfile(seed, {seed * 3, seed * 4, true}); }

std::string Encode(const Profile& profile, const WriteOptions& options = {false}) {
  StringSink sink;
  EXPECT_OK(WriteProfile(profile, sink, options));
  return sink.bytes();
}

absl::StatusOr<Profile> Decode(std::string bytes) {
  Input input = Input::FromBytes(std::move(bytes), "in");
  return ReadProfile(input);
}

std::string DumpOrError(const absl::StatusOr<Profile>& profile) {
  return profile.ok() ? DumpProfile(*profile) : profile.status().ToString();
}

// Every field has a value of its own, so that two cannot be swapped unseen.
pb::Profile EveryField() {
  pb::Profile m;
  for (const char* text : {"", "type", "unit", "key", "str", "num_unit", "file", "id", "name",
                           "system", "source", "drop", "keep", "ptype", "punit", "note", "doc"}) {
    m.add_string_table(text);
  }
  m.add_sample_type()->set_type(1);
  m.mutable_sample_type(0)->set_unit(2);
  pb::Sample& sample = *m.add_sample();
  sample.add_location_id(1);
  sample.add_value(-21);
  pb::Label& label = *sample.add_label();
  label.set_key(3);
  label.set_str(4);
  label.set_num(22);
  label.set_num_unit(5);
  pb::Mapping& mapping = *m.add_mapping();
  mapping.set_id(1);
  mapping.set_memory_start(0x23);
  mapping.set_memory_limit(0x24);
  mapping.set_file_offset(0x25);
  mapping.set_filename(6);
  mapping.set_build_id(7);
  mapping.set_has_functions(true);
  mapping.set_has_line_numbers(true);
  pb::Location& location = *m.add_location();
  location.set_id(1);
  location.set_mapping_id(1);
  location.set_address(0x26);
  location.set_is_folded(true);
  pb::Line& line = *location.add_line();
  line.set_function_id(1);
  line.set_line(27);
  line.set_column(28);
  pb::Function& function = *m.add_function();
  function.set_id(1);
  function.set_name(8);
  function.set_system_name(9);
  function.set_filename(10);
  function.set_start_line(29);
  m.set_drop_frames(11);
  m.set_keep_frames(12);
  m.set_time_nanos(30);
  m.set_duration_nanos(31);
  m.mutable_period_type()->set_type(13);
  m.mutable_period_type()->set_unit(14);
  m.set_period(32);
  m.add_comment(15);
  m.set_default_sample_type(1);
  m.set_doc_url(16);
  return m;
}

// Interleaves the top-level fields at random. Those of one number keep their order.
std::string ShuffleFields(const std::string& bytes, std::mt19937& dice) {
  std::map<uint64_t, std::vector<std::string>> by_key;
  std::vector<uint64_t> keys;
  for (ByteReader reader(bytes); !reader.empty();) {
    const size_t start = reader.position();
    keys.push_back(reader.Uleb128());
    const uint64_t value = reader.Uleb128();
    if ((keys.back() & 7) == 2) reader.Skip(value);
    by_key[keys.back()].push_back(bytes.substr(start, reader.position() - start));
  }
  std::shuffle(keys.begin(), keys.end(), dice);
  std::map<uint64_t, size_t> used;
  std::string shuffled;
  for (const uint64_t key : keys) shuffled += by_key[key][used[key]++];
  return shuffled;
}

// `factor` is odd, so ids stay distinct and only zero is zero.
void MultiplyIds(pb::Profile& m, uint64_t factor) {
  for (pb::Mapping& mapping : *m.mutable_mapping()) mapping.set_id(mapping.id() * factor);
  for (pb::Function& function : *m.mutable_function()) function.set_id(function.id() * factor);
  for (pb::Location& location : *m.mutable_location()) {
    location.set_id(location.id() * factor);
    location.set_mapping_id(location.mapping_id() * factor);
    for (pb::Line& line : *location.mutable_line()) {
      line.set_function_id(line.function_id() * factor);
    }
  }
  for (pb::Sample& sample : *m.mutable_sample()) {
    for (uint64_t& id : *sample.mutable_location_id()) id *= factor;
  }
}

TEST(CodecTest, EachFieldOfTheMessageHasItsPlaceInTheModel) {
  ASSERT_OK_AND_ASSIGN(const Profile profile, FromMessage(EveryField()));
  EXPECT_EQ(DumpProfile(profile),
            "time=30 duration=31 period=32 'ptype'/'punit'\n"
            "drop='drop' keep='keep' default='type' doc='doc'\n"
            "comment 'note'\n"
            "type 'type'/'unit'\n"
            "mapping 23-24 offset=25 'file' id='id' has=1010\n"
            "function 'name' 'system' 'source':29\n"
            "location 26 mapping=0 folded=1 0:27:28\n"
            "sample [0] -21 'key'='str'/22/'num_unit'\n");
  EXPECT_EQ(Encode(profile), EveryField().SerializeAsString());
}

TEST(CodecTest, RoundTripsAndWritesTheBytesThatProtobufWould) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const Profile profile = ExtremeProfile(seed);
    const std::string want = DumpProfile(profile);
    EXPECT_EQ(DumpOrError(Decode(Encode(profile, {true}))), want);
    ASSERT_OK_AND_ASSIGN(const pb::Profile message, ToMessage(profile));
    EXPECT_TRUE(message.SerializeAsString() == Encode(profile));
    EXPECT_EQ(DumpOrError(FromMessage(message)), want);
  }
}

TEST(CodecTest, RoundTripsAnEmptyProfileAndHugeItems) {
  EXPECT_EQ(DumpOrError(Decode(Encode(Profile()))), DumpProfile(Profile()));
  Profile huge = ProfileFromStacks({{std::string(3 << 20, 'f'), {1}}});
  huge.samples.Add(std::vector<LocationId>(100'000, 0));
  EXPECT_TRUE(DumpOrError(Decode(Encode(huge, {true}))) == DumpProfile(huge));
}

TEST(CodecTest, ReadsFieldsInAnyOrderAndWithAnyIds) {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 dice(seed);
    const Profile profile = ExtremeProfile(seed);
    ASSERT_OK_AND_ASSIGN(pb::Profile message, ToMessage(profile));
    constexpr uint64_t kFactors[] = {1, 3, 0x7fffffff, 0x9e3779b97f4a7c15};
    MultiplyIds(message, kFactors[seed % 4]);
    EXPECT_EQ(DumpOrError(Decode(ShuffleFields(message.SerializeAsString(), dice))),
              DumpProfile(profile));
  }
}

TEST(CodecTest, StepsOverUnknownFieldsOfEachWireType) {
  const std::string unknown =
      "\x80\x01\x05"
      "\x89\x01"
      "12345678"
      "\x92\x01\x02xy"
      "\x9d\x01"
      "1234";
  const std::string known = EveryField().SerializeAsString();
  EXPECT_EQ(DumpOrError(Decode(unknown + known + unknown)), DumpOrError(Decode(known)));
}

TEST(CodecTest, ReadsNumbersThatAreNotPacked) {
  const std::string sample = "\x12\x06\x08\x01\x08\x01\x10\x07";
  const std::string comment = "\x68\x01";
  ASSERT_OK_AND_ASSIGN(const Profile profile,
                       Decode(EveryField().SerializeAsString() + sample + comment));
  EXPECT_EQ(StacksOf(profile), (Stacks{{"name", {-21}}, {"name;name", {7}}}));
  EXPECT_EQ(CommentsOf(profile), (std::vector<std::string>{"note", "type"}));
}

TEST(CodecTest, MendsWhatPprofTolerates) {
  pb::Profile message = EveryField();
  message.set_string_table(8, "caf\xe9");
  message.mutable_location(0)->set_mapping_id(5);
  message.mutable_location(0)->add_line()->set_line(3);
  ASSERT_OK_AND_ASSIGN(const Profile profile, FromMessage(message));
  EXPECT_EQ(StacksOf(profile, kWithLines), (Stacks{{":3|caf\ufffd:27", {-21}}}));
  EXPECT_EQ(profile.locations[0].mapping, kNoMapping);
}

TEST(CodecTest, RefusesAnInconsistentProfile) {
  using M = pb::Profile;
  const std::pair<void (*)(M&), const char*> kCases[] = {
      {[](M& m) { m.clear_string_table(); }, "no string table"},
      {[](M& m) { m.set_string_table(0, "x"); }, "first string"},
      {[](M& m) { m.set_doc_url(17); }, "a string that it lacks"},
      {[](M& m) { m.set_doc_url(-1); }, "a string that it lacks"},
      {[](M& m) { m.set_doc_url((int64_t{1} << 32) + 1); }, "a string that it lacks"},
      {[](M& m) { m.add_sample(); }, "one value for each"},
      {[](M& m) { m.add_sample_type(); }, "one value for each"},
      {[](M& m) { m.add_mapping(); }, "an id is zero"},
      {[](M& m) { m.add_location()->set_id(1); }, "given to two items"},
      {[](M& m) { m.mutable_sample(0)->add_location_id(0); }, "a location or function"},
      {[](M& m) { m.mutable_sample(0)->add_location_id((1ULL << 32) + 1); }, "a location or"},
      {[](M& m) { m.mutable_function(0)->set_id(2); }, "a location or function"},
  };
  for (const auto& [spoil, problem] : kCases) {
    M message = EveryField();
    spoil(message);
    EXPECT_THAT(FromMessage(message).status(), FailsWith(problem));
  }
}

TEST(CodecTest, SaysWhatIsWrongWithOtherBytes) {
  const std::string whole = EveryField().SerializeAsString();
  const std::pair<std::string, const char*> kCases[] = {
      {"", "in: is empty"},
      {"PERFILE2", "in: is not a profile.proto"},
      {"Hello, world\n", "in: is not a profile.proto"},
      {whole + whole, "in: holds several profiles"},
      {whole.substr(0, whole.size() - 1), "in: the profile is cut short at byte"},
      {whole + "\x12\xff\xff\xff\xff\x0f", "over the limit of 256 MiB"},
      {whole + "\x12\x01\x0a"s, "in: the profile is damaged at byte"},
  };
  for (const auto& [bytes, problem] : kCases) {
    EXPECT_THAT(Decode(bytes).status(), FailsWith(problem));
  }
}

std::vector<std::string> DumpsOfJoined(const std::string& bytes) {
  Input input = Input::FromBytes(bytes, "in");
  std::vector<std::string> dumps;
  EXPECT_OK(ReadProfiles(input, [&](const Profile& profile) {
    dumps.push_back(DumpProfile(profile));
    return absl::OkStatus();
  }));
  return dumps;
}

TEST(CodecTest, TakesApartProfilesThatWereJoined) {
  for (const bool gzip : {false, true}) {
    std::string joined;
    std::vector<std::string> want;
    for (const uint64_t seed : {3, 0, 1, 1, 0, 7}) {  // Seed 0 has no samples.
      joined += Encode(ExtremeProfile(seed), {gzip});
      want.push_back(DumpProfile(ExtremeProfile(seed)));
    }
    EXPECT_EQ(DumpsOfJoined(joined), want);
  }
}

TEST(CodecTest, ATimeThatOpensAJoinedProfileIsItsOwn) {
  std::string joined;
  std::vector<std::string> want;
  for (const int time : {5, 9}) {
    Profile profile = ProfileFromStacks({{"main", {time}}});
    joined += "\x48"s + static_cast<char>(time) + Encode(profile);  // As Go writes it: first.
    profile.time_nanos = time;
    want.push_back(DumpProfile(profile));
  }
  EXPECT_EQ(DumpsOfJoined(joined), want);
}

TEST(CodecTest, TimesAreLabelsInTimeOrderAndATimelineOnceRead) {
  const Profile labelled =
      ProfileFromStacks({{"a {tid=7 tid,timestamp_ns=30 nanoseconds}", {1, 5}},
                         {"a {tid=7 tid}", {2, 0}},
                         {"b {timestamp_ns=20 nanoseconds}", {1, 9}},
                         {"a {tid=7 tid,timestamp_ns=10 nanoseconds}", {1, 6}}},
                        {"samples/count", "cpu/nanoseconds"});
  ASSERT_OK_AND_ASSIGN(const Profile read, Decode(Encode(labelled)));
  EXPECT_EQ(StacksOf(read, kWithLabels), (Stacks{{"a {tid=7 tid}", {4, 11}}, {"b", {1, 9}}}));
  ASSERT_EQ(read.timeline.events().size(), 3U);
  const Timeline::Event& first = read.timeline.events()[0];
  EXPECT_EQ(read.timeline.value(first, 1), 6);
  EXPECT_EQ(read.timeline.threads()[read.timeline.thread(first)].tid, 7);

  pb::Profile message;
  ASSERT_TRUE(message.ParseFromString(Encode(read)));
  std::vector<std::vector<int64_t>> rows;  // The last label's number, and the values.
  for (const pb::Sample& sample : message.sample()) {
    rows.push_back({sample.label().rbegin()->num(), sample.value(0), sample.value(1)});
  }
  EXPECT_EQ(rows, (decltype(rows){{10, 1, 6}, {20, 1, 9}, {30, 1, 5}, {7, 2, 0}}));
}

TEST(CodecTest, DamageGivesAnErrorOrAValidProfile) {
  std::mt19937 dice(1);
  const std::string whole = Encode(RandomProfile(1, {8}));
  int accepted = 0;
  for (int attempt = 0; attempt < 2000; ++attempt) {
    std::string bytes = whole;
    bytes[dice() % bytes.size()] = static_cast<char>(dice());
    if (attempt % 4 == 0) bytes.resize(dice() % bytes.size());
    const absl::StatusOr<Profile> profile = Decode(bytes);
    if (profile.ok()) {
      ++accepted;
      ASSERT_EQ(DumpOrError(Decode(Encode(*profile))), DumpProfile(*profile)) << attempt;
    } else {
      ASSERT_THAT(profile.status(), FailsWith("in: ")) << attempt;
    }
  }
  EXPECT_GT(accepted, 100);
  EXPECT_LT(accepted, 1900);
}

TEST(CodecTest, NoCutOfAGzippedProfileIsAccepted) {
  const std::string whole = Encode(RandomProfile(1, {8}), {true});
  for (size_t size = 0; size < whole.size(); ++size) {
    ASSERT_FALSE(Decode(whole.substr(0, size)).ok()) << size;
  }
}

TEST(CodecTest, WritesTheSameBytesAtAnyThreadCount) {
  const Profile profile = RandomProfile(1, {20'000, 40});
  const std::string plain = Encode(profile);
  ASSERT_GT(plain.size(), size_t{1} << 20);  // Several pieces.
  const std::string serial = Encode(profile, {true, 1});
  for (const int threads : {0, 2, 9}) EXPECT_TRUE(Encode(profile, {true, threads}) == serial);
  ASSERT_OK_AND_ASSIGN(const Profile again, Decode(serial));
  EXPECT_TRUE(Encode(again) == plain);
}

}  // namespace
}  // namespace profconv
