// A query as it is asked: its point, the list that gets its answer, and the key from which none is wanted.
struct Ask { position: u32, slot: u32, cutoff: f32 }
struct Asks { count: atomic<u32>, entries: array<Ask> }

// A query in a batch. `node` and `trail` say where its walk has got to; node 0 is the end.
struct Query { ask: Ask, group: i32, ownModifier: f32, node: u32, trail: u32 }
