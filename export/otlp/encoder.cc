#include "export/otlp/encoder.h"

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "base/json/writer.h"
#include "base/protobuf/field_writer.h"
#include "base/status.h"
#include "base/text.h"

namespace profconv::otlp {
namespace {

class BinaryEncoder final : public Encoder {
 public:
  absl::Status Run(absl::FunctionRef<void(Encoder&)> document, Sink& sink) {
    document(*this);
    out_.Clear();
    sink_ = &sink;
    document(*this);
    Flush();
    return status_;
  }

  void Index(Name name, uint32_t index) override { out_.Number(name.number, index); }
  void Signed(Name name, int64_t number) override { out_.NumberOrZero(name.number, number); }
  void Unsigned(Name name, uint64_t number) override { out_.Number(name.number, number); }
  void Time(Name name, int64_t nanos) override { out_.Fixed(name.number, nanos); }
  void Text(Name name, absl::string_view text) override {
    out_.Bytes(name.number, ToValidUtf8(text));
  }
  void Bytes(Name name, absl::string_view bytes) override { out_.Bytes(name.number, bytes); }
  void Indices(Name name, absl::Span<const uint32_t> indices) override {
    out_.Packed(name.number, indices);
  }
  void Numbers(Name name, absl::Span<const int64_t> numbers) override {
    out_.Packed(name.number, numbers);
  }
  void Times(Name name, absl::Span<const int64_t> nanos) override {
    out_.PackedFixed(name.number, nanos);
  }

  void Texts(Name name, size_t count, absl::FunctionRef<absl::string_view(size_t)> text) override {
    for (size_t i = 0; i < count; ++i) {
      Text(name, text(i));
      FlushIfFull();
    }
  }

  void Message(Name name, Content content, Size size) override {
    if (size == kSmall) {
      ++small_depth_;
      out_.Nested(name.number, content);
      --small_depth_;
    } else if (sink_ != nullptr) {
      out_.Header(name.number, sizes_[next_size_++]);
      content();
    } else {
      const size_t slot = sizes_.size();
      const uint64_t start = sizes_.emplace_back(position());
      content();
      sizes_[slot] = position() - start;
      out_.Header(name.number, sizes_[slot]);  // Only its size counts here.
    }
    FlushIfFull();
  }

  void Messages(Name name, size_t count, Item item, Size size) override {
    for (size_t i = 0; i < count && status_.ok(); ++i) Message(name, [&] { item(i); }, size);
  }

 private:
  static constexpr size_t kPieceSize = size_t{256} << 10;

  uint64_t position() { return flushed_ + out_.bytes().size(); }

  void FlushIfFull() {
    if (small_depth_ == 0 && out_.bytes().size() >= kPieceSize) Flush();
  }

  void Flush() {
    if (sink_ != nullptr && status_.ok()) status_ = sink_->Write(out_.bytes());
    flushed_ = position();
    out_.Clear();
  }

  protobuf::FieldWriter out_{kPieceSize};
  Sink* sink_ = nullptr;  // Null while measuring.
  absl::Status status_;
  uint64_t flushed_ = 0;
  int small_depth_ = 0;
  std::vector<uint64_t> sizes_;  // Of the large messages, as they start.
  size_t next_size_ = 0;
};

// Numbers of 64 bits are strings, and bytes are hex.
class JsonEncoder final : public Encoder {
 public:
  explicit JsonEncoder(json::Writer& out) : out_(out) {}

  void Index(Name name, uint32_t index) override {
    if (index != 0) out_.Key(name.json).Uint(index);
  }
  void Signed(Name name, int64_t number) override { Text(name, absl::StrCat(number)); }
  void Unsigned(Name name, uint64_t number) override {
    if (number != 0) Text(name, absl::StrCat(number));
  }
  void Time(Name name, int64_t nanos) override { Unsigned(name, nanos); }
  void Text(Name name, absl::string_view text) override { out_.Key(name.json).String(text); }
  void Bytes(Name name, absl::string_view bytes) override {
    Text(name, absl::BytesToHexString(bytes));
  }

  void Indices(Name name, absl::Span<const uint32_t> indices) override {
    List(name, indices.size(), [&](size_t i) { out_.Uint(indices[i]); });
  }
  void Numbers(Name name, absl::Span<const int64_t> numbers) override {
    List(name, numbers.size(), [&](size_t i) { out_.String(absl::StrCat(numbers[i])); });
  }
  void Times(Name name, absl::Span<const int64_t> nanos) override { Numbers(name, nanos); }
  void Texts(Name name, size_t count, absl::FunctionRef<absl::string_view(size_t)> text) override {
    List(name, count, [&](size_t i) { out_.String(text(i)); });
  }

  void Message(Name name, Content content, Size /*size*/) override {
    out_.Key(name.json).BeginObject();
    content();
    out_.EndObject();
  }

  void Messages(Name name, size_t count, Item item, Size /*size*/) override {
    List(name, count, [&](size_t i) {
      out_.BeginObject();
      item(i);
      out_.EndObject();
    });
  }

 private:
  void List(Name name, size_t count, Item item) {
    if (count == 0) return;
    out_.Key(name.json).BeginArray();
    for (size_t i = 0; i < count && out_.ok(); ++i) item(i);
    out_.EndArray();
  }

  json::Writer& out_;
};

}  // namespace

absl::Status EncodeBinary(absl::FunctionRef<void(Encoder&)> document, Sink& sink) {
  return BinaryEncoder().Run(document, sink);
}

absl::Status EncodeJson(absl::FunctionRef<void(Encoder&)> document, Sink& sink) {
  json::Writer out(sink);
  JsonEncoder encoder(out.BeginObject());
  document(encoder);
  RETURN_IF_ERROR(out.EndObject().Finish());
  return sink.Write("\n");
}

}  // namespace profconv::otlp
