import assert from 'node:assert/strict';
import { test } from 'node:test';
import { choose, drawer, load, newContext, open, press, readJson, saved, shows, unfold } from './page.js';

const topics = { invoices: 4, refunds: 4 };
const both = Object.keys(topics);
const assign = (page, input) => page.evaluate((input) => window.partitionLab.assign(input), input);
const consumer = (name, topics) => ({ name, subscription: { topics } });

/** `a` leads, and `b` has joined it. */
const twoTopics = (config, ofA, ofB) => ({
  version: 2,
  topics: both.map((name) => ({ name, partitions: 4 })),
  producers: [{ name: 'producer-1' }],
  groups: [{ name: 'billing', config, consumers: [consumer('a', ofA)] }],
  commands: [[1000, { do: 'add-consumer', group: 'billing', consumer: consumer('b', ofB) }]],
  atMs: 15_000,
});

test('assign gives what each library sent to a real broker', async () => {
  const page = await open();
  const recorded = await readJson('tests/data/conformance/client-assignments.json');
  const cases = recorded.filter((each) => each.shares && !each.counts);
  const assigned = await page.evaluate(
    (json) => JSON.parse(json).map(window.partitionLab.assign),
    JSON.stringify(cases),
  );
  const read = ({ members, shares }) =>
    Object.fromEntries(
      members.map(({ id, topics }) => [
        id,
        Object.fromEntries(Object.entries(shares[id] ?? {}).filter(([topic]) => topics.includes(topic))),
      ]),
    );
  assert.ok(cases.length > 500);
  assert.deepEqual(assigned, cases.map(read));
});

test("assign takes a client's default assignor, and refuses one that it lacks", async () => {
  const page = await open();
  const members = [
    { id: 'b', topics: ['refunds'] },
    { id: 'a', topics: ['invoices'] },
  ];
  assert.deepEqual(await assign(page, { client: 'kafkajs', topics, members }), { a: {}, b: { refunds: [1, 3] } });
  await assert.rejects(assign(page, { client: 'kafka-go', assignor: 'sticky', topics, members }), /range, roundrobin/);
  await assert.rejects(assign(page, { client: 'ruby-kafka', assignor: 'range', topics, members }), /ruby-kafka/);
});

test('librdkafka gives a newcomer a whole topic, and Why? says so', async () => {
  const page = await open();
  const config = { client: 'librdkafka', 'partition.assignment.strategy': 'cooperative-sticky' };
  await load(page, twoTopics(config, both, both));
  await press(page, /^billing/);
  await shows(page, '.why', 'a newcomer may get one whole topic');
  await press(page.locator('.why'), /b$/);
  await shows(page, '.why', /\[invoices[^r\]]*\]/);
  await drawer(page, 'As text', 'Code');
  await shows(page, '.drawer', 'This code is Java, not librdkafka');
});

test('the client is chosen by keyboard, and brings its own assignors and timers', async () => {
  const page = await open();
  await load(page, twoTopics({}, ['invoices'], ['refunds']));
  await press(page, /^billing/);
  await page.locator('.why').getByRole('combobox', { name: 'Client', exact: true }).focus();
  for (const library of ['librdkafka', 'KafkaJS', 'kafka-python', 'Sarama']) {
    await page.keyboard.press('ArrowDown');
    await shows(page, '.why', `By default ${library} has`);
  }
  assert.deepEqual((await saved(page)).commands.at(-1)[1].config, { client: 'sarama' });
  await unfold(page, 'settings');
  assert.equal(await page.getByLabel('session.timeout.ms', { exact: true }).inputValue(), '10000');
  await choose(page.locator('.why'), 'Client', 'kafkajs');
  await shows(page, '.why', 'nobody reads: 6 of 8');
  const assignors = page.getByRole('combobox', { name: 'Assignor', exact: true }).locator('option');
  assert.deepEqual(await assignors.allTextContents(), ['roundrobin']);
});

test("KafkaJS's unread partitions are explained in Chinese", async () => {
  const page = await open('', await newContext({ locale: 'zh-CN' }));
  await load(page, twoTopics({ client: 'kafkajs' }, ['invoices'], ['refunds']));
  await press(page, /^billing/);
  await shows(page, '.why', '8 个分区中有 6 个无人读取');
  await shows(page, '.why', 'KafkaJS 只分发组 leader 订阅的主题');
});
