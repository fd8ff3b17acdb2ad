#include "load/gltf/accessors.h"

#include <cstring>

namespace limn::gltf {
namespace {

/// Converts `count` elements. `place` gives the source and destination index of each.
template <class Number, class Place>
void convert(const Accessors::Source& source, int type, bool normalized, size_t width, size_t count, Number* out,
             size_t slots, const Place& place) {
  with_component_type(type, [&]<class Stored>(Stored value) {
    const float scale = normalized && std::is_integral_v<Stored> ? float(std::numeric_limits<Stored>::max()) : 0;
    for (size_t i = 0; i < count; ++i) {
      const auto [from, to] = place(i);
      for (size_t k = 0; k < width; ++k) {
        if (source.data != nullptr)
          std::memcpy(&value, source.data + from * source.stride + k * sizeof value, sizeof value);
        if constexpr (std::is_integral_v<Number>) {
          out[to * slots + k] =
              Number(std::is_integral_v<Stored> || (value >= 0 && double(value) < 4e9) ? int64_t(value) : -1);
        } else {
          out[to * slots + k] = scale == 0 ? float(value) : std::max(float(value) / scale, -1.0F);
        }
      }
    }
  });
}

}  // namespace

void Accessors::substitute(int index, int type, size_t count, Bytes data) {
  accessors_[index].componentType = type;
  accessors_[index].count = count;
  substitutes_[index] = std::move(data);
}

Accessors::Source Accessors::in_view(Field asker, int view, size_t offset, size_t count, size_t element_bytes) {
  const ByteView bytes = container_.view(view);
  const Field given = container_.root()["bufferViews"].item(view)["byteStride"];
  const size_t stride = std::max<size_t>(given ? given.integer(0, 252) : 0, element_bytes);
  const size_t end = count == 0 ? offset : offset + (count - 1) * stride + element_bytes;
  if (end > bytes.size()) asker.fail("it reads up to byte {} of buffer view {}, which has {}", end, view, bytes.size());
  return {bytes.data() + offset, stride};
}

Accessors::Source Accessors::locate(int index, size_t slots, std::span<const uint32_t> only) {
  const tinygltf::Accessor& accessor = accessors_[index];
  const bool fits = (width(index) == slots || (slots == 4 && width(index) == 3)) && accessor.type != TINYGLTF_TYPE_MAT2;
  if (!fits) field(index)["type"].fail("this use needs {} components, not {}", slots, width(index));
  const size_t element_bytes = width(index) * tinygltf::GetComponentSizeInBytes(accessor.componentType);
  Source source{nullptr, element_bytes};
  if (substitutes_.contains(index)) {
    source.data = substitutes_[index].data();
  } else if (accessor.bufferView >= 0) {
    source = in_view(field(index), accessor.bufferView, accessor.byteOffset, accessor.count, element_bytes);
  }
  container_.spend(field(index), (only.empty() ? accessor.count : only.size()) +
                                     (accessor.sparse.isSparse ? accessor.sparse.count : 0));
  return source;
}

template <class Number>
void Accessors::fill(int index, const Source& source, std::span<const uint32_t> only, Number* out, size_t slots) {
  const tinygltf::Accessor& accessor = accessors_[index];
  const size_t count = only.empty() ? accessor.count : only.size();
  if (count == 0) return;
  const int native = std::is_integral_v<Number> ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
  if (source.data != nullptr && only.empty() && accessor.componentType == native && width(index) == slots &&
      source.stride == slots * 4) {
    std::memcpy(out, source.data, count * source.stride);
  } else {
    convert(source, accessor.componentType, accessor.normalized, width(index), count, out, slots,
            [&](size_t i) { return std::pair<size_t, size_t>(only.empty() ? i : only[i], i); });
  }
  if (!accessor.sparse.isSparse) return;

  const auto& sparse = accessor.sparse;
  const Field asker = field(index)["sparse"];
  const Source places = in_view(asker, sparse.indices.bufferView, sparse.indices.byteOffset, sparse.count,
                                tinygltf::GetComponentSizeInBytes(sparse.indices.componentType));
  const Source values = in_view(asker, sparse.values.bufferView, sparse.values.byteOffset, sparse.count,
                                width(index) * tinygltf::GetComponentSizeInBytes(accessor.componentType));
  std::vector<uint32_t> targets(sparse.count);
  convert(places, sparse.indices.componentType, false, 1, targets.size(), targets.data(), 1,
          [](size_t i) { return std::pair(i, i); });
  std::vector<std::pair<size_t, size_t>> moves;
  for (size_t i = 0; i < targets.size(); ++i) {
    if (targets[i] >= accessor.count)
      asker.fail("index {} is past the accessor's {} elements", targets[i], accessor.count);
    const auto kept = std::ranges::lower_bound(only, targets[i]);
    if (only.empty()) moves.emplace_back(i, targets[i]);
    if (kept != only.end() && *kept == targets[i]) moves.emplace_back(i, kept - only.begin());
  }
  convert(values, accessor.componentType, accessor.normalized, width(index), moves.size(), out, slots,
          [&](size_t i) { return moves[i]; });
}

template void Accessors::fill(int, const Source&, std::span<const uint32_t>, float*, size_t);
template void Accessors::fill(int, const Source&, std::span<const uint32_t>, uint32_t*, size_t);

std::vector<double> Accessors::read_numbers(int index, size_t element_width) {
  const Source source = locate(index, element_width, {});
  std::vector<float> numbers(count(index) * element_width, 1);
  fill(index, source, {}, numbers.data(), element_width);
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
    field(index).fail("it holds a value that is not a finite number");
  }
  return {numbers.begin(), numbers.end()};
}

}  // namespace limn::gltf
