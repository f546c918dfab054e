// include: lib/folded-block.wgsl
// include: lib/squared-chords.wgsl
