#pragma once

// Saves and loads state through one function, so that each class lists its state once. See docs/checkpoints.md.

#include <cstdint>
#include <cstring>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace lockstep::script {

/// A tree of named values that says what it holds, so that it can be compared without being understood.
struct Field {
  /// The letters are those of the stored form.
  enum class Kind : char { integers = 'i', reals = 'f', text = 's', record = 'r', list = 'l' };

  std::string name = {};  ///< empty in a list
  Kind kind = Kind::record;
  std::string bytes = {};          ///< the text, or eight little-endian bytes for each number
  std::vector<Field> fields = {};  ///< of a record or a list

  /// Null if there is none.
  const Field* find(std::string_view field_name) const;

  std::size_t number_count() const { return bytes.size() / sizeof(double); }

  template <class Number>
  Number number(std::size_t index) const {
    Number value;
    std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
    return value;
  }

  bool operator==(const Field&) const = default;
};

std::string encode(const Field& field);

/// Throws Error where the bytes make no sense. It takes memory only in step with the bytes that it reads.
Field decode(std::string_view bytes);

/// Names are for ever. On loading, a field that is missing leaves its value as it is and one that is not asked for is
/// passed over, so a record can grow. A field of the wrong kind, length or range throws Error.
///
/// A value is a number, a string, a pair, an optional, a map, a sequence, or a class with `void archive(Archive&)` or a
/// free `archive_fields(Archive&, Class&)`. Reals keep every bit, and need not be finite.
class Archive {
 public:
  static Archive saving(Field& record) { return {&record, nullptr, {}}; }
  static Archive loading(const Field& record) { return {nullptr, &record, record.name}; }

  bool is_loading() const { return source_ != nullptr; }

  /// Whether a loading archive has the field.
  bool has(std::string_view name) const { return is_loading() && source_->find(name) != nullptr; }

  template <class Value>
  Archive& operator()(std::string_view name, Value& value) {
    return with_field(name, [&](Archive& inner) { inner.transfer(value); });
  }

  /// For a sequence, or a sequence of them, whose lengths the definition has settled already.
  template <class Sequence>
  Archive& same_shape(std::string_view name, Sequence& values) {
    return with_field(name, [&](Archive& inner) {
      inner.keeps_shape_ = true;
      inner.transfer(values);
    });
  }

  /// An integer or an enumerator that must lie in a range, both ends included.
  template <class Value>
  Archive& within(std::string_view name, Value& value, std::type_identity_t<Value> least,
                  std::type_identity_t<Value> most) {
    auto number = static_cast<std::int64_t>(value);
    (*this)(name, number);
    require(number >= static_cast<std::int64_t>(least) && number <= static_cast<std::int64_t>(most), name);
    value = static_cast<Value>(number);
    return *this;
  }

  /// A count that is kept in a real.
  Archive& whole_number(std::string_view name, double& count) {
    constexpr std::int64_t kLargestExact = std::int64_t{1} << 53;
    auto number = static_cast<std::int64_t>(count);
    within(name, number, 0, kLargestExact);
    count = static_cast<double>(number);
    return *this;
  }

  /// An enumerator, by its name.
  template <class Enum>
  Archive& choice(std::string_view name, Enum& value, std::span<const std::string_view> names) {
    value = static_cast<Enum>(choose(name, static_cast<std::size_t>(value), names));
    return *this;
  }

  /// A record of what `layout(Archive&)` lists. On loading it is not called if there is no such field.
  template <class Layout>
  Archive& record(std::string_view name, const Layout& layout) {
    return with_field(name, [&](Archive& inner) {
      inner.expect(Field::Kind::record);
      layout(inner);
    });
  }

  /// A list with a record for each item, of what `layout(Archive&, Item&)` lists.
  template <class Sequence, class Layout>
  Archive& list(std::string_view name, Sequence& items, const Layout& layout) {
    return with_field(name, [&](Archive& inner) {
      inner.transfer_items(items, [&](Archive& one, auto& item) {
        one.expect(Field::Kind::record);
        layout(one, item);
      });
    });
  }

  /// On loading, throws Error that names the field unless the condition holds.
  void require(bool holds, std::string_view name) const;

 private:
  template <class Number>
  using Stored = std::conditional_t<std::is_floating_point_v<Number>, double, std::int64_t>;

  Archive(Field* target, const Field* source, std::string path)
      : target_(target), source_(source), path_(std::move(path)) {}

  /// Nothing if a loading archive has no such field. A saving one must be done with before the next is made.
  std::optional<Archive> enter(std::string_view name);
  Archive item(std::size_t index);
  void expect(Field::Kind kind);
  void transfer_text(std::string& text);
  std::size_t choose(std::string_view name, std::size_t index, std::span<const std::string_view> names);
  [[noreturn]] void fail(std::string_view fault) const;

  template <class Function>
  Archive& with_field(std::string_view name, const Function& function) {
    if (std::optional<Archive> inner = enter(name)) function(*inner);
    return *this;
  }

  template <class Value>
  void transfer(Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      std::span<Value, 1> one(&value, 1);
      transfer_numbers(one);
    } else if constexpr (std::is_same_v<Value, std::string>) {
      transfer_text(value);
    } else if constexpr (requires { value.archive(*this); }) {
      expect(Field::Kind::record);
      value.archive(*this);
    } else if constexpr (requires { archive_fields(*this, value); }) {
      expect(Field::Kind::record);
      archive_fields(*this, value);
    } else if constexpr (requires { value.second; }) {
      expect(Field::Kind::record);
      (*this)("first", value.first)("second", value.second);
    } else if constexpr (requires { value.has_value(); }) {
      transfer_optional(value);
    } else if constexpr (requires { typename Value::mapped_type; }) {
      std::vector<std::pair<typename Value::key_type, typename Value::mapped_type>> entries(value.begin(), value.end());
      transfer(entries);
      if (is_loading()) value = Value(entries.begin(), entries.end());
    } else if constexpr (requires { value.component; }) {
      std::span components(value.component);
      transfer_numbers(components);
    } else if constexpr (std::is_arithmetic_v<typename Value::value_type>) {
      transfer_numbers(value);
    } else {
      transfer_items(value, [](Archive& one, auto& element) { one.transfer(element); });
    }
  }

  template <class Value>
  void transfer_optional(std::optional<Value>& value) {
    expect(Field::Kind::list);
    if (is_loading() && source_->fields.empty()) value.reset();
    if (is_loading() && !source_->fields.empty() && !value) value.emplace();
    if (value) item(0).transfer(*value);
  }

  template <class Sequence>
  void take_length(Sequence& items, std::size_t length) const {
    if constexpr (requires { items.resize(length); }) {
      if (!keeps_shape_) items.resize(length);
    }
    if (items.size() != length) fail("has the wrong length");
  }

  template <class Sequence>
  void transfer_numbers(Sequence& numbers) {
    using Number = typename Sequence::value_type;
    expect(std::is_floating_point_v<Number> ? Field::Kind::reals : Field::Kind::integers);
    if (is_loading()) {
      take_length(numbers, source_->number_count());
      for (std::size_t index = 0; index < numbers.size(); ++index) numbers[index] = load_number<Number>(index);
      return;
    }
    target_->bytes.resize(numbers.size() * sizeof(Stored<Number>));
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      const auto stored = static_cast<Stored<Number>>(numbers[index]);
      std::memcpy(target_->bytes.data() + index * sizeof stored, &stored, sizeof stored);
    }
  }

  template <class Number>
  Number load_number(std::size_t index) const {
    const auto stored = source_->number<Stored<Number>>(index);
    if constexpr (std::is_integral_v<Number> && sizeof(Number) < sizeof stored) {
      using Limits = std::numeric_limits<Number>;
      if (stored < std::int64_t{Limits::min()} || stored > std::int64_t{Limits::max()}) fail("is out of range");
    }
    return static_cast<Number>(stored);
  }

  template <class Sequence, class Each>
  void transfer_items(Sequence& items, const Each& each) {
    expect(Field::Kind::list);
    if (is_loading()) take_length(items, source_->fields.size());
    for (std::size_t index = 0; index < items.size(); ++index) {
      Archive one = item(index);
      each(one, items[index]);
    }
  }

  Field* target_;
  const Field* source_;
  std::string path_;  // for messages
  bool keeps_shape_ = false;
};

/// The bytes of a record of what `layout(Archive&)` lists.
template <class Layout>
std::string save_record(const Layout& layout) {
  Field record;
  Archive archive = Archive::saving(record);
  layout(archive);
  return encode(record);
}

template <class Layout>
void load_record(std::string_view bytes, const Layout& layout) {
  const Field record = decode(bytes);
  Archive archive = Archive::loading(record);
  layout(archive);
}

}  // namespace lockstep::script
