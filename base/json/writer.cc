#include "base/json/writer.h"

#include <charconv>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <string>

#include "absl/strings/str_replace.h"
#include "base/json/library.h"
#include "base/text.h"

namespace profconv::json {
namespace {

constexpr size_t kPieceSize = size_t{256} << 10;

}  // namespace

struct Writer::State {
  State(Sink& to, Place where) : sink(to), place(where) {}

  void Flush() {
    const absl::string_view piece(buffer.GetString(), buffer.GetSize());
    if (status.ok() && !piece.empty()) {
      status = place == Place::kFile ? sink.Write(piece)
                                     : sink.Write(absl::StrReplaceAll(piece, {{"<", "\\u003c"}}));
    }
    buffer.Clear();
  }

  Sink& sink;
  const Place place;
  absl::Status status;
  rapid::StringBuffer buffer;
  rapid::Writer<rapid::StringBuffer> out{buffer};
};

Writer::Writer(Sink& sink, Place place) : state_(std::make_unique<State>(sink, place)) {}
Writer::~Writer() = default;

Writer& Writer::FlushIfFull() {
  if (state_->buffer.GetSize() >= kPieceSize) state_->Flush();
  return *this;
}

Writer& Writer::BeginObject() {
  state_->out.StartObject();
  return *this;
}

Writer& Writer::EndObject() {
  state_->out.EndObject();
  return FlushIfFull();
}

Writer& Writer::BeginArray() {
  state_->out.StartArray();
  return *this;
}

Writer& Writer::EndArray() {
  state_->out.EndArray();
  return FlushIfFull();
}

Writer& Writer::String(absl::string_view text) {
  std::string valid;
  if (text.empty() || !IsValidUtf8(text)) text = valid = ToValidUtf8(text);
  state_->out.String(text.data(), static_cast<rapid::SizeType>(text.size()));
  return FlushIfFull();
}

Writer& Writer::Null() {
  state_->out.Null();
  return FlushIfFull();
}

Writer& Writer::Bool(bool value) {
  state_->out.Bool(value);
  return FlushIfFull();
}

Writer& Writer::Int(int64_t value) {
  state_->out.Int64(value);
  return FlushIfFull();
}

Writer& Writer::Uint(uint64_t value) {
  state_->out.Uint64(value);
  return FlushIfFull();
}

Writer& Writer::Double(double value) {
  if (!std::isfinite(value)) return Null();
  state_->out.Double(value);
  return FlushIfFull();
}

Writer& Writer::Millionths(int64_t value) {
  constexpr uint64_t kMillion = 1000000;
  const auto bits = static_cast<uint64_t>(value);
  const uint64_t magnitude = value < 0 ? 0 - bits : bits;
  char text[32] = {'-'};
  char* end = std::to_chars(text + (value < 0 ? 1 : 0), std::end(text), magnitude / kMillion).ptr;
  if (magnitude % kMillion != 0) {
    // The added million gives the leading zeros, and its 1 makes way for the point.
    char* const point = end;
    end = std::to_chars(point, std::end(text), kMillion + magnitude % kMillion).ptr;
    *point = '.';
    while (end[-1] == '0') --end;
  }
  return Raw({text, static_cast<size_t>(end - text)});
}

Writer& Writer::Raw(absl::string_view json) {
  state_->out.RawValue(json.data(), json.size(), rapid::kObjectType);
  return FlushIfFull();
}

bool Writer::ok() const { return state_->status.ok(); }

absl::Status Writer::Finish() {
  state_->Flush();
  return state_->status;
}

}  // namespace profconv::json
