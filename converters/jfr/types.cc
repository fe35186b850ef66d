// A metadata record is a table of strings and a tree of elements that refer to them:
//
//   root > metadata > class(id, name) > field(name, class, constantPool, dimension) > annotation

#include "converters/jfr/types.h"

#include <utility>

#include "absl/strings/numbers.h"

namespace profconv::jfr {
namespace {

// Of elements, and of values that hold others in place. Real files reach 5.
constexpr int kMaxDepth = 16;
constexpr size_t kMaxFields = 4096;
constexpr size_t kMaxStringSize = 65535;

struct Element {
  absl::string_view name;
  std::vector<std::pair<absl::string_view, absl::string_view>> attributes;
  std::vector<Element> children;

  absl::string_view operator[](absl::string_view key) const {
    for (const auto& attribute : attributes) {
      if (attribute.first == key) return attribute.second;
    }
    return "";
  }

  std::optional<uint64_t> Id(absl::string_view key) const {
    int64_t id = 0;
    return absl::SimpleAtoi((*this)[key], &id) ? std::optional<uint64_t>(id) : std::nullopt;
  }
};

Element ReadElement(Cursor& cursor, const std::vector<std::string>& strings, int depth) {
  const auto string = [&]() -> absl::string_view {
    const uint64_t index = cursor.Varint();
    if (index < strings.size()) return strings[index];
    cursor.Fail();
    return "";
  };
  if (depth > kMaxDepth) cursor.Fail();
  Element element;
  element.name = string();
  for (uint64_t left = cursor.Count(); left > 0 && cursor.ok(); --left) {
    const absl::string_view key = string();
    element.attributes.emplace_back(key, string());
  }
  for (uint64_t left = cursor.Count(); left > 0 && cursor.ok(); --left) {
    element.children.push_back(ReadElement(cursor, strings, depth + 1));
  }
  return element;
}

Encoding EncodingOf(absl::string_view type) {
  if (type == "long" || type == "int" || type == "short" || type == "char") {
    return Encoding::kVarint;
  }
  if (type == "boolean" || type == "byte") return Encoding::kByte;
  if (type == "float") return Encoding::kFloat;
  if (type == "double") return Encoding::kDouble;
  return type == "java.lang.String" ? Encoding::kString : Encoding::kFields;
}

// Only the annotation jdk.jfr.Timespan has these values.
int64_t UnitOf(const Element& field) {
  for (const Element& annotation : field.children) {
    const absl::string_view unit = annotation["value"];
    if (unit == "NANOSECONDS") return 1;
    if (unit == "MICROSECONDS") return 1'000;
    if (unit == "MILLISECONDS") return 1'000'000;
    if (unit == "SECONDS") return 1'000'000'000;
  }
  return 0;
}

void SkipField(const Field& field, Cursor& cursor, int depth);

void SkipItem(Encoding encoding, const Type& type, Cursor& cursor, int depth) {
  switch (encoding) {
    case Encoding::kVarint:
      cursor.Varint();
      return;
    case Encoding::kByte:
      cursor.Byte();
      return;
    case Encoding::kFloat:
    case Encoding::kDouble:
      cursor.Bytes(encoding == Encoding::kFloat ? 4 : 8);
      return;
    case Encoding::kString:
      cursor.String(nullptr);
      return;
    case Encoding::kFields:
      // Nested values of no bytes could take any time to step over.
      if (depth > kMaxDepth || (depth > 0 && type.fields.empty())) cursor.Fail();
      for (const Field& field : type.fields) {
        if (!cursor.ok()) return;
        if (field.encoding == Encoding::kVarint && !field.is_array) {
          cursor.Varint();
        } else {
          SkipField(field, cursor, depth + 1);
        }
      }
  }
}

void SkipField(const Field& field, Cursor& cursor, int depth) {
  for (uint64_t left = field.is_array ? cursor.Count() : 1; left > 0 && cursor.ok(); --left) {
    SkipItem(field.encoding, *field.type, cursor, depth);
  }
}

}  // namespace

size_t Type::Find(absl::string_view field) const {
  size_t at = 0;
  while (at < fields.size() && fields[at].name != field) ++at;
  return at;
}

std::optional<Types> Types::Parse(absl::string_view body) {
  Cursor cursor(body);
  for (int i = 0; i < 3; ++i) cursor.Varint();  // The time, the duration and an id.
  std::vector<std::string> strings;
  for (uint64_t left = cursor.Count(); left > 0 && cursor.ok(); --left) {
    cursor.String(&strings.emplace_back());
    if (strings.back().size() > kMaxStringSize) cursor.Fail();
  }
  const Element root = ReadElement(cursor, strings, 0);
  if (!cursor.ok()) return std::nullopt;

  Types types;
  std::vector<const Element*> classes;
  for (const Element& section : root.children) {
    for (const Element& element : section.children) {
      const std::optional<uint64_t> id = element.Id("id");
      if (element.name != "class" || !id) continue;
      const absl::string_view name = element["name"];
      types.types_.push_back({*id, classes.size(), std::string(name), EncodingOf(name)});
      classes.push_back(&element);
    }
  }
  for (const Type& type : types.types_) types.by_id_.try_emplace(type.id, &type);
  for (Type& type : types.types_) {
    for (const Element& element : classes[type.index]->children) {
      if (element.name != "field") continue;
      const std::optional<uint64_t> id = element.Id("class");
      const Type* const of = id ? types.Find(*id) : nullptr;
      if (of == nullptr || type.fields.size() == kMaxFields) return std::nullopt;
      const bool is_key = element["constantPool"] == "true";
      type.fields.push_back({std::string(element["name"]), of,
                             is_key ? Encoding::kVarint : of->encoding, is_key,
                             element["dimension"] == "1", UnitOf(element)});
    }
  }
  return types;
}

const Type* Types::Find(uint64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

const Type* Types::Find(absl::string_view name) const {
  for (const Type& type : types_) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

void Skip(const Type& type, Cursor& cursor) { SkipItem(type.encoding, type, cursor, 0); }

void Skip(const Field& field, Cursor& cursor) { SkipField(field, cursor, 1); }

uint64_t ReadRareNumber(const Field& field, Cursor& cursor) {
  if (!field.is_array && field.encoding == Encoding::kByte) return cursor.Byte();
  uint64_t bits = 0;
  if (!field.is_array && field.encoding == Encoding::kFloat) {
    for (int i = 0; i < 4; ++i) bits = bits << 8 | cursor.Byte();
  } else {
    Skip(field, cursor);
  }
  return bits;
}

}  // namespace profconv::jfr
