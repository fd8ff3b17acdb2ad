#include "load/meshes/stl.h"

#include <cstring>

#include "geometry/topology.h"
#include "image/srgb.h"
#include "load/meshes/classic_material.h"
#include "load/meshes/model_builder.h"
#include "load/meshes/words.h"

namespace limn {
namespace {

constexpr size_t header_bytes = 84;
constexpr size_t facet_bytes = 50;

template <class Value>
Value value_at(ByteView file, size_t offset) {
  Value value;
  std::memcpy(&value, &file[offset], sizeof value);
  return value;
}

/// A binary file may start with "solid" too, but its count of facets is never four printable bytes.
bool is_text(ByteView file) {
  const std::string start = lower_case(std::string(as_text(file).substr(0, 512)));
  const auto is_control = [](uint8_t letter) { return letter < '\t'; };
  const bool is_utf16 = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  return is_utf16 || (std::ranges::none_of(start.substr(0, header_bytes + 12), is_control) &&
                      start.find("solid") != std::string::npos);
}

/// Each facet ends with five bits for each colour. Magics marks its files with "COLOR=" and a colour for the whole, has
/// red lowest, and sets the top bit for a facet without a colour. VisCAM has blue lowest, and sets it for one with.
std::vector<vec4> facet_colors(ByteView file, size_t count) {
  const size_t mark = as_text(file).substr(0, 80).find("COLOR=");
  const bool is_magics = mark < 72;
  const vec4 plain(is_magics ? srgb_to_linear(vec3(value_at<Rgba8>(file, mark + 6)) / 255.0F) : clay_material().color,
                   1);
  std::vector<vec4> colors(is_magics ? 3 * count : 0, plain);
  const auto word_of = [&](size_t facet) {
    return value_at<uint16_t>(file, header_bytes + (facet + 1) * facet_bytes - 2);
  };
  bool is_all_zero = true;
  for (size_t facet = 0; facet < count && is_all_zero; ++facet) is_all_zero = word_of(facet) == 0;
  for (size_t facet = 0; facet < count && !is_all_zero; ++facet) {
    const uint16_t word = word_of(facet);
    if ((word >> 15 != 0) == is_magics) continue;
    const vec3 fields = vec3(word & 31, word >> 5 & 31, word >> 10 & 31) / 31.0F;
    colors.resize(3 * count, plain);
    std::fill_n(&colors[3 * facet], 3,
                vec4(srgb_to_linear(is_magics ? fields : vec3(fields.z, fields.y, fields.x)), 1));
  }
  return colors;
}

Model read_binary(ByteView file, Companions& companions) {
  const size_t room = file.size() < header_bytes ? 0 : (file.size() - header_bytes) / facet_bytes;
  size_t count = file.size() < header_bytes ? 1 : value_at<uint32_t>(file, header_bytes - 4);
  if (count == 0) count = room;  // a program that streams its facets may never fill it in
  if (count > room)
    bad_input("the file is cut short or damaged: {} facets take {} bytes, not {}", count,
              header_bytes + facet_bytes * count, file.size());
  Mesh mesh;
  mesh.colors = facet_colors(file, count);
  mesh.faces.resize(count);
  PositionWelder welder(mesh.positions, count / 2);
  // The normal that comes first belongs to the facet, and is often zero.
  const auto position_of = [&](size_t facet, int corner) {
    return value_at<vec3>(file, header_bytes + facet * facet_bytes + (corner + 1) * sizeof(vec3));
  };
  for (size_t facet = 0; facet < count; ++facet) {
    for (int corner = 0; corner < 3; ++corner) {
      welder.prefetch(position_of(std::min(facet + 16, count - 1), corner));
      const vec3 position = position_of(facet, corner);
      mesh.faces[facet][corner] = mesh.colors.empty() ? welder.index_of(position) : welder.add(position);
    }
  }
  return ModelBuilder::of_mesh(std::move(mesh), dvec3(0), companions);
}

bool is_word(std::string_view word, std::string_view lower) {
  return std::ranges::equal(word, lower, [](char a, char b) { return (a | 0x20) == b; });
}

/// Reads one solid's facets, up to and with its end.
Mesh read_solid(std::string_view& text, LocalOrigin& origin) {
  Mesh mesh;
  PositionWelder welder(mesh.positions, 0);
  std::vector<uint32_t> corners;
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    if (is_word(word, "vertex")) {
      dvec3 position;
      for (int axis = 0; axis < 3; ++axis) {
        const std::string_view number = take_word(text);
        const std::optional<double> value = parse_real(number);
        if (!value)
          bad_input("{}", number.empty() ? "the file is cut short"
                                         : fmt::format("\"{}\" is not a number", number.substr(0, 40)));
        position[axis] = *value;
      }
      corners.push_back(welder.index_of(origin.local(position)));
      continue;
    }
    if (corners.size() >= 3) add_face(mesh, corners);
    if (corners.size() == 1 || corners.size() == 2)
      bad_input("a facet has only {} of its three vertices", corners.size());
    corners.clear();
    if (is_word(word.substr(0, 8), "endsolid") || is_word(word, "solid")) {  // or "end solid"
      take_line(text);
      return mesh;
    }
  }
  bad_input("the file is cut short: it does not end with endsolid");
}

Model read_text(ByteView file, Companions& companions) {
  const std::string_view whole = text_of(file);
  std::string_view text = whole;
  ModelBuilder builder(companions);
  LocalOrigin origin;
  // What follows the last solid is left alone.
  while (is_word(take_word(text).substr(0, 5), "solid")) try {
      std::string_view heading = text;
      const std::string_view name = trimmed(take_line(heading));
      const bool is_one_line = lower_case(std::string(name)).find("facet normal") != std::string::npos;
      if (!is_one_line) text = heading;
      Mesh mesh = read_solid(text, origin);
      const size_t material = builder.default_material(mesh);
      builder.set_mesh(builder.add_node(0, std::string(is_one_line ? "" : name)),
                       {builder.primitive(std::move(mesh), material, origin.get())});
    } catch (const Error& error) {
      fail(error.status(), "line {}: {}", line_number(whole, text), error.what());
    }
  if (builder.model.meshes.empty()) bad_input("it is text, but does not start with \"solid\"");
  return builder.finish();
}

}  // namespace

Model read_stl(ByteView file, Companions& companions) {
  Model model = is_text(file) ? read_text(file, companions) : read_binary(file, companions);
  model.z_up_as_input = true;
  return model;
}

}  // namespace limn
