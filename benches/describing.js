// Describes, through `readDescribe` and through the page.

import { median, round, row } from './measure.js';

/** Topics of 100 partitions, as the tool prints them. The first partition falls behind.
 * @param {number} length @param {number} seconds */
function describe(length, seconds) {
  const line = (/** @type {unknown} */ _, /** @type {number} */ index) => {
    const [committed, lag] = [5e9 + 10 * seconds, index === 0 ? 1e6 + 500 * seconds : 3];
    const member = `app-${Math.floor(index / 200)}-85d54543-142c-4497-8baa-0950b958cfde`;
    const cells = ['billing', `topic-${Math.floor(index / 100)}`, index % 100, committed, committed + lag, lag];
    return [...cells, member, '/10.0.0.1', 'app'].map((cell) => String(cell).padEnd(15)).join(' ');
  };
  const heading = 'GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID';
  return [heading, ...Array.from({ length }, line)].join('\n');
}

/** @param {import('./measure.js').Open} open */
export async function describes(open) {
  for (const length of [1000, 100_000]) {
    const [page, texts] = [await open('#view=group'), [describe(length, 0), describe(length, 60)]];
    const times = await page.evaluate(
      (text) =>
        Array.from({ length: 5 }, () => {
          const started = performance.now();
          window.partitionLab?.readDescribe(text);
          return performance.now() - started;
        }),
      texts[0],
    );
    const size = `${round(length)} partitions`;
    row(`\`readDescribe\`, ${size}`, `${round(median(times))} ms`, { goal: 'under 1 s' });
    const files = texts.map((text) => ({ name: 'describe.txt', mimeType: 'text/plain', buffer: Buffer.from(text) }));
    await page.getByLabel('From a file').first().setInputFiles(files);
    await page.locator('.verdict-panel').waitFor();
    const started = performance.now();
    await page.getByLabel('Seconds apart').fill('60');
    await page.locator('.remedies table').waitFor();
    row(`Your group, two pastes of ${size} to ranked remedies`, `${round(performance.now() - started)} ms`);
    await page.close();
  }
}
