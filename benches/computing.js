// The script API: unseen simulation, key files and assignors.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { atTheLimits, cpu, median, round, row, steady } from './measure.js';

/** @param {import('./measure.js').Open} open */
export async function simulation(open) {
  const page = await open('');
  /** @type {[string, PartitionLab.Scenario, number, string?][]} */
  const cases = [
    ['1,000 a second for 5 minutes', steady(), 300],
    ['1,000 a second for 50 minutes', steady(), 3000, '2 million'],
    ['three replicas', steady({ replicas: 3 }), 600],
    ['no keys', steady({ keys: 'none' }), 600],
    [
      '50,000 a second, Zipf, 120 partitions',
      steady({ rate: 50_000, partitions: 120, consumers: 40, keys: { zipf: 10_000 } }),
      30,
    ],
    ['at the limits, each record read by 8 groups', atTheLimits(), 5],
  ];
  await page.evaluate((scenario) => window.partitionLab?.simulate(scenario, 300), steady());
  for (const [name, scenario, seconds, goal] of cases) {
    const run = () =>
      page.evaluate(
        async ([s, n]) => (await window.partitionLab?.simulate(s, n))?.reduce((sum, { sent }) => sum + sent, 0),
        /** @type {const} */ ([scenario, seconds]),
      );
    const rates = [];
    for (let turn = 0; turn < 3; turn++)
      rates.push(await cpu(page, run).then(({ ms, result }) => Number(result) / ms / 1000));
    row(`Unseen simulation, ${name}`, `${round(median(rates))} million records per CPU second`, { goal });
  }
  await page.close();
}

/** Reads the file, and calls KafkaJS's partitioner for each key. @param {string} path */
function withKafkaJs(path) {
  const partitioner = kafkajs.Partitioners.DefaultPartitioner();
  const partitionMetadata = Array.from({ length: 12 }, (_, partitionId) => ({
    partitionErrorCode: 0,
    partitionId,
    leader: 0,
    replicas: [0],
    isr: [0],
  }));
  const started = performance.now();
  const counts = Array(12).fill(0);
  for (const key of readFileSync(path, 'utf8').split('\n')) {
    if (key) counts[partitioner({ topic: 't', partitionMetadata, message: { key, value: null } })]++;
  }
  return { ms: performance.now() - started, counts };
}

/** @param {import('./measure.js').Open} open */
export async function keyFiles(open) {
  const [page, folder] = [await open(''), mkdtempSync(join(tmpdir(), 'keys-'))];
  const input = await page.evaluateHandle(() =>
    document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file' })),
  );
  /** @type {[string, number, (index: number) => string, string?][]} */
  const cases = [
    ['100,000 keys, all different', 1e5, (i) => `user-${i * 7919}`],
    ['a million keys, all different', 1e6, (i) => `user-${i * 7919}`, 'at least 2×'],
    ['a million UUIDs', 1e6, () => crypto.randomUUID(), 'at least 2×'],
    ['a million keys, 20,000 different, in Chinese', 1e6, (i) => `订单-${(i * 7919) % 20_000}`, 'at least 2×'],
    ['ten million keys, 4 million different', 1e7, (i) => `user-${(i * 7919) % 4e6}`],
  ];
  for (const [name, length, key, goal] of cases) {
    const path = join(folder, `${length}-${name.length}.txt`);
    writeFileSync(path, Array.from({ length }, (_, i) => key(i)).join('\n'));
    await input.setInputFiles(path);
    const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (let turn = 0; turn < (length > 1e6 ? 1 : 5); turn++) {
      const { ms, counts } = await input.evaluate(async ({ files }) => {
        const started = performance.now();
        const summary = await window.partitionLab?.analyzeKeys(/** @type {FileList} */ (files)[0], { partitions: 12 });
        return { ms: performance.now() - started, counts: summary?.perPartition };
      });
      const baseline = withKafkaJs(path);
      if (String(counts) !== String(baseline.counts)) throw new Error(`KafkaJS disagrees on ${name}`);
      ours.push(ms);
      theirs.push(baseline.ms);
    }
    row(`Key file, ${name}`, `${round(median(ours))} ms`, {
      baseline: `KafkaJS ${round(median(theirs))} ms`,
      ratio: `${round(median(theirs) / median(ours))}× as fast`,
      goal,
    });
  }
  rmSync(folder, { recursive: true });
  await page.close();
}

/** The Java client's times at 2,000 members and 20,000 partitions, recorded on the same kind of machine. */
const JAVA_MS = { range: 14, roundrobin: 7.5, sticky: 8.6, 'sticky, unequal': 15_300 };

/** @param {import('./measure.js').Open} open */
export async function assignors(open) {
  const page = await open('');
  const names = [
    ...Object.keys(JAVA_MS),
    'cooperative-sticky',
    'uniform',
    'uniform, unequal',
    'share',
    'sticky, unequal, after a third leave',
  ];
  for (const [members, partitions] of [
    [2000, 20_000],
    [5000, 100_000],
  ]) {
    for (const name of members > 2000 ? Object.keys(JAVA_MS) : names) {
      const times = await page.evaluate(
        ({ name, members, partitions }) => {
          const assignor = /** @type {PartitionLab.Assignor} */ (name.split(',')[0]);
          const all = Array.from({ length: 10 }, (_, t) => `topic-${t}`);
          let seed = 1;
          const shuffled = () =>
            all
              .map((topic) => ({ topic, rank: (seed = (seed * 48_271) % 2_147_483_647) }))
              .sort((a, b) => a.rank - b.rank);
          const topicsOf = () =>
            name.includes('unequal')
              ? shuffled()
                  .slice(0, 5)
                  .map(({ topic }) => topic)
              : all;
          const topics = Object.fromEntries(all.map((topic) => [topic, partitions / 10]));
          /** @type {PartitionLab.Member[]} */
          let group = Array.from({ length: members }, (_, m) => ({
            id: `consumer-${(m * 7919) % members}`,
            topics: topicsOf(),
          }));
          if (name.includes('leave')) {
            const before = window.partitionLab?.assign({ assignor, topics, members: group });
            group = group.filter((_, m) => m % 3).map((member) => ({ ...member, owned: before?.[member.id] }));
          }
          return Array.from({ length: 9 }, () => {
            window.partitionLab?.assign({ assignor, topics, members: group });
            return performance.getEntriesByName('partitionLab.assign')[0].duration;
          });
        },
        { name, members, partitions },
      );
      const java = members === 2000 ? Object.entries(JAVA_MS).find(([known]) => known === name)?.[1] : undefined;
      const against = java
        ? {
            baseline: `Java ${round(java)} ms (stated)`,
            ratio: `${round(java / median(times))}× as fast`,
            goal: java > 500 ? 'under 500 ms' : 'at least 2×',
          }
        : {};
      row(
        `Assignor ${name}, ${round(members)} members, ${round(partitions)} partitions`,
        `${round(median(times))} ms`,
        against,
      );
    }
  }
  await page.close();
}
