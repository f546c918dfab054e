import { readFileSync } from 'node:fs';
import { minify, type Plugin, transformWithOxc } from 'vite';

const SUFFIX = '?script';

/** Inlines a file imported with `?script` as the text of a classic script. It may import only types. */
export function script(): Plugin {
  return {
    name: 'script',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return;
      const file = id.slice(0, -SUFFIX.length);
      this.addWatchFile(file);
      const { code } = await transformWithOxc(readFileSync(file, 'utf8'), file);
      const text = (await minify('script.js', code.replace('export {};', ''), { mangle: { toplevel: true } }))
        .code;
      return `export default ${JSON.stringify(text)}`;
    },
  };
}
