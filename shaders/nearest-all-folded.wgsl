// include: lib/folded-block.wgsl
// include: lib/registers.wgsl
// include: lib/nearest-all.wgsl
