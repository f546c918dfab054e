// include: lib/tile.wgsl
// include: lib/nearest-all.wgsl
