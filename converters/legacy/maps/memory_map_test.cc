#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "converters/legacy/testing.h"
#include "gtest/gtest.h"
#include "profile/profile.h"

namespace profconv::legacy {
namespace {

// "START-LIMIT@OFFSET FILE BUILD_ID: ADDRESSES".
std::vector<std::string> MappingsOf(const Profile& profile) {
  std::vector<std::string> rows;
  for (const Mapping& m : profile.mappings) {
    rows.push_back(absl::StrFormat("%x-%x@%x %s%s%s:", m.start.value(), m.limit.value(),
                                   m.offset.value(), profile.strings[m.file],
                                   m.build_id == 0 ? "" : " ", profile.strings[m.build_id]));
  }
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    const Location& at = profile.locations[id];
    if (at.mapping != kNoMapping)
      absl::StrAppend(&rows[at.mapping], " ", absl::Hex(at.address.value()));
  }
  return rows;
}

TEST(MemoryMapTest, PutsEachAddressInItsCode) {
  const struct {
    const char* what;
    const char* rows;
    std::vector<std::string> want;
  } kCases[] = {
      {"the program comes first, and only code is kept",
       "1000-2000 r-xp 00001000 fe:00 5    /libz.so.1.2 (deleted)\n"
       "2000-3000 rw-p 00002000 fe:00 5    /libz.so.1.2 (deleted)\n"
       "5000-6000 r-xp 00004000 103:02 18446744073709551615  /my app=1\n",
       {"5000-6000@4000 /my app=1: 5010", "1000-2000@1000 /libz.so.1.2 (deleted): 1010"}},
      {"brief rows, variables and a log's prefix",
       "build=/out\n1000-2000: $build/my app (@3000) ABCDEF0123\n"
       "W1220 15:07:15.201776 8272 main.cc:120]   0x5000 0x6000 r-xp /lib.so\n",
       {"1000-2000@3000 /out/my app abcdef0123: 1010", "5000-6000@0 /lib.so: 5010"}},
      {"a part of the code was copied to huge pages",
       "1000-2000 r-xp 00000000 fe:00 5 /app\n2000-5000 r-xp 00000000 00:0f 9 /anon_hugepage "
       "(deleted)\n"
       "5000-6000 r-xp 00004000 fe:00 5 /app\n",
       {"1000-6000@0 /app: 1010 2000 5010"}},
      {"all of it was",
       "1000-2000 r--p 00000000 fe:00 5 /app\n2000-5000 r-xp 00000000 00:0f 9 /anon_hugepage "
       "(deleted)\n"
       "5000-6000 r--p 00004000 fe:00 5 /app\n",
       {"2000-5000@1000 /app: 2000"}},
      {"a jitdump tells whose the generated code is",
       "1000-2000 rwxp 00000000 00:00 0\n7000-8000 r--p 00000000 fe:00 7 /jit-42.dump\n",
       {"1000-2000@1000 /tmp/perf-42.map: 1010"}},
      {"a mapping from 0 without a limit stays one",
       "0-ffffffffffffffff r-xp 00000000 00:00 0 /app\n",
       {"0-ffffffffffffffff@0 /app: 1010 2000 5010 800a41200"}},
      {"FreeBSD, with code at the start of each file",
       "0x1000 0x2000 9 0 0xfffff800 r-x 1 0 0x1000 COW NC vnode /my app NCH -1\n"
       "0x2000 0x3000 1 0 0xfffff801 rw- 1 0 0x3000 NCOW NNC default - CH 1001\n",
       {"1000-2000@0 /my app: 1010"}},
      {"FreeBSD has no offsets, so later code gets the linker's addresses",
       "0x1000 0x2000 1 0 0xfffff800 r-- 1 0 0x1000 COW NC vnode /app NCH -1\n"
       "0x5000 0x6000 1 0 0xfffff800 r-x 1 0 0x1000 COW NC vnode /app NCH -1\n"
       "0x800a00000 0x800a20000 1 0 0xfffff802 r-- 4 2 0x1004 COW NC vnode /libc.so.7 NCH -1\n"
       "0x800a20000 0x800a80000 1 0 0xfffff802 r-x 4 2 0x1004 COW NC vnode /libc.so.7 NCH -1\n",
       {"0-ffffffffffffffff@0 /app: 5010", "0-ffffffffffffffff@0 /libc.so.7: 41200"}},
  };
  for (const auto& c : kCases) {
    SCOPED_TRACE(c.what);
    EXPECT_EQ(MappingsOf(ConvertWhole(absl::StrCat("goroutine profile: total 1\n1 @ 0x1011 0x2001 "
                                                   "0x5011 0x800a41201\n--- Memory map: ---\n",
                                                   c.rows))),
              c.want);
  }
}

}  // namespace
}  // namespace profconv::legacy
