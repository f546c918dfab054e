// include: lib/tile.wgsl
// include: lib/assign.wgsl
