#pragma once

#include <type_traits>
#include <utility>

// Visits the fields of a plain struct, so that code which treats all alike need not list them again.
namespace limn {
namespace fields {

struct Anything {
  template <class Field>
  operator Field() const;
};

/// The most initialisers that the struct accepts.
template <class Struct, class... Given>
constexpr size_t count() {
  if constexpr (requires { Struct{Given()..., Anything()}; }) {
    return count<Struct, Given..., Anything>();
  } else {
    return sizeof...(Given);
  }
}

}  // namespace fields

/// Calls `visit` with all the fields of `value`, in order.
template <class Struct, class Visit>
void with_fields(Struct& value, const Visit& visit) {
  constexpr size_t count = fields::count<std::remove_const_t<Struct>>();
  static_assert(count >= 2 && count <= 12, "add a line for this number of fields");
#define LIMN_FIELDS(number, ...)     \
  if constexpr (count == (number)) { \
    auto& [__VA_ARGS__] = value;     \
    visit(__VA_ARGS__);              \
  }
  LIMN_FIELDS(2, a, b)
  LIMN_FIELDS(3, a, b, c)
  LIMN_FIELDS(4, a, b, c, d)
  LIMN_FIELDS(5, a, b, c, d, e)
  LIMN_FIELDS(6, a, b, c, d, e, f)
  LIMN_FIELDS(7, a, b, c, d, e, f, g)
  LIMN_FIELDS(8, a, b, c, d, e, f, g, h)
  LIMN_FIELDS(9, a, b, c, d, e, f, g, h, i)
  LIMN_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  LIMN_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  LIMN_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
#undef LIMN_FIELDS
}

}  // namespace limn
