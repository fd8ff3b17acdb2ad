#include "geometry/polygon.h"
#include "geometry/polyhedra.h"
#include "geometry/revolved.h"
#include "geometry/surfaces.h"
#include "image/heights.h"
#include "load/scene_file/tables.h"

namespace limn::scene_file {
namespace {

constexpr Number segment_count = whole(1, 8192);
constexpr Number side_count = whole(3, 8192);
constexpr Vector segment_counts{2, segment_count, true};
constexpr Vector extent2{2, not_negative, true};
constexpr Vector extent3{3, not_negative, true};

template <class Make>
void build(Properties& p, Shape& shape, bool solid, const Make& make) {
  if (!p.done()) return;
  shape.mesh = p.object().blame([&] {
    Mesh mesh = make();
    mesh.solid = solid;
    return seal(std::move(mesh));
  });
}

double length_property(Properties& p, std::string_view name, double value, std::string_view description) {
  p(name, value, not_negative, description);
  return value;
}

int sides_property(Properties& p) {
  int segments = 64;
  p("segments", segments, side_count, "Steps around the axis.");
  return segments;
}

void box(Properties& p, Shape& shape) {
  dvec3 size(1);
  int segments = 1;
  p("size", size, extent3, "Along X, Y and Z.");
  p("segments", segments, whole(1, 2048), "Steps along each edge.");
  build(p, shape, smallest(size) > 0, [&] { return box_mesh(size, segments); });
}

void plane(Properties& p, Shape& shape) {
  dvec2 size(1);
  ivec2 segments(1);
  p("size", size, extent2, "Along X and Z.");
  p("segments", segments, segment_counts, "Steps along X and Z.");
  build(p, shape, false, [&] { return plane_mesh(size, segments); });
}

void sprite(Properties& p, Shape& shape) {
  dvec2 size(1);
  p("size", size, extent2, "Width and height, in scene units.");
  shape.faces_camera = true;
  build(p, shape, false, [&] { return quad_mesh(size); });
}

void sphere(Properties& p, Shape& shape) {
  const double radius = length_property(p, "radius", 0.5, "Of the sphere.");
  const int segments = sides_property(p);
  build(p, shape, true, [&] { return sphere_mesh(radius, segments); });
}

template <bool Pointed>
void cylinder(Properties& p, Shape& shape) {
  const double radius = length_property(p, "radius", 0.5, "At the bottom.");
  std::optional<double> top;
  p("topRadius", top, not_negative, Pointed ? "Cuts the tip off. Default: 0." : "Default: `radius`.");
  const double height = length_property(p, "height", 1, "Along Y.");
  bool caps = true;
  p("caps", caps, Flag(), "Closes the ends.");
  const int segments = sides_property(p);
  build(p, shape, caps,
        [&] { return cylinder_mesh(radius, top.value_or(Pointed ? 0 : radius), height, caps, segments); });
}

void capsule(Properties& p, Shape& shape) {
  const double radius = length_property(p, "radius", 0.25, "Of the body and of its round ends.");
  const double height = length_property(p, "height", 1, "From tip to tip, along Y.");
  const int segments = sides_property(p);
  build(p, shape, true, [&] { return capsule_mesh(radius, height, segments); });
}

void torus(Properties& p, Shape& shape) {
  const double radius = length_property(p, "radius", 0.5, "From the axis to the middle of the tube.");
  const double tube = length_property(p, "tube", 0.2, "The tube's radius.");
  const int segments = sides_property(p);
  build(p, shape, true, [&] { return torus_mesh(radius, tube, segments); });
}

template <int Faces>
void polyhedron(Properties& p, Shape& shape) {
  const double radius = length_property(p, "radius", 0.5, "From the centre to each corner.");
  build(p, shape, true, [&] { return polyhedron_mesh(Faces, radius); });
}

void lathe(Properties& p, Shape& shape) {
  std::vector<dvec2> points;
  bool smooth = false;
  p("points", points, list_of(vector2, 2), "The profile, as radius and height. It is not moved to the origin.");
  p.required();
  p("smooth", smooth, Flag(), "Runs a Catmull-Rom curve through the points.");
  const int segments = sides_property(p);
  build(p, shape, false, [&] {
    if (!smooth) return lathe_mesh(points, segments);
    Curve curve;
    for (const dvec2& point : points) curve.points.emplace_back(point, 0);
    const std::vector<dvec3> samples = sample_curve(curve, 12 * int(points.size()));
    return lathe_mesh({samples.begin(), samples.end()}, segments);
  });
}

void tube(Properties& p, Shape& shape) {
  Curve curve;
  std::optional<double> end_radius;
  int segments = 128;
  int sides = 24;
  curve_properties(p, curve);
  const double radius = length_property(p, "radius", 0.1, "At the start.");
  p("endRadius", end_radius, not_negative, "At the end. Default: `radius`.");
  p("segments", segments, segment_count, "Steps along the curve.");
  p("sides", sides, side_count, "Steps around it.");
  build(p, shape, true, [&] { return tube_mesh(curve, {radius, end_radius.value_or(radius)}, segments, sides); });
}

constexpr Custom<dvec4> weighted_point{
    [](Catalogue& catalogue) -> Type {
      return {"[x, y, z] or [x, y, z, weight]",
              any_of({vector3.type(catalogue), Vector{4, {}}.type(catalogue)}).schema};
    },
    [](Field field, Reading& reading, dvec4& point) {
      const Numbers numbers = changing_numbers(field, reading, [](Field leaf) {
        Numbers given = Vector{leaf.is_list() && leaf.size() == 4 ? 4U : 3U, {}}.plain(leaf);
        given.resize(4, 1);
        if (given[3] <= 0) leaf.item(3).expected("a weight above 0");
        return given;
      });
      point = {numbers[0], numbers[1], numbers[2], numbers[3]};
    }};

template <bool Nurbs>
void patch(Properties& p, Shape& shape) {
  constexpr int highest_degree = 31;
  Patch surface;
  ivec2 segments(32);
  p("points", surface.rows, list_of(list_of(weighted_point, 2), 2),
    "Rows of control points. Seen from the front, u runs right along a row, and v down.");
  p.required();
  if (Nurbs) {
    p("degree", surface.degree, Vector{2, whole(1, highest_degree), true},
      "In u and v; at most one less than the points.");
    p("knotsU", surface.knots_u, list_of(any_number),
      "As many as a row's points plus the degree plus 1. Default: even, and clamped to the ends.");
    p("knotsV", surface.knots_v, list_of(any_number), "Likewise, for the rows.");
  } else {
    surface.degree = ivec2(highest_degree);
  }
  p("segments", segments, Vector{2, whole(1, 1024), true}, "Steps in u and v.");
  build(p, shape, false, [&] { return patch_mesh(surface, segments); });
}

void polygon(Properties& p, Shape& shape) {
  Contour outline;
  std::vector<Contour> contours;
  p("points", outline, list_of(vector2, 3),
    "The outline in X and Y, in either direction. It is not moved to the origin.");
  p.required();
  p("holes", contours, list_of(list_of(vector2, 3)), "Outlines that are cut out. Default: none.");
  const double depth = length_property(p, "depth", 0, "Extrudes it along Z, half to each side.");
  contours.insert(contours.begin(), outline);
  build(p, shape, depth > 0, [&] { return polygon_mesh(contours, depth); });
}

void text(Properties& p, Shape& shape) {
  std::string words;
  Field font;
  TextLayout layout;
  int align = 1;
  p("text", words, Text(), "One or more lines.");
  p.required();
  p("font", font, file_name, "A TrueType or OpenType font. Default: DejaVu Sans.");
  p("size", layout.size, positive, "The height of an em.");
  p("depth", layout.depth, not_negative, "Extrudes it along Z, half to each side.");
  p("align", align, Choice{"left|center|right"}, "How lines of different lengths line up.");
  p("lineHeight", layout.line_height, any_number, "From one baseline to the next, in ems.");
  p("segments", layout.curve_steps, whole(1, 64), "Steps along each curve of a glyph.");
  layout.align = align / 2.0;
  build(p, shape, layout.depth > 0, [&] {
    return text_mesh(Font(p.reading().assets.bytes(font ? path_from(font) : default_font())), words, layout);
  });
}

void terrain(Properties& p, Shape& shape) {
  dvec3 size(10, 2, 10);
  ivec2 segments(128);
  Field file;
  Noise noise;
  Ramp colors;
  p("size", size, extent3, "Along X, from the lowest possible height to the highest, and along Z.");
  p("segments", segments, segment_counts, "Steps along X and Z.");
  p("file", file, file_name, "A height image, of 8 or 16 bits, with white highest. Default: noise.");
  noise_properties(p, noise);
  p("colors", colors, list_of(Color(), 1), "Vertex colours by height, from lowest to highest. Default: none.");
  build(p, shape, false, [&] {
    const Heights image = file ? decode_heights(p.reading().assets.bytes(path_from(file))) : Heights();
    Mesh mesh = terrain_mesh(size, segments, [&](dvec2 uv) { return file ? height_at(image, uv) : noise.at(uv); });
    for (size_t i = 0; !colors.empty() && i < mesh.positions.size(); ++i) {
      mesh.colors.push_back(ramp_at(colors, size.y > 0 ? mesh.positions[i].y / size.y + 0.5 : 0));
    }
    return mesh;
  });
}

const Tagged<Shape> shapes{{
    {"box", "A box.", box},
    {"plane", "A rectangle that lies flat and faces up.", plane},
    {"sphere", "A sphere.", sphere},
    {"cylinder", "A cylinder around Y.", cylinder<false>},
    {"cone", "A cone that points up.", cylinder<true>},
    {"capsule", "A cylinder with round ends.", capsule},
    {"torus", "A ring around Y.", torus},
    {"tetrahedron", "The regular solid with 4 faces.", polyhedron<4>},
    {"cube", "The regular solid with 6 faces.", polyhedron<6>},
    {"octahedron", "The regular solid with 8 faces.", polyhedron<8>},
    {"dodecahedron", "The regular solid with 12 faces.", polyhedron<12>},
    {"icosahedron", "The regular solid with 20 faces.", polyhedron<20>},
    {"lathe", "A profile turned around Y.", lathe},
    {"tube", "A tube along a curve.", tube},
    {"bezier", "A Bézier patch of up to 32 by 32 points.", patch<false>},
    {"nurbs", "A NURBS patch.", patch<true>},
    {"polygon", "A polygon that faces +Z. It may be concave and have holes.", polygon},
    {"text", "Text that faces +Z.", text},
    {"terrain", "A landscape from a height image or from noise.", terrain},
    {"sprite", "A rectangle that always faces the camera.", sprite},
    {"mesh", "Vertices that you list yourself.", inline_mesh_properties},
}};

}  // namespace

void curve_properties(Properties& p, Curve& curve) {
  p("points", curve.points, list_of(vector3, 2), "For `bezier`: a start, then two controls and an end for each piece.");
  p.required();
  p("curve", curve.type, Choice{"catmullRom|bezier|linear"}, "`catmullRom` passes smoothly through every point.");
  p("closed", curve.closed, Flag(), "Returns to the start.");
}

constinit const Custom<Shape> shape_codec{[](Catalogue& catalogue) { return shapes.type(catalogue); },
                                          [](Field field, Reading& reading, Shape& shape) {
                                            shape = *reading.remembered(field, 0, [&] {
                                              Shape made;
                                              shapes.read(field, reading, made);
                                              return std::make_shared<const Shape>(made);
                                            });
                                          }};

}  // namespace limn::scene_file
