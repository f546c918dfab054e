// Unsigned 64-bit integers, as two words with the low word first.

fn addWide(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

// The 64-bit product. Both factors must be under 2^31.
fn multiplyWide(a: u32, b: u32) -> vec2u {
  let middle = (a & 0xffffu) * (b >> 16u) + (a >> 16u) * (b & 0xffffu);
  return addWide(vec2u((a & 0xffffu) * (b & 0xffffu), (a >> 16u) * (b >> 16u)), vec2u(middle << 16u, middle >> 16u));
}

fn isUnder(a: vec2u, b: vec2u) -> bool {
  return a.y < b.y || (a.y == b.y && a.x < b.x);
}
