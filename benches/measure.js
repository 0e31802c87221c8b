// What the benchmarks share: timing, scenarios and the table's rows.

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {(address: string) => Promise<Page>} Open */

/** @param {number} value */
export const round = (value) => Number(value.toPrecision(3)).toLocaleString('en');

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {string} work @param {string} measured */
export function row(work, measured, { baseline = '', ratio = '', goal = '' } = {}) {
  console.log(`| ${work} | ${measured} | ${baseline} | ${ratio} | ${goal} |`);
}

/** Main-thread CPU, in milliseconds, while `work` runs.
 * @template T @param {Page} page @param {() => Promise<T>} work */
export async function cpu(page, work) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const used = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN;
  const before = await used();
  const result = await work();
  const ms = ((await used()) - before) * 1000;
  await session.detach();
  return { ms, result };
}

/** @param {{rate?: number, partitions?: number, consumers?: number, replicas?: number, keys?: unknown}} options
 * @returns {PartitionLab.Scenario} */
export function steady({ rate = 1000, partitions = 6, consumers = 3, replicas = 1, keys = { users: 1000 } } = {}) {
  return {
    version: 1,
    topics: [{ name: 'orders', partitions, replicas }],
    producers: [{ name: 'p', traffic: { topic: 'orders', rate, valueBytes: 100, keys } }],
    groups: [
      {
        name: 'g',
        subscription: { topics: ['orders'] },
        consumers: Array.from({ length: consumers }, (_, i) => ({ name: `c${i}` })),
      },
    ],
  };
}

/** Every limit at once. @returns {PartitionLab.Scenario} */
export function atTheLimits() {
  /** @template T @param {number} length @param {(index: number) => T} make */
  const many = (length, make) => Array.from({ length }, (_, index) => make(index));
  const topics = many(32, (i) => `t${i}`);
  return {
    version: 1,
    brokers: 16,
    topics: topics.map((name) => ({ name, partitions: 32 })),
    producers: many(8, (i) => ({
      name: `p${i}`,
      traffic: { topic: `t${i}`, rate: 12_500, valueBytes: 100, keys: { users: 10_000 } },
    })),
    groups: many(8, (g) => ({
      name: `g${g}`,
      subscription: { topics },
      consumers: many(32, (c) => ({ name: `c${g * 32 + c}` })),
    })),
  };
}
