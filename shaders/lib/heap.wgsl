// Max-heaps of candidates. A heap is `count` entries from `base`, and one thread owns it.

struct Entry { key: f32, index: i32 }

@group(0) @binding(2) var<storage, read_write> heaps: array<Entry>;

fn replaceTop(base: u32, count: u32, entry: Entry) {
  var slot = 0u;
  for (var child = 1u; child < count; child = 2u * slot + 1u) {
    var larger = heaps[base + child];
    if (child + 1u < count) {
      let right = heaps[base + child + 1u];
      if (right.key > larger.key) {
        larger = right;
        child++;
      }
    }
    if (larger.key <= entry.key) {
      break;
    }
    heaps[base + slot] = larger;
    slot = child;
  }
  heaps[base + slot] = entry;
}
