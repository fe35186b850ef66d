// The layout is that of trace-cmd's files:
//
//   magic, version, byte order, size of a long, page size
//   two headers, each a name and a sized text
//   the count of ftrace's own formats, and each as a sized text
//   the count of systems, and for each its name, and its formats likewise

#include "converters/perf/format/tracing_data.h"

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/io/byte_reader.h"

namespace profconv::perf {
namespace {

// Consumes the line "KEY VALUE" from the start of a format.
absl::string_view TakeField(absl::string_view key, absl::string_view& format) {
  const absl::string_view line = format.substr(0, format.find('\n'));
  format.remove_prefix(std::min(line.size() + 1, format.size()));
  return absl::StripPrefix(line, key);
}

}  // namespace

void NameTracepoints(absl::string_view tracing_data, EventTable& events) {
  const size_t magic = tracing_data.substr(0, 32).find("\x17\x08\x44tracing");
  if (magic == absl::string_view::npos) return;
  ByteReader start(tracing_data.substr(magic));
  start.CString();
  const ByteOrder order = start.U8() != 0 ? ByteOrder::kBig : ByteOrder::kLittle;
  ByteReader reader(start.rest(), order);
  reader.Skip(5);
  for (int header = 0; header < 2; ++header) {
    reader.CString();
    reader.Skip(reader.U64());
  }
  absl::flat_hash_map<uint64_t, std::string> names;
  const auto read_formats = [&](absl::string_view system) {
    for (uint32_t left = reader.U32(); left > 0 && reader.ok(); --left) {
      absl::string_view format = reader.Bytes(reader.U64());
      const absl::string_view name = TakeField("name: ", format);
      uint64_t id = 0;
      if (!absl::SimpleAtoi(TakeField("ID: ", format), &id)) continue;
      names[id] = absl::StrCat(system.substr(0, 256), ":", name);
    }
  };
  read_formats("ftrace");
  for (uint32_t left = reader.U32(); left > 0 && reader.ok(); --left)
    read_formats(reader.CString());
  for (size_t i = 0; i < events.size(); ++i) {
    Event& event = events[i];
    const auto found = names.find(event.config);
    if (event.type == kTypeTracepoint && event.name.empty() && found != names.end()) {
      event.name = found->second;
    }
  }
}

}  // namespace profconv::perf
