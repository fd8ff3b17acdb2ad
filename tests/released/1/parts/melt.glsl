// Pulls every vertex towards a sphere, from the top down.
float progress(vec3 point) { return smoothstep(0.0, 1.0, melt * 2.4 - 0.7 + point.y * 1.1); }

void vertex(inout Vertex v) {
  float amount = progress(v.position);
  float ripple = 0.02 * sin(24.0 * v.position.y + 5.0 * time) * amount * (1.0 - amount) * 4.0;
  v.position = mix(v.position, normalize(v.position) * (0.62 + ripple), amount);
  v.normal = amount > 0.95 ? normalize(v.position) : v.normal;
}

void surface(inout Surface s) {
  float amount = progress(s.local);
  s.color = mix(s.color, molten, amount);
  s.metallic = amount;
  s.roughness = mix(0.6, 0.14, amount);
}
