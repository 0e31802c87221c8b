// `./dev bench [words]`: the release site in Chromium, against baselines from the same run. Words pick sections.

import { launch } from '../tools/browser.js';
import { serve } from '../tools/serve.js';
import { assignors, keyFiles, simulation } from './computing.js';
import { describes } from './describing.js';
import { frames, heavy, idle, lessons, memory, responses } from './drawing.js';
import { firstLoad } from './loading.js';

const sections = {
  frames,
  idle,
  firstLoad,
  responses,
  simulation,
  keyFiles,
  describes,
  assignors,
  memory,
  heavy,
  lessons,
};
const wanted = process.argv.slice(2);
const [site, browser] = await Promise.all([serve(0), launch()]);

/** Runs in the page. Asking DevTools for the memories instead crashes some versions of Chromium. */
function watchMemories() {
  const [instantiate, memories] = [WebAssembly.instantiate, /** @type {WebAssembly.Memory[]} */ ([])];
  Reflect.set(WebAssembly, 'instantiate', async (/** @type {WebAssembly.Module} */ module, imports = {}) => {
    const instance = await instantiate(module, imports);
    memories.push(/** @type {WebAssembly.Memory} */ (instance.exports.memory));
    return instance;
  });
  Reflect.set(window, 'wasmBytes', () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0));
}

/** @type {import('./measure.js').Open} */
async function open(address) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, locale: 'en' });
  await page.addInitScript(watchMemories);
  await page.goto(address.startsWith('about:') ? address : site.url + address);
  if (!address.startsWith('about:')) await page.waitForFunction(() => window.partitionLab);
  return page;
}

console.log('| Work | Measured | Baseline | Ratio | Goal |\n|---|---|---|---|---|');
for (const [name, section] of Object.entries(sections)) {
  if (wanted.length === 0 || wanted.includes(name)) await section(open);
}
await browser.close();
site.close();
