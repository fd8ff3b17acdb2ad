// What a point sees along each of some fixed axes: the sky, or the light that leaves the next surface. For each axis,
// render/light_field.cpp lists the surfaces that a grid of parallel rays crosses.

uniform samplerBuffer u_axes;         // right, up, along, then the sky's flux from ahead and from behind
uniform usamplerBuffer u_rays;        // six rising depths of 16 bits, and where its crossings start
uniform usamplerBuffer u_crossings;   // the side of a surfel that faces the ray's start
uniform samplerBuffer u_surfelLights;  // for the two sides of each
uniform usamplerBuffer u_nearestAxis;    // for directions over an octahedron
uniform vec4 u_fieldNear;                // the centre of the fine grids, and 1 / their half extent
uniform vec4 u_fieldFar;                 // the same for grids that cover everything
uniform float u_fieldSide;
uniform int u_axisCount;
uniform int u_axisStride;  // this sample takes every so many axes
uniform int u_firstAxis;
uniform float u_axisWeight;
uniform vec2 u_fieldRandom;

struct Probe {
  vec3 position;  // in half extents from the grids' centre
  vec3 normal;
  int firstGrid;
};

Probe makeProbe(Point point) {
  vec3 position = point.position + point.rounding;
  vec3 near = (position - u_fieldNear.xyz) * u_fieldNear.w;
  bool inside = dot(near, near) < 1.0 || u_fieldNear == u_fieldFar;
  return Probe(inside ? near : (position - u_fieldFar.xyz) * u_fieldFar.w, point.faceNormal, inside ? 0 : u_axisCount);
}

// The light from the next surface along an axis, with an alpha of 1; or zero where the sky is open.
vec4 look(Probe probe, int axis, bool ahead) {
  mat3 axes = mat3(texelFetch(u_axes, 5 * axis).xyz, texelFetch(u_axes, 5 * axis + 1).xyz, texelFetch(u_axes, 5 * axis + 2).xyz);
  vec3 p = probe.position * axes;
  vec3 n = probe.normal * axes;
  float texel = 2.0 / u_fieldSide;
  p += n * texel * 0.5;
  // The nearest ray passes beside the point. Start where it meets the point's tangent plane.
  vec2 ray = floor(clamp((p.xy * 0.5 + 0.5) * u_fieldSide, 0.0, u_fieldSide - 1.0));
  float start = p.z - dot(n.xy, (ray + 0.5) * texel - 1.0 - p.xy) / awayFromZero(n.z, 0.05) + (ahead ? 0.25 : -0.25) * texel;
  float depthScale = probe.firstGrid == 0 ? u_fieldFar.w / u_fieldNear.w : 1.0;
  uint depth = uint(clamp(start * depthScale * 16383.0 + 32768.0, 0.0, 65534.0));

  uvec4 crossings = texelFetch(u_rays, ((probe.firstGrid + axis) * int(u_fieldSide) + int(ray.y)) * int(u_fieldSide) + int(ray.x));
  ivec3 passed = ivec3(lessThanEqual(crossings.xyz & 0xffffu, uvec3(depth))) + ivec3(lessThanEqual(crossings.xyz >> 16, uvec3(depth)));
  int next = passed.x + passed.y + passed.z - (ahead ? 0 : 1);
  bool meets = next >= 0 && next < int(crossings.w & 7u);
  uint side = texelFetch(u_crossings, meets ? int(crossings.w >> 3) + next : 0).x ^ (ahead ? 0u : 1u);
  return meets ? vec4(texelFetch(u_surfelLights, int(side)).rgb, 1.0) : vec4(0.0);
}

// Irradiance over pi, from this sample's share of the axes.
vec3 fieldDiffuse(Point point, vec3 normal) {
  Probe probe = makeProbe(point);
  vec3 sum = vec3(0.0);
  int axis = u_firstAxis;
  do {
    vec3 along = texelFetch(u_axes, 5 * axis + 2).xyz;
    bool ahead = dot(along, point.faceNormal) > 0.0;
    vec4 sky = texelFetch(u_axes, 5 * axis + (ahead ? 3 : 4));  // w: the solid angle that the axis stands for
    vec4 seen = look(probe, axis, ahead);
    // Where the shading normal leans over the face's horizon, the surface itself is what hides the sky.
    vec3 other = texelFetch(u_axes, 5 * axis + (ahead ? 4 : 3)).rgb;
    float cosine = dot(normal, ahead ? along : -along);
    sum += mix(cosine > 0.0 ? sky.rgb : other, seen.rgb * sky.w, seen.a) * abs(cosine);
    axis += u_axisStride;
  } while (axis < u_axisCount);
  return sum * u_axisWeight / PI;
}

// Replaces the environment's `radiance` where one direction of the lobe meets a surface.
vec3 fieldReflection(Point point, Lobe lobe, vec3 radiance) {
  // A cone about as wide as the lobe, and no narrower than the gap between axes, so that reflections have no steps.
  float width = max(min(1.6 * squared(lobe.roughness), 1.0), 0.14);
  vec3 side = unit(cross(lobe.direction, vec3(0.0171, 0.9997, 0.0153)) + 1e-6);
  vec2 offset = vec2(cos(2.0 * PI * u_fieldRandom.y), sin(2.0 * PI * u_fieldRandom.y)) * width * sqrt(u_fieldRandom.x);
  vec3 direction = side * offset.x + cross(lobe.direction, side) * offset.y + lobe.direction * sqrt(1.0 - min(dot(offset, offset), 1.0));
  direction += point.faceNormal * max(0.2 - dot(direction, point.faceNormal), 0.0);

  vec3 upper = direction.y < 0.0 ? -direction : direction;
  ivec2 cell = ivec2((upper.xz / (abs(upper.x) + upper.y + abs(upper.z)) * 0.499 + 0.5) * float(AXIS_LOOKUP_SIDE));
  int axis = int(texelFetch(u_nearestAxis, cell.y * AXIS_LOOKUP_SIDE + cell.x).x);
  vec4 seen = look(makeProbe(point), axis, dot(texelFetch(u_axes, 5 * axis + 2).xyz, point.faceNormal) > 0.0);
  return mix(radiance, seen.rgb, seen.a);
}
