// `./dev bench [words]`: the release site in Chromium, against baselines from the same run. Words pick sections.

import { launch } from '../tools/browser.js';
import { serve } from '../tools/serve.js';
import { assignors, keyFiles, simulation } from './computing.js';
import { frames, heavy, idle, lessons, memory, responses } from './drawing.js';
import { firstLoad } from './loading.js';

const sections = { frames, idle, firstLoad, responses, simulation, keyFiles, assignors, memory, heavy, lessons };
const wanted = process.argv.slice(2);
const [site, browser] = await Promise.all([serve(0), launch()]);

/** @type {import('./measure.js').Open} */
async function open(address) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, locale: 'en' });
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
