/** flechette keeps the types of its inner modules in another folder. */
declare module '@uwdata/flechette/src/compression.js' {
  export * from '@uwdata/flechette/dist/types/compression.js';
}
declare module '@uwdata/flechette/src/decode/decode-ipc.js' {
  export * from '@uwdata/flechette/dist/types/decode/decode-ipc.js';
}
declare module '@uwdata/flechette/src/decode/table-from-ipc.js' {
  export * from '@uwdata/flechette/dist/types/decode/table-from-ipc.js';
}
