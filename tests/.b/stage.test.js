import assert from 'node:assert/strict';
import { test } from 'node:test';
import { choose, drawer, fill, load, open, openEmpty, overflow, press, readJson, saved, set, shows } from './page.js';

const example = async (name, atMs) => ({ ...(await readJson(`static/examples/${name}.json`)), atMs });
const value = (page, name) => page.getByLabel(name, { exact: true }).inputValue();

test('the first screen sends its own key, and leads on to the first lesson', async () => {
  const page = await open();
  await press(page, 'Send');
  await shows(page, '.lane.target .chip', 'alicelogout');
  await shows(page, '.consumer', /consumer-2.*alicelogout/);
  await press(page, /Start here/);
  await shows(page, '.lesson h2', 'What Kafka is');
});

test('a large run shows its three lagging partitions and their owner on one screen', async () => {
  const page = await open('#example=lagging');
  await shows(page, '.summary', /3 partitions lag most.*consumer-01/);
  assert.deepEqual(await page.locator('.consumer:has(.over) strong').allTextContents(), ['consumer-01']);
  assert.equal(await overflow(page), 0);
});

test('a token flies from its old owner to its new one', async () => {
  const page = await openEmpty();
  await press(page, 'Pause');
  await press(page, 'Add Consumer');
  const painted = () => page.locator('canvas').evaluate((canvas) => canvas.toDataURL().length);
  const blank = await painted();
  await choose(page, 'Speed', { label: '0.5×' });
  await press(page, 'Play');
  await page.locator('.consumer .token.arriving').first().waitFor();
  await page.waitForFunction((blank) => document.querySelector('canvas').toDataURL().length > blank, blank);
  await shows(page, '.consumer:not(:has(.arriving))', /consumer-45/);
});

test('each close-up opens from its subject, and rewinds', async () => {
  const page = await open();
  await load(page, await example('rebalance', 5000));
  await press(page, 'billing');
  await press(page, 'Look inside');
  await shows(page, '.coordinator', 'waiting for A, B, C');
  await shows(page, '.arrows', 'JoinGroup');
  await fill(page, 'Timeline', 3000);
  await page.locator('.arrow').first().waitFor({ state: 'detached' });

  await load(page, await example('failover', 9000));
  await press(page, /^orders-1/);
  await press(page, 'Look inside');
  await shows(page, '.replica.leader', 'Broker 2');
  await fill(page, 'Timeline', 4000);
  await shows(page, '.replica.leader', 'Broker 1');

  await load(page, await example('avalanche', 14_000));
  await press(page, 'More');
  await press(page, 'Look inside');
  await shows(page, '.link-row.trouble', 'none answered');
  await fill(page, 'Timeline', 4000);
  await page.locator('.link-row.trouble').waitFor({ state: 'detached' });
});

test('a share group shows its locks', async () => {
  const page = await open('#example=share-group');
  await press(page, 'Inside the group');
  await shows(page, '.inside-group > .span-row .span.active', /[A-E]/);
  await shows(page, '.between h2', /lock/i);
});

test('the traffic form follows undo, and keeps what is not applied while another view is open', async () => {
  const page = await open('#example=surnames');
  await press(page, 'Traffic');
  const rate = await value(page, 'Records a second');
  await set(page, 'Records a second', 7);
  await press(page, 'Undo');
  assert.deepEqual([await value(page, 'Records a second'), await value(page, 'Keys')], [rate, 'surnames']);
  await fill(page, 'Records a second', 33);
  await press(page, 'Compare');
  await press(page, 'Playground');
  await shows(page, '.unapplied', 'Not applied');
  assert.equal(await value(page, 'Records a second'), '33');
});

test('a category table that no longer fits can be opened and corrected', async () => {
  const page = await openEmpty();
  const categories = { rules: [{ keys: ['alice'], partitions: [5] }], others: [] };
  const topics = [
    { name: 'orders', partitions: 6 },
    { name: 'small', partitions: 2 },
  ];
  await load(page, { version: 2, topics, producers: [{ name: 'p', config: { partitioner: 'category' }, categories }] });
  await choose(page, 'Topic', 'small');
  await shows(page, 'output.refused', 'partition 5');
  await press(page, 'Edit the table');
  await set(page, 'Partitions of row 1', 1);
  await shows(page, 'output', /^partition 1$/);
});

test('traffic can go to a second topic as well', async () => {
  const page = await open('#example=surnames');
  await press(page, 'Add Topic');
  await set(page, 'Name', 'clicks');
  await press(page, 'Traffic');
  await press(page, /another topic/i);
  await press(page, 'Apply');
  const { traffic } = (await saved(page)).commands.at(-1)[1];
  assert.deepEqual(
    traffic.map(({ topic }) => topic),
    ['people', 'clicks'],
  );
});

test('what is left out is counted, and can be shown', async () => {
  const page = await open();
  const group = { name: 'g', subscription: { topics: ['t'] }, consumers: [{ name: 'c' }] };
  await load(page, { version: 2, topics: [{ name: 't', partitions: 230 }], groups: [group] });
  await drawer(page, 'As text', 'Table');
  await press(page.locator('.drawer'), /30 more/);
  await shows(page, '.drawer td', 't-229');
  await drawer(page, 'Charts', 'Ownership');
  await press(page.locator('.drawer'), /182 more/);
  await shows(page, '.drawer .name', 't 229');
});

test('a lag bar never covers its count', async () => {
  const page = await open();
  await load(page, await example('hot-key', 150_000));
  await shows(page, '.lane .tally', /\d,\d{3} unread/);
  const gaps = await page.locator('.lane').evaluateAll((lanes) =>
    lanes.map((lane) => {
      const counts = [...lane.querySelectorAll('.tally > *')].map((count) => count.getBoundingClientRect().left);
      return Math.min(...counts) - lane.querySelector('.track').getBoundingClientRect().right;
    }),
  );
  assert.ok(Math.min(...gaps) >= 0, String(gaps));
});
