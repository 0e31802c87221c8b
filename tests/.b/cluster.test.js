import assert from 'node:assert/strict';
import { test } from 'node:test';
import { choose, drawer, load, logs, open, press, readJson, saved, set, shows, unfold } from './page.js';

const replicated = {
  version: 2,
  topics: [{ name: 'orders', partitions: 3, replicas: 3 }],
  producers: [{ name: 'producer-1' }],
  groups: [{ name: 'billing', subscription: { topics: ['orders'] }, consumers: [{ name: 'consumer-1' }] }],
};
const skip = (page, hasText) => page.locator('.status-line .wait', { hasText }).first().click();

test('a clean shutdown hands over at once, and the broker leads again after an election', async () => {
  const page = await open();
  await load(page, replicated);
  await press(page, /^Broker 0/);
  await shows(page, '.why', /Coordinates\s*billing/);
  await press(page, 'Shut it down');
  await logs(page, 'Broker 1 now leads orders-0');
  await logs(page, 'Broker 1 now coordinates billing');
  await shows(page, '.why', 'took over its partitions at once');
  await press(page, 'Bring it back');
  await shows(page, '.wait', /imbalance/);
  await press(page, 'Restore preferred leaders now');
  await logs(page, 'Broker 0 now leads orders-0');
});

test('a crash leaves the group without a coordinator, and locks the new process out', async () => {
  const page = await open();
  await load(page, replicated);
  await press(page, 'Pause');
  await press(page, /^Broker 0/);
  await press(page, 'Crash it');
  await press(page, 'Bring it back');
  await shows(page, '.why', 'cannot register');
  await shows(page, '.group', 'No coordinator');
  await press(page, /^billing/);
  await shows(page, '.why', 'Its coordinator, broker 0, has crashed');
  await drawer(page, 'As text', '--describe');
  await shows(page, '.drawer', 'waits and then times out');
  await skip(page, /session/);
  await shows(page, '.why', 'Broker 1 is its coordinator');
  await shows(page, '.drawer', /billing +orders +2/);
});

test('an unclean election waits for the tool', async () => {
  const page = await open();
  const fault = (ms, broker, fault) => [ms, { do: 'broker', broker, fault }];
  const commands = [fault(0, 1, 'shutdown'), fault(0, 2, 'shutdown'), fault(1000, 0, 'stop'), fault(11_000, 1, 'none')];
  await load(page, { ...replicated, commands, atMs: 15_000 });
  await press(page, /^orders-0/);
  await shows(page, '.why', 'An unclean election would take one');
  await press(page, 'Run an unclean election');
  await logs(page, /Broker 1 now leads orders-0.*unclean/);
});

test('a group becomes a share group only under a new id', async () => {
  const page = await open();
  await press(page, /^billing/);
  assert.deepEqual(await page.getByRole('combobox', { name: 'Protocol' }).locator('option').allTextContents(), [
    'classic',
    'consumer (KIP-848)',
  ]);
  await press(page, 'Restart as a share group');
  await shows(page, '.group h2', 'billing-share');
  await shows(page, '.wait', /share.*heartbeat/);
  await choose(page, 'Records a fetch may lock', 'record_limit');
  await choose(page, 'Speed', { label: '5×' });
  await logs(page, 'now shares');
  await press(page, /^. ?consumer-1/);
  await drawer(page, 'As text', 'Code');
  await shows(page, '.code', /share\.acquire\.mode", "record_limit/);
});

test('a group timer beyond the broker’s bound is refused by name', async () => {
  const page = await open();
  await press(page, /^Broker 0/);
  await unfold(page, 'Cluster settings');
  await set(page, 'group.consumer.heartbeat.interval.ms', 1000);
  await shows(page, '[role=alert]', /group\.consumer\.min\.heartbeat\.interval\.ms, which is 5,?000/);
});

test('a file of format 1 opens with what Kafka refuses upgraded', async () => {
  const page = await open();
  await load(page, await readJson('tests/data/frozen/refused-by-kafka-1.json'));
  await shows(page, '.group h2', 'jobs-consumer');
  await logs(page, 'Command 13 of the scenario was refused');
  const scenario = await saved(page);
  assert.deepEqual([scenario.version, scenario.commands.length], [2, 13]);
});
