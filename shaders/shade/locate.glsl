// Finds the point that a pixel's ray meets on a known face. Gradients come from the face, not from neighbouring pixels.

#include "shade/fragment_list.glsl"
#include "resources/point.glsl"
#include "resources/vertex.glsl"

// Each times (x, y, 1) in pixels. A direction has a length of one along the view axis.
uniform mat3 u_rayOrigins;
uniform mat3 u_rayDirections;

struct Hit {
  uint draw;
  uvec3 indices;
  InstanceRecord instance;
  vec3 barycentrics;
  vec3 dx;  // of the barycentrics
  vec3 dy;
  vec3 direction;
  mat2x3 edges;    // from the first corner, divided by `size`
  mat2x3 inverse;  // dot products with these give the second and third barycentric, times `size`
  float size;
  vec3 normal;
};

#define MIX_CORNERS(by, member) (a.member * by.x + b.member * by.y + c.member * by.z)

vec3 allBarycentrics(vec2 last, float sum) { return vec3(sum - last.x - last.y, last); }

Corner cornerOf(Hit hit, int which) { return readCorner(hit.instance.firstTexel, hit.indices[which]); }

// A face's place and shape. `start` is its first corner.
Hit readFace(uint draw, uint face, out vec3 start, out mat2x3 edges) {
  Hit hit;
  hit.draw = draw;
  hit.indices = texelFetch(u_faces, int(face)).xyz;
  hit.instance = readInstanceRecord(u_instances, int(draw));
  vec3 first = cornerOf(hit, 0).position;
  start = placed(hit.instance, first);
  edges[0] = hit.instance.linear * (cornerOf(hit, 1).position - first);
  edges[1] = hit.instance.linear * (cornerOf(hit, 2).position - first);
  hit.size = max(largest(abs(edges[0]) + abs(edges[1])), 1e-30);  // keeps fourth powers of lengths in range
  hit.edges = edges OVER(hit.size);
  hit.dx = hit.dy = vec3(0.0);
#ifdef THIN
  hit.inverse = mat2x3(0.0);
#else
  vec3 area = cross(hit.edges[0], hit.edges[1]);
  hit.inverse = mat2x3(cross(hit.edges[1], area), cross(area, hit.edges[0])) OVER(max(dot(area, area), 1e-36));
  hit.normal = area * inversesqrt(max(dot(area, area), 1e-36));
#endif
  return hit;
}

// Möller and Trumbore: dot products with these give the barycentrics of a point's image along the ray.
mat2x3 projectionAlong(vec3 direction, mat2x3 edges, out float reciprocal) {
  vec3 across = cross(direction, edges[1]);
  reciprocal = 1.0 / awayFromZero(dot(edges[0], across), 1e-36);
  return mat2x3(across, cross(edges[0], direction)) * reciprocal;
}

Hit intersect(Fragment fragment) {
  vec3 start;
  mat2x3 edges;
  Hit hit = readFace(fragment.draw, fragment.face, start, edges);
  start -= u_rayOrigins * vec3(pixelOf(fragment), 1.0);
  hit.direction = u_rayDirections * vec3(pixelOf(fragment), 1.0);
#ifdef THIN
  // A line or a point: the nearest place to the ray.
  vec3 across = cross(hit.direction, hit.edges[0]);
  float along = saturate(dot(cross(start, hit.direction), across) / (max(dot(across, across), 1e-20) * hit.size));
  hit.barycentrics = vec3(1.0 - along, along, 0.0);
  hit.normal = -unit(hit.direction);
#else
  float reciprocal;
  mat2x3 alongRay = projectionAlong(hit.direction, edges, reciprocal);
  float depth = dot(start, cross(edges[1], edges[0])) * reciprocal;
  // A pixel's centre may lie outside a face that covers only some of its samples. Go a little way past the edge.
  hit.barycentrics = clamp(allBarycentrics((hit.direction * depth - start) * alongRay, 1.0), -0.25, 1e6);
  hit.barycentrics = hit.barycentrics OVER(hit.barycentrics.x + hit.barycentrics.y + hit.barycentrics.z);
  hit.dx = allBarycentrics((u_rayOrigins[0] + u_rayDirections[0] * depth) * alongRay, 0.0);
  hit.dy = allBarycentrics((u_rayOrigins[1] + u_rayDirections[1] * depth) * alongRay, 0.0);
#endif
  return hit;
}

// Hanika 2021, "Hacking the shadow terminator": lifts the point over the tangent plane of each corner.
vec3 liftOver(vec3 offset, vec3 normal) { return -min(dot(offset, normal), 0.0) * normal; }

Point describe(Hit hit, vec3 barycentrics) {
  Corner a = cornerOf(hit, 0);
  Corner b = cornerOf(hit, 1);
  Corner c = cornerOf(hit, 2);
  Point point;
  point.local = MIX_CORNERS(barycentrics, position);
  vec3 localOffset = (b.position - a.position) * barycentrics.y + (c.position - a.position) * barycentrics.z;
  vec3 offset = hit.instance.linear * localOffset;
  point.position = placed(hit.instance, a.position) + offset;
  point.view = -unit(hit.direction);
  point.color = max(MIX_CORNERS(barycentrics, color), 0.0) * tintOf(hit.instance);
  for (int set = 0; set < UV_SETS; ++set) {
    point.uv[set].at = MIX_CORNERS(barycentrics, uv[set]);
    point.uv[set].dx = MIX_CORNERS(hit.dx, uv[set]);
    point.uv[set].dy = MIX_CORNERS(hit.dy, uv[set]);
  }

  point.scale = abs(hit.instance.scale);
  mat3 m = hit.instance.linear OVER(point.scale);
  mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  float mirror = hit.instance.scale < 0.0 ? -1.0 : 1.0;
  float side = dot(hit.normal, hit.direction) < 0.0 ? 1.0 : -1.0;
  point.faceNormal = point.normal = hit.normal * side;
  point.rounding = vec3(0.0);
  point.normalSpread = 0.0;
#ifdef THIN
  side = mirror * sign(dot(cofactors * a.normal, point.view) * mirror + 1e-9);
#endif
#ifdef SMOOTH
  // The cofactors turn normals over under a mirror, and so does the winding that `side` is measured from.
  point.normal = unit(cofactors * MIX_CORNERS(barycentrics, normal) * side + point.faceNormal * 1e-12);
  vec3 normalDx = MIX_CORNERS(hit.dx, normal);
  vec3 normalDy = MIX_CORNERS(hit.dy, normal);
  point.normalSpread = dot(normalDx, normalDx) + dot(normalDy, normalDy);
  mat3 normals = mat3(unit(cofactors * a.normal), unit(cofactors * b.normal), unit(cofactors * c.normal)) * side;
  point.rounding = mat3(liftOver(offset, normals[0]), liftOver(offset - hit.edges[0] * hit.size, normals[1]),
                        liftOver(offset - hit.edges[1] * hit.size, normals[2])) * barycentrics * 0.5;
#endif

  mat2 uvEdges = mat2(b.uv[TANGENT_UV] - a.uv[TANGENT_UV], c.uv[TANGENT_UV] - a.uv[TANGENT_UV]);
  point.uvGradient = hit.inverse * transpose(uvEdges) * (point.scale / hit.size);
  float seenFromFront = side * mirror;
#ifdef TANGENTS
  vec3 alongU = m * MIX_CORNERS(barycentrics, tangent);
  float handedness = a.handedness * mirror * seenFromFront;
#else
  float uvArea = determinant(uvEdges) < 0.0 ? -1.0 : 1.0;
  vec3 alongU = unit(hit.edges * vec2(uvEdges[1].y, -uvEdges[0].y)) * uvArea + hit.edges[0] * 1e-5;
  float handedness = -uvArea * side;
#endif
  // On a back face all three axes turn over, as glTF asks.
  point.tangent = unit(alongU - point.normal * dot(alongU, point.normal)) * seenFromFront;
  point.bitangent = cross(point.normal, point.tangent) * handedness;
  return point;
}
