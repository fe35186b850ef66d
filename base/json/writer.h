#ifndef PROFCONV_BASE_JSON_WRITER_H_
#define PROFCONV_BASE_JSON_WRITER_H_

#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "base/sink.h"

namespace profconv::json {

// Streams one compact JSON document to a sink. Calls must nest as JSON does.
//
//   json::Writer out(sink);
//   out.BeginObject().Key("ids").BeginArray().Int(1).Int(2).EndArray().EndObject();
//   return out.Finish();
//
// The sink's first error is kept for Finish, and nothing is written after it.
class Writer {
 public:
  enum class Place {
    kFile,
    kHtmlScript,  // "<" is escaped, so that no text can end the element or open a comment.
  };

  explicit Writer(Sink& sink, Place place = Place::kFile);
  ~Writer();

  Writer& BeginObject();
  Writer& EndObject();
  Writer& BeginArray();
  Writer& EndArray();

  // Any bytes will do: what is not UTF-8 becomes U+FFFD.
  Writer& Key(absl::string_view key) { return String(key); }
  Writer& String(absl::string_view text);

  Writer& Null();
  Writer& Bool(bool value);
  Writer& Int(int64_t value);
  Writer& Uint(uint64_t value);
  Writer& Double(double value);  // Null if it is not finite.

  // `value` divided by a million, exactly: nanoseconds as milliseconds.
  Writer& Millionths(int64_t value);

  // A value that is JSON already.
  Writer& Raw(absl::string_view json);

  // False once the sink has failed, so that a long loop can stop.
  bool ok() const;

  // Writes what is still held.
  absl::Status Finish();

 private:
  struct State;
  Writer& FlushIfFull();

  std::unique_ptr<State> state_;
};

}  // namespace profconv::json

#endif  // PROFCONV_BASE_JSON_WRITER_H_
