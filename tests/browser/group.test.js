import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { choose, clipboard, fill, newContext, open, press, readJson, ready, runUntil, saved, shows } from './page.js';

const text = (path) => readFile(`tests/data/${path}.txt`, 'utf8');
const [first, second] = await Promise.all([text('incidents/billing-1'), text('incidents/billing-2')]);
const remedies = (page) => page.locator('.remedies tbody th').allInnerTexts();

test('readDescribe gives the expected result for every sample, and names the line that it cannot read', async () => {
  const page = await open();
  const read = (text) => page.evaluate((text) => window.partitionLab.readDescribe(text), text);
  const expected = Object.entries(await readJson('tests/data/describe/expected.json'));
  assert.equal(expected.length, 12);
  for (const [name, { result }] of expected) {
    const { groups, topics } = await read(await readFile(`tests/data/describe/${name}`, 'utf8'));
    const asked = (group, at) => Object.fromEntries(Object.keys(result.groups[at]).map((key) => [key, group[key]]));
    assert.deepEqual({ groups: groups.map(asked), topics }, { groups: [], topics: {}, ...result }, name);
  }
  await assert.rejects(read(`${first}billing charges 12 7`), /Line 51 cannot be read/);
});

for (const [locale, words] of Object.entries({
  'en-US': ['Diagnose', 'First describe', 'Second describe', 'Seconds apart', 'never catches up'],
  'zh-CN': ['诊断', '第一次 describe', '第二次 describe', '间隔秒数', '追不上'],
})) {
  test(`two pastes say whether to add consumers, add partitions or change the assignor: ${locale}`, async () => {
    const page = await open('', await newContext({ locale }));
    await press(page, words[0]);
    await fill(page, words[1], first);
    await shows(page, '.verdict-panel', 'range');
    assert.deepEqual(await remedies(page), []);
    await fill(page, words[2], second);
    await fill(page, words[3], 60);
    await shows(page, '.verdict-panel .lead', words[4]);
    await shows(page, '.remedies .best', 'cooperative-sticky');
    assert.equal((await remedies(page)).length, 5);
    await page.reload().then(() => ready(page));
    await shows(page, '.remedies .best', 'cooperative-sticky');
  });
}

test('the sample can be copied for a ticket and watched, and its link is not copied without a warning', async () => {
  const page = await open('#view=group');
  await press(page, 'Try a sample');
  await shows(page, '.remedies .best', 'cooperative-sticky');
  await press(page, 'Copy as Markdown');
  const ticket = await clipboard(page);
  assert.match(
    ticket,
    /^## Consumer group billing\n[^]*\n\| Change the assignor to cooperative-sticky \| 66% \| 65 s \|/,
  );
  await press(page, /^Watch it: Change the assignor/);
  await page.locator('.consumer').first().waitFor();
  await runUntil(page, 5500);
  const { groups, topics, commands } = await saved(page);
  assert.deepEqual([groups[0].name, groups[0].consumers.length, topics.length], ['billing', 10, 4]);
  assert.match(JSON.stringify(commands.at(-1)), /cooperative-sticky/);
  await press(page, 'Share');
  await shows(page, '.popup', 'Anyone with the link');
  assert.equal(await clipboard(page), ticket);
});

test('files can be chosen, a group can be picked, and a refusal keeps the paste', async () => {
  const page = await open('#view=group');
  const files = ['shipping-2', 'shipping-1'].map((name) => `tests/data/incidents/${name}.txt`);
  await page.getByLabel('From a file').first().setInputFiles(files);
  await shows(page, '.remedies', 'give the seconds');
  await fill(page, 'Seconds apart', '1 min');
  await shows(page, '.remedies .best', 'Add 3 consumers');
  await press(page, 'Clear');
  await fill(page, 'First describe', `${first}\n${await text('incidents/shipping-1')}`);
  await choose(page, 'Group', 'billing');
  await shows(page, '.diagnose', 'billing: 48 partitions, 10 members');
  await choose(page, 'Group', 'shipping');
  await shows(page, '.diagnose', 'shipping: 12 partitions, 3 members');
  await fill(page, 'Second describe', `${second}<b>billing</b> charges`);
  await shows(page, '[role=alert]', /Second paste: Line 51 .*<b>billing<\/b> charges/);
  assert.match(await page.getByLabel('First describe').inputValue(), /shipping-01/);
});

test('a describe that is pasted as keys is handed over', async () => {
  const page = await open('#view=keys');
  await page.getByLabel('Paste keys here').fill(second);
  await press(page, 'Analyse');
  await press(page, 'Open it in Your group');
  await shows(page, '.verdict-panel', 'of the lag is on one member, A');
});
