// include: lib/folded-block.wgsl
// include: lib/reduce.wgsl
