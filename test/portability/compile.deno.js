// Run by Deno. Reads a JSON list of shaders, and prints for each its error or null.
const adapter = await navigator.gpu.requestAdapter();
if (!adapter) throw new Error('Deno found no WebGPU adapter');
const device = await adapter.requestDevice();
const errors = [];
for (const code of await new Response(Deno.stdin.readable).json()) {
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  // A pipeline too, so that the code is translated, and held to the default limits.
  device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code }) } });
  const [invalid, internal] = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
  errors.push((invalid ?? internal)?.message ?? null);
}
console.log(JSON.stringify(errors));
