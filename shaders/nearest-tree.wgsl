// Nearest targets through the box tree. One thread owns one query's heap, and walks the tree nearer child first,
// skipping each box that is too far or holds only its own group. It pauses after `turns` loop iterations.
// include: lib/search.wgsl

struct Params {
  size: u32,
  dimensions: u32,
  count: u32,
  ward: u32,
  leaves: u32,
  // Where the nodes' entries start in `groups` and `modifiers`.
  nodes: u32,
  // The loop iterations that a thread may run, and how many of them one heap insertion counts as.
  turns: u32,
  hitTurns: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(8) var<storage, read> boxes: array<f32>;

var<private> turns = 0u;

fn coordinate(query: u32, c: u32) -> f32 {
  return queries[((query / 16u) * params.dimensions + c) * 4u + (query / 4u) % 4u][query % 4u];
}

fn mayWin(query: u32, ask: Query, node: u32) -> bool {
  let entry = params.nodes + node;
  if (groups[entry] == ask.group || groups[entry] == ABSENT) {
    return false;
  }
  let d = params.dimensions;
  turns += d;
  let box = node * (2u * d + 1u);
  var sum = 0.0;
  for (var c = 0u; c < d; c++) {
    let x = coordinate(query, c);
    let gap = x - min(max(x, boxes[box + c]), boxes[box + d + c]);
    sum = fma(gap, gap, sum);
  }
  return keysOf(vec4f(sum), ask.ownModifier, vec4f(modifiers[entry / 4u][entry % 4u])).x < heaps[query * params.count].key;
}

fn scanStripe(query: u32, ask: Query, stripe: u32) {
  let base = query * params.count;
  turns += 4u * params.dimensions + 5u;
  for (var quad = 0u; quad < 4u; quad++) {
    var sums = vec4f(0.0);
    for (var c = 0u; c < params.dimensions; c++) {
      let gaps = points[(stripe * params.dimensions + c) * 4u + quad] - coordinate(query, c);
      sums = fma(gaps, gaps, sums);
    }
    let keys = keysOf(sums, ask.ownModifier, modifiers[stripe * 4u + quad]);
    for (var hits = bitsUnder(keys, heaps[base].key); hits != 0u; hits &= hits - 1u) {
      let lane = firstTrailingBit(hits);
      turns += params.hitTurns;
      offer(base, params.count, ask.group, keys[lane], stripe * 16u + quad * 4u + lane);
    }
  }
}

// The walk's position, which needs no stack. Bit i of `trail` is set if the ancestor i levels up is the second of two
// siblings to be visited.
var<private> node: u32;
var<private> trail: u32;

// Moves to the next node after the subtree at `node`, or to node 0 when the whole tree is done.
fn skip() {
  let climb = firstTrailingBit(~trail);
  node >>= climb;
  trail = (trail >> climb) | 1u;
  node ^= min(node, 1u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let query = id.x;
  if (query >= params.size || states[query].node == 0u) {
    return;
  }
  let ask = states[query];
  let stride = 2u * params.dimensions + 1u;
  var scanned = 0u;
  node = ask.node;
  trail = ask.trail;
  while (node != 0u && turns < params.turns) {
    // Each thread finds its next leaf before any scans, so that threads that run in lockstep scan at the same time.
    var found = false;
    while (node != 0u && turns < params.turns) {
      turns++;
      if (!mayWin(query, ask, node)) {
        skip();
      } else if (node < params.leaves) {
        let axis = u32(boxes[(node + 1u) * stride - 1u]);
        node = 2u * node + u32(coordinate(query, axis) >= boxes[(2u * node + 1u) * stride + axis]);
        trail <<= 1u;
      } else {
        found = true;
        break;
      }
    }
    if (found) {
      scanStripe(query, ask, node - params.leaves);
      scanned++;
      skip();
    }
  }
  states[query].node = node;
  states[query].trail = trail;
  atomicAdd(&status.scanned, scanned);
  checkLoops();
}
