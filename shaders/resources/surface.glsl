// What users' functions are given. One source may define both, so every shader that runs either needs both.

struct Vertex {
  vec3 position;
  vec3 normal;
  vec2 uv;
};

// The members down to `uv` are what a user's `surface` function may use.
struct Surface {
  vec3 color;
  float alpha;
  float metallic;
  float roughness;
  vec3 emissive;
  vec3 normal;
  float occlusion;
  vec3 position;
  vec3 local;
  vec3 view;
  vec2 uv;

  float specular;
  vec3 specularColor;
  vec3 bakedLight;
  float clearcoat;
  float clearcoatRoughness;
  vec3 clearcoatNormal;
  vec3 sheenColor;
  float sheenRoughness;
  float transmission;
  float thickness;
  float translucency;
  vec3 translucencyColor;
  float iridescence;
  float iridescenceThickness;
  float anisotropy;
  vec3 anisotropyDirection;
};
