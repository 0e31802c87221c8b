import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  choose,
  download,
  drawer,
  fill,
  logs,
  open,
  openEmpty,
  overflow,
  press,
  ready,
  runUntil,
  saved,
  send,
  set,
  shows,
  site,
  stats,
  unfold,
} from './page.js';

test('牛 on 12 partitions lands in partition 1, and its owner consumes it', async () => {
  const page = await open();
  await shows(page, '.story', 'Kafka');
  assert.equal(await page.locator('.lane .chip').count(), 10);
  assert.equal(await page.evaluate(() => document.activeElement.id), 'key');
  await press(page, 'Add Partition');
  await set(page, 'New partition count', 12);
  await press(page, /producer-1.*metadata/);
  await page.getByRole('textbox', { name: 'Key' }).fill('牛');
  await shows(page, 'output', /partition 1$/);
  await shows(page, '.lane.target .name', /^1$/);
  await press(page, 'Close');
  await press(page, 'Why?');
  await shows(page, '.steps', /e7 89 9b.*mod 12 = 1/);
  await page.locator('#key').press('Enter');
  await page.locator('.lane').nth(1).locator('.chip', { hasText: '牛' }).click();
  await shows(page, '.why', 'orders-1@3');
  await shows(page, '.consumer', /consumer-1.*0123.*牛logout/);
  await logs(page, 'consumer-1 read "牛" from orders-1');
});

test('clients, serializers, no key and invisible characters', async () => {
  const page = await open();
  await press(page, 'Why?');
  await fill(page, 'Key', 'a \u200b');
  await shows(page, '.steps', '"a␣‹U+200B›"');
  await fill(page, 'Key', '');
  await choose(page, 'Partitioner', 'librdkafka');
  await shows(page, '.why', 'treats the empty key as no key');
  await choose(page, 'Partitioner', 'default');
  await page.getByRole('checkbox', { name: 'No key' }).check();
  await shows(page, '.why', 'sticks to one random partition');
  await page.getByRole('checkbox', { name: 'No key' }).uncheck();
  await press(page, 'More');
  await choose(page, 'Serializer', 'int');
  await send(page, 'x');
  await shows(page, '[role=alert]', 'An int key is a whole number');
  assert.equal(await page.locator('#key').inputValue(), 'x');
  await fill(page, 'Key', '42');
  await press(page, 'Close');
  await press(page, 'Why?');
  await shows(page, '.steps', '00 00 00 2a');
});

test('topics follow Kafka’s rules', async () => {
  const page = await open();
  await press(page, 'Add Topic');
  await set(page, 'Name', 'my topic');
  await shows(page, '[role=alert]', 'only ASCII letters');
  await set(page, 'Name', 'payments');
  await set(page, 'New partition count', 2);
  await shows(page, '[role=alert]', 'can only go up');
  await press(page, 'Dismiss');
  await press(page, 'Delete topic');
  assert.equal(await page.locator('.lane').count(), 6);
});

test('three-consumers shows one owner per partition', async () => {
  const page = await open('#example=three-consumers');
  const names = (lists) => lists.map((list) => [...list.children].map((token) => token.textContent));
  assert.deepEqual(await page.locator('.consumer .tokens').evaluateAll(names), [
    ['Topic2 0'],
    ['Topic1 0', '1'],
    ['Topic1 2', 'Topic2 1'],
  ]);
  await page.locator('.ribbon').nth(4).waitFor({ state: 'attached' });
  assert.equal(await page.locator('.ribbon').count(), 5);
  await page.locator('.ribbon').last().dispatchEvent('click');
  await shows(page, '.why', 'subscriber 2 of 2 gets partition 1');
});

test('a pattern shows its matches, and mixing subscriptions is refused', async () => {
  const page = await openEmpty();
  await press(page.locator('.consumer'), 'orders');
  await choose(page, 'Subscription', 'pattern');
  await fill(page, 'Pattern', '^ord');
  await shows(page, '.why', 'Matches no topic');
  await fill(page, 'Pattern', '^(?!internal).*');
  await shows(page, '.why', 'Matches orders');
  await press(page, 'subscribe()');
  await shows(page, '[role=alert]', 'mutually exclusive');
  await press(page, 'Call unsubscribe() first');
  assert.deepEqual((await saved(page)).commands.at(-1)[1].subscription, { pattern: '^(?!internal).*' });
  await page.reload();
  assert.equal((await saved(await ready(page))).commands.length, 2);
});

test('pause stops every moving thing, and a rewind gives the same picture', async () => {
  const page = await open('#example=load-1000');
  await runUntil(page, 2500);
  await press(page, 'Pause');
  const picture = () => page.waitForTimeout(400).then(() => page.locator('.stage').screenshot({ caret: 'hide' }));
  const [before, { timeMs, inFlight }] = [await picture(), await stats(page)];
  assert.ok(Math.abs(inFlight - 1000) <= 100);
  assert.ok(before.equals(await picture()));
  assert.equal((await stats(page)).timeMs, timeMs);
  const content = (stage) => stage.innerHTML + stage.querySelector('canvas').toDataURL();
  const at = (ms) =>
    fill(page, 'Timeline', ms)
      .then(picture)
      .then(() => page.locator('.stage').evaluate(content));
  const [first, other, again] = [await at(2000), await at(1000), await at(2000)];
  assert.ok(first === again && first !== other);
});

test('traffic, the planner and the category table', async () => {
  const page = await open('#example=hot-key');
  await press(page, 'Plan it for me');
  await shows(page, '.why', '"赵" alone is');
  await page.getByLabel('Allow splitting a key').check();
  assert.match(String(await download(page, 'Save as Python')), /"赵".encode\(\)/);
  await press(page, 'Apply plan');
  await shows(page, '.figures', /^1\.0[0-5]×/);
  await shows(page, '.skew', /Order broke/);
  assert.equal(await page.locator('.why').count(), 0);
  await press(page, 'Edit the table');
  await set(page, 'Partitions of row 1', 12);
  await shows(page, '[role=alert]', 'It names partition 12');
  await press(page, 'Dismiss');
  await choose(page, 'Partitioner', 'default');
  await press(page, 'Traffic');
  await page.getByRole('textbox', { name: 'One key and its weight a line' }).fill('a 3\nb 1');
  await press(page, 'Apply');
  await press(page, 'Add Partition');
  await shows(page, '.why', /of \d+ keys .* would move/);
  assert.deepEqual((await saved(page)).commands.at(-1)[1].traffic.keys, {
    weighted: [
      ['a', 3],
      ['b', 1],
    ],
  });
});

test('the avalanche blocks send(), and failover does not', async () => {
  const page = await open('#example=avalanche');
  await choose(page, 'Speed', { label: '5×' });
  await shows(page, '.application', 'blocked');
  await press(page, 'Pause');
  assert.deepEqual(new Set(await page.locator('.buffer .stuck').allTextContents()), new Set(['1', '4']));
  await press(page, 'More');
  await shows(page, '.why', /The buffer is full.*orders-[14] holds/);
  await drawer(page, 'Charts', 'Over time');
  await page.locator('.plot .fault').first().waitFor({ state: 'attached' });
  await page.goto(`${site.url}#example=failover`);
  await shows(page, '.story', 'Failover');
  await choose(page, 'Speed', { label: '5×' });
  await logs(page, 'Broker 2 now leads orders-1');
  await runUntil(page, 12_000);
  await shows(page, '.replica.leader', 'Broker 2');
  await press(page, 'Overview');
  await page.getByLabel('By broker').check();
  await shows(page, '.lanes', /Broker 2\D+1.*2.*4.*5/);
  assert.equal((await stats(page)).failed, 0);
});

test('a send’s outcome and its code', async () => {
  const page = await open();
  await press(page, /^Broker 1/);
  await press(page, 'Hang its disk');
  await press(page, 'More');
  await unfold(page, 'Producer settings');
  await set(page, 'request.timeout.ms', 1000);
  await set(page, 'delivery.timeout.ms', 1500);
  await send(page, 'user-42');
  await press(page, /TimeoutException/);
  await shows(page, '.why', 'delivery.timeout.ms (1500 ms)');
  await drawer(page, 'As text', 'Code');
  await shows(page, '.code', 'props.put("delivery.timeout.ms", "1500")');
  await shows(page, '.code', 'delivery_timeout_ms=1500');
});

test('a crash counts down, and the group can change protocol', async () => {
  const page = await openEmpty();
  await press(page, /^. ?consumer-2/);
  await press(page, 'Crash');
  await shows(page, '.wait', /0:4\d.*session/);
  await press(page, /^orders-2/);
  await shows(page, '.why', 'It still belongs to consumer-2');
  await press(page, 'Next timer');
  await shows(page, '.consumer', /consumer-1.*012/);
  await drawer(page, 'Charts', 'Ownership');
  await shows(page, '.drawer', /2 moved/);
  await drawer(page, 'As text', '--describe');
  await shows(page, '.drawer', /billing +orders +5 +0 +0 +0 +consumer-3-[0-9a-f-]{36} +\/127/);
  await press(page, /^billing/);
  await choose(page, 'Protocol', 'consumer');
  await logs(page, 'The broker ran uniform');
});

test('range idles 20 of 30 on one screen, and roundrobin none', async () => {
  const page = await open('#example=idle-consumers');
  assert.equal(await page.locator('.members .idle').count(), 20);
  assert.equal(await overflow(page), 0);
  await press(page, /^billing/);
  await choose(page, 'Assignor', 'roundrobin');
  await choose(page, 'Speed', { label: '5×' });
  await shows(page, '.group .remarks', 'roundrobin assignor');
  await page.locator('.members .idle').first().waitFor({ state: 'detached' });
});
