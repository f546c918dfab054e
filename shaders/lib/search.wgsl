// The arrays of a `NearestRequest`, and its key. The including kernel declares `params.ward`.
// include: status.wgsl
// include: heap.wgsl
// include: ask.wgsl

@group(0) @binding(3) var<storage, read> points: array<vec4f>;
@group(0) @binding(4) var<storage, read> queries: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> states: array<Query>;
@group(0) @binding(6) var<storage, read> groups: array<i32>;
@group(0) @binding(7) var<storage, read> modifiers: array<vec4f>;

const ABSENT = $ABSENT;

fn keysOf(squares: vec4f, own: f32, others: vec4f) -> vec4f {
  if (params.ward != 0u) {
    return squares / (others + own);
  }
  return max(squares, max(others, vec4f(own)));
}

// One bit for each key under the limit.
fn bitsUnder(keys: vec4f, limit: f32) -> u32 {
  let bits = select(vec4u(0u), vec4u(1u, 2u, 4u, 8u), keys < vec4f(limit));
  return bits.x | bits.y | bits.z | bits.w;
}

fn offer(base: u32, count: u32, group: i32, key: f32, index: u32) {
  let other = groups[index];
  if (other != group && other != ABSENT && key < heaps[base].key) {
    replaceTop(base, count, Entry(key, i32(index)));
  }
}
