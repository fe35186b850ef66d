#ifndef PROFCONV_EXPORT_OTLP_ENCODER_H_
#define PROFCONV_EXPORT_OTLP_ENCODER_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "base/sink.h"
#include "converters/otlp/schema.h"

namespace profconv::otlp {

// Writes the fields of messages, in protobuf's binary form or in its JSON. Numbers that are zero
// and lists that are empty may be left out.
class Encoder {
 public:
  using Content = absl::FunctionRef<void()>;
  using Item = absl::FunctionRef<void(size_t index)>;

  virtual ~Encoder() = default;

  virtual void Index(Name name, uint32_t index) = 0;
  virtual void Signed(Name name, int64_t number) = 0;  // Also if it is zero.
  virtual void Unsigned(Name name, uint64_t number) = 0;
  virtual void Time(Name name, int64_t nanos) = 0;
  virtual void Text(Name name, absl::string_view text) = 0;
  virtual void Bytes(Name name, absl::string_view bytes) = 0;

  virtual void Indices(Name name, absl::Span<const uint32_t> indices) = 0;
  virtual void Numbers(Name name, absl::Span<const int64_t> numbers) = 0;
  virtual void Times(Name name, absl::Span<const int64_t> nanos) = 0;
  virtual void Texts(Name name, size_t count,
                     absl::FunctionRef<absl::string_view(size_t)> text) = 0;

  // A message is held in memory while it is written, unless it and all around it are kLarge.
  enum Size { kSmall, kLarge };
  virtual void Message(Name name, Content content, Size size = kSmall) = 0;
  virtual void Messages(Name name, size_t count, Item item, Size size = kSmall) = 0;
};

// `document` writes the outermost message's fields. The binary form calls it twice, first to
// measure.
absl::Status EncodeBinary(absl::FunctionRef<void(Encoder&)> document, Sink& sink);
absl::Status EncodeJson(absl::FunctionRef<void(Encoder&)> document, Sink& sink);

}  // namespace profconv::otlp

#endif  // PROFCONV_EXPORT_OTLP_ENCODER_H_
