import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import {
  choose,
  clipboard,
  copyLink,
  fill,
  load,
  open,
  press,
  readJson,
  ready,
  saved,
  set,
  shows,
  site,
} from './page.js';

const TOPICS = 'Topics and partition counts, one a line';
const MEMBERS = 'Members, one a line';
const settled = (page) => page.locator('.results > [aria-busy=false]').waitFor();
const results = (page) => settled(page).then(() => page.locator('.results').innerText());
const value = (page, name) => page.getByLabel(name, { exact: true }).inputValue();
const linkTo = (comparison) => `#view=compare&c=${deflateSync(JSON.stringify(comparison)).toString('base64url')}`;

async function apply(page, topics, members) {
  await fill(page, TOPICS, topics);
  await fill(page, MEMBERS, members);
  await press(page, 'Apply');
}

test('assignors, protocols and clients, each opening in the Playground', async () => {
  const page = await open();
  await press(page, 'Compare');
  await choose(page, 'What happens', { label: 'A member joins' });
  await shows(page, 'tr', /^Partitions moved13111/);
  await press(page, '8 topics, 30 consumers');
  await choose(page, 'What happens', { label: 'Nothing' });
  await shows(page, 'tr', /^Idle members200/);
  await shows(page, '.lead', '8 partitions with range or server-range, and 3 partitions with the others');
  await press(page, 'Next members');
  await shows(page, '.who', 'consumer-05');
  await choose(page, 'Members shown', { index: 7 });
  await shows(page, '.member-rows', /consumer-30idle/);
  await press(page, 'From the Playground');
  await press(page, 'Protocols');
  await choose(page, 'What happens', { label: 'A member joins' });
  await shows(page, 'tr', /^Eager · range116/);
  await shows(page, 'tr', /^KIP-848 · uniform111/);
  await press(page, 'Clients');
  await shows(page, 'tr', /confluent-kafka Python.*9 ≠ Java.*murmur2_random/);
  await press(page, 'Open Sarama (sarama) in the Playground');
  await shows(page, 'output', 'partition 2');
});

test('members are shown by name, with their counts per topic and their load', async () => {
  const page = await open('#view=compare');
  await apply(page, 'a 24 240/s\nb 24 240/s\nc 96 96/s', '<b>app</b>');
  await choose(page, 'What happens', { label: 'A member joins' });
  await shows(page, 'tr', /^Highest load288\/s288\/s504\/s/);
  const sticky = (member) =>
    page.locator('.member-rows', { hasText: member }).locator('td:nth-child(4)').allTextContents();
  assert.deepEqual(await sticky('<b>app</b>'), ['72504/s', '24', '24', '24']);
  assert.deepEqual(await sticky('consumer-2'), ['7272/s', '0', '0', '72+72']);
});

test('the set-up is taken from the Playground once, without closed consumers, and then on request', async () => {
  const page = await open();
  const commands = [[0, { do: 'consumer', consumer: 'consumer-2', action: 'close' }]];
  await load(page, { ...(await readJson('static/examples/playground.json')), commands, atMs: 1000 });
  await press(page, 'Compare');
  await choose(page, 'What happens', { label: 'A member joins' });
  const before = await results(page);
  assert.equal(await value(page, MEMBERS), 'consumer-1\nconsumer-3\n');
  await press(page, 'Open sticky in the Playground');
  await page.locator('.by-owner').waitFor();
  await load(page, { ...(await saved(page)), atMs: 20_000 });
  await press(page, 'Compare');
  assert.equal(await results(page), before);
  await press(page, 'From the Playground');
  assert.equal(await value(page, MEMBERS), 'consumer-1\nconsumer-3\nconsumer-4\n');
});

test('what Kafka refuses is refused at Apply, and the comparison stays', async () => {
  const page = await open('#view=compare');
  const before = await results(page);
  await apply(page, 'orders/eu 6', 'app');
  await shows(page, '.notice', '“orders/eu” is not a valid name');
  await shows(page, '.unapplied', 'Not applied');
  assert.equal(await results(page), before);
  await press(page, 'Protocols');
  await set(page, 'Each is down for (s)', 9999);
  await shows(page, '.notice', 'the most is 180');
  assert.equal(await value(page, 'Each is down for (s)'), '10');
});

test('a deploy restarts every member with the settings that were given', async () => {
  const page = await open('#view=compare');
  await apply(page, 'orders 8 80/s', 'a\nb\nc\nd\ne\nf\ng\nh');
  await press(page, 'Protocols');
  await choose(page, 'Your assignor', 'roundrobin');
  await set(page, 'Each is down for (s)', 20);
  await page.getByLabel('Static membership').check();
  await shows(page, '.lead', /Restarting all 8 members pauses a partition for up to 20(\.1)? s/);
  await shows(page, '.cost', /roundrobin · static yours.*Peak lag20\dRepeated records0/);
  await choose(page, 'A member stops', 'kill');
  await shows(page, '.cost', /yours.*Repeated records[1-9]/);
  await shows(page, '.cost', /KIP-848.*8 members fail.*UnreleasedInstanceId/);
  await press(page, 'Open Eager · roundrobin · static in the Playground');
  await page.locator('.by-owner').waitFor();
  const { commands, groups } = await saved(page);
  assert.equal(commands.filter(([, { action }]) => action === 'crash').length, 8);
  assert.deepEqual(
    [commands[1][0] - commands[0][0], groups[0].consumers[7].config],
    [20_000, { 'group.instance.id': 'h' }],
  );
});

test('a comparison survives a reload, and its link opens the same one', async () => {
  const page = await open('#view=compare');
  await apply(page, 'orders 3 90+20+10/s\nrefunds 2', 'app\n甲: refunds');
  await press(page, 'Clients');
  await fill(page, 'Key', 'bob');
  await press(page, 'Protocols');
  await choose(page, 'Your assignor', 'uniform');
  const before = await results(page);
  await page.reload().then(() => ready(page));
  assert.equal(await results(page), before);
  const link = await copyLink(page);
  const other = await open(link);
  assert.equal(await results(other), before);
  await press(other, 'Copy link');
  await shows(other, '[role=status]', 'Copied');
  assert.equal(await clipboard(other), link);
  await press(other, 'Clients');
  assert.equal(await value(other, 'Key'), 'bob');
  await other.reload().then(() => ready(other));
  assert.equal(await value(other, 'Key'), 'bob');
});

test('a link that cannot be used leaves the set-up as it was', async () => {
  const page = await open('#view=compare');
  await apply(page, 'mine 2', 'me');
  await page.goto(site.url + linkTo({ version: 1, group: { topics: [{ name: 'a b', partitions: 1 }], members: [] } }));
  await shows(page, '.notice', /cannot be opened.*“a b” is not a valid name/);
  assert.equal(await value(page, TOPICS), 'mine 2\n');
  await page.goto(site.url + linkTo({ version: 1 }).slice(0, -8));
  await shows(page, '.notice', /link/);
  assert.equal(await value(page, TOPICS), 'mine 2\n');
});

test('a long comparison can be cancelled or replaced, and a menu does not run it again', async () => {
  const members = Array.from({ length: 256 }, (_, number) => ({ name: `app-${number}` }));
  const group = { topics: [{ name: 'orders', partitions: 1024, rates: [50_000] }], members };
  const page = await open(linkTo({ version: 1, tab: 'protocols', group }));
  await press(page, 'Cancel');
  await shows(page, '.progress', 'Cancelled');
  await press(page, 'Run again');
  await page.getByRole('progressbar').waitFor();
  await apply(page, 'orders 2', 'a\nb');
  await shows(page, '.lead', 'Restarting all 2 members');
  await page.evaluate(() => {
    window.changes = 0;
    const options = { subtree: true, childList: true, attributeFilter: ['aria-busy'] };
    new MutationObserver(() => window.changes++).observe(document.querySelector('.results'), options);
  });
  await copyLink(page);
  assert.equal(await page.evaluate(() => window.changes), 0);
});

test('it can be done by keyboard alone', async () => {
  const page = await open('#view=compare');
  await page.getByLabel('What happens').focus();
  await page.keyboard.press('ArrowDown');
  await shows(page, 'tr', /^Partitions moved/);
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
  for (let tabs = 0; tabs < 12 && !(await focused())?.startsWith('Open range'); tabs++)
    await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await page.locator('.by-owner').waitFor();
  assert.equal((await saved(page)).commands[0][1].do, 'add-consumer');
});
