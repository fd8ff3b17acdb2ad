// A point on a mesh, as a material sees it.

struct Uv {
  vec2 at;
  vec2 dx;  // change from one pixel to the next
  vec2 dy;
};

struct Point {
  vec3 position;  // world axes, relative to the eye
  vec3 local;     // in the mesh's own space
  vec3 view;      // towards the camera
  vec3 normal;    // on the side that is seen, as is the next
  vec3 faceNormal;
  vec3 tangent;
  vec3 bitangent;
  mat2x3 uvGradient;  // of u and v over the surface, for a step of one of the object's units
  vec3 rounding;      // from the flat triangle to the curved surface that its normals describe
  float normalSpread;  // squared change of the normal across the pixel
  float scale;         // of the instance
  vec4 color;
  Uv uv[UV_SETS];
};
