import { defineConfig } from 'tsdown';
import { bundling } from '../tsdown.config.ts';

// Bundled as the product is, so that the same code is measured.
export default defineConfig({
  ...bundling,
  cwd: new URL('..', import.meta.url).pathname,
  entry: 'bench/main.ts',
  outDir: 'node_modules/.cache/bench',
  dts: false,
  logLevel: 'warn',
  deps: { onlyBundle: false, neverBundle: ['@playwright/test', 'pako'] },
});
