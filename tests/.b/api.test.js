import assert from 'node:assert/strict';
import { test } from 'node:test';
import { open, readJson, saved, stats } from './page.js';

const call = (page, name, ...input) =>
  page.evaluate(([name, input]) => window.partitionLab[name](...input), [name, input]);

test('partition and assign give the recorded answers', async () => {
  const page = await open();
  const [keys, { cases }] = await Promise.all(
    ['keys', 'assignments'].map((name) => readJson(`tests/data/conformance/${name}.json`)),
  );
  const clients = Object.keys(keys.sources);
  const routed = await page.evaluate(
    ({ keys, clients }) =>
      keys.cases.map(({ serializer, key }) =>
        clients.map((client) =>
          keys.partition_counts.map((partitions) =>
            window.partitionLab.partition({ client, serializer, key, partitions }),
          ),
        ),
      ),
    { keys, clients },
  );
  const column = (recorded, client) =>
    recorded.partitions[keys.same_as[client] ?? client] ?? keys.partition_counts.map(() => null);
  assert.deepEqual(
    routed,
    keys.cases.map((recorded) => clients.map((client) => column(recorded, client))),
  );
  const exact = cases.filter((recorded) => recorded.exact);
  const assigned = await page.evaluate(
    (json) => JSON.parse(json).map(window.partitionLab.assign),
    JSON.stringify(exact),
  );
  assert.deepEqual(
    assigned,
    exact.map(({ expected }) => expected),
  );
});

test('bad input throws an Error that names the cause, and limits hold on both sides', async () => {
  const page = await open();
  const members = (length) => Array.from({ length }, (_, index) => ({ id: `c${index}`, topics: ['t'] }));
  const largest = await call(page, 'assign', { assignor: 'sticky', topics: { t: 100_000 }, members: members(5000) });
  assert.equal(largest.c0.t.length, 20);
  assert.equal(typeof (await call(page, 'partition', { key: 'k'.repeat(65_536), partitions: 100_000 })), 'number');
  for (const [name, input, cause] of [
    ['partition', [{ client: 'cobol', key: 'a', partitions: 3 }], /client: “cobol” is not one of java, /],
    ['partition', [{ key: 'a', partitions: 0 }], /partitions/],
    ['partition', [{ key: 'a', partitions: 100_001 }], /100000/],
    ['partition', [{ key: 'k'.repeat(65_537), partitions: 3 }], /64 KiB/],
    ['partition', [{ serializer: 'long', key: 2 ** 60, partitions: 3 }], /safe integer/],
    ['assign', [{ assignor: 'range', topics: { t: 1 }, members: members(5001) }], /limit of 5000/],
    ['assign', [{ assignor: 'range', topics: { t: 100_001 }, members: [] }], /limit of 100000/],
    ['load', [{ version: 1, topics: [{ name: 't', partitions: '6' }] }], /topics\[0\]\.partitions/],
    ['load', [{ version: 1, brokers: 17 }], /limit of 16 brokers/],
    ['simulate', [{ version: 1 }, 86_401], /seconds/],
    ['analyzeKeys', ['text', { partitions: 3 }], /Blob/],
  ]) {
    await assert.rejects(call(page, name, ...input), cause);
  }
  assert.equal((await saved(page)).topics[0].name, 'orders');
});

test('simulate runs unseen, and agrees with the Playground', async () => {
  const page = await open();
  const avalanche = await readJson('static/examples/avalanche.json');
  const before = await stats(page);
  const seconds = await call(page, 'simulate', avalanche, 700);
  assert.equal(seconds.length, 700);
  assert.deepEqual(seconds[13], { sent: 0, ackedByBroker: [0, 0, 0], failed: 0, consumed: 0, bufferFree: 0 });
  assert.deepEqual(await stats(page), before);
  const { sent } = await page.evaluate(
    (scenario) => window.partitionLab.load(scenario).then(window.partitionLab.stats),
    { ...avalanche, atMs: 13_000 },
  );
  assert.equal(
    sent,
    seconds.slice(0, 13).reduce((sum, second) => sum + second.sent, 0),
  );
});
