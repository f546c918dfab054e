// One query of a search: its point, the index of the list for its result, and the cutoff that keys must be under.
struct Ask { position: u32, slot: u32, cutoff: f32 }
struct Asks { count: atomic<u32>, entries: array<Ask> }

// A query's state during a search. `node` and `trail` are its position in the box tree; node 0 means finished.
struct Query { ask: Ask, group: i32, ownModifier: f32, node: u32, trail: u32 }
