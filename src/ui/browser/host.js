// What the page needs from the browser before wasm runs, or that only JavaScript can do. The build puts the glue of
// the `page` and `patterns` modules before it.

const { version, offline } = document.documentElement.dataset;
const early = window.firstScreen;

/** The one loader for lazy files. The single offline file carries them inside itself.
 * @param {string} path @param {RequestInit} options */
async function respond(path, options) {
  if (!offline) return fetch(`${path}?v=${version}`, options);
  const embedded = document.getElementById(`asset:${path}`)?.textContent;
  if (!embedded) return new Response(null, { status: 404 });
  const packed = new Blob([Uint8Array.from(atob(embedded), (character) => character.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream('gzip')));
}

/** Code and its messages have to be of this very release, which the browser checks. A second try goes past the cache.
 * @param {string} path */
function code(path) {
  const integrity = INTEGRITY[path];
  return respond(path, { integrity }).catch(() => respond(path, { integrity, cache: 'reload' }));
}

/** @param {string} path */
const compile = async (path) => WebAssembly.compile(await (await code(path)).arrayBuffer());

/** The page's glue calls this for the rest of the page. */
globalThis.fetchPart = async () =>
  new Response((await code('views.wasm')).body, { headers: { 'content-type': 'application/wasm' } });

/** Runs `load` once, or again after it has failed.
 * @template T @param {() => Promise<T>} load */
function once(load) {
  /** @type {Promise<T> | undefined} */
  let loading;
  return () =>
    (loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    }));
}

const workerParts = once(async () => {
  const [module, source] = await Promise.all([
    compile('keys.wasm'),
    code('keys.js').then((response) => response.text()),
  ]);
  return { module, url: URL.createObjectURL(new Blob([source], { type: 'text/javascript' })) };
});

/** @typedef {{resolve(bytes: Uint8Array): void, reject(error: string): void, progress(share: number): void}} Pending */
/** @type {Map<string, {worker: Worker, pending: Pending[]}>} */
const channels = new Map();

/** @param {string} name */
async function channel(name) {
  const { module, url } = await workerParts().catch(() => Promise.reject('unavailable'));
  const open = channels.get(name);
  if (open) return open;
  const created = { worker: new Worker(url), pending: /** @type {Pending[]} */ ([]) };
  created.worker.onmessage = ({ data }) => {
    if ('progress' in data) created.pending[0]?.progress(data.progress);
    else if (data.bytes) created.pending.shift()?.resolve(data.bytes);
    else if (data.error.startsWith('{')) created.pending.shift()?.reject(data.error);
    else host.cancel(name, data.error);
  };
  created.worker.onerror = (event) => host.cancel(name, event.message);
  created.worker.postMessage(module);
  channels.set(name, created);
  return created;
}

/** @type {{query?: string, answer?: string}} */
let lastMatch = {};

/** The scenario as last saved, for the failure screen. */
let kept = '';

/** The field that had the focus on the first screen. @type {HTMLInputElement | undefined} */
let focused;

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement | null} */ (document.getElementById(id));

/** @param {string} tag */
const catalogue = async (tag) => (await code(`locales/${tag}.ftl`)).text();
const firstCatalogue = catalogue(document.documentElement.lang);

const host = {
  catalogue,

  /** Null if there is no such file. @type {(path: string, afresh: boolean) => Promise<string | null>} */
  async text(path, afresh) {
    const response = await respond(path, afresh ? { cache: 'reload' } : {});
    if (!response.ok && response.status !== 404) throw new Error(response.statusText);
    return response.ok ? response.text() : null;
  },

  /** What was done on the first screen, once no input method is in the middle of a word. */
  async takeOver() {
    const catalogue = await firstCatalogue;
    await early.composed;
    focused = [field('key'), field('value')].find((input) => input === document.activeElement) ?? undefined;
    const typed = { key: field('key')?.value, value: field('value')?.value, noKey: field('no-key')?.checked };
    return JSON.stringify({ ...early, ...typed, catalogue, language: document.documentElement.lang });
  },

  /** @param {boolean} byDefault */
  restoreFocus(byDefault) {
    const input = field(focused?.id ?? 'key');
    if (!input || !(focused || byDefault) || document.activeElement !== document.body) return;
    input.focus({ preventScroll: true });
    input.setSelectionRange(focused?.selectionStart ?? 0, focused?.selectionEnd ?? input.value.length);
  },

  loadPatterns: once(async () => {
    await patternsModule({ module_or_path: await compile('patterns.wasm') });
  }),

  /** The consumers of a group usually ask the same thing one after another. @param {string} query */
  matches(query) {
    if (query !== lastMatch.query) lastMatch = { query, answer: patternsModule.matches(query) };
    return lastMatch.answer;
  },

  /** @type {typeof patternsModule.upgrade} */
  upgradePattern: (...parts) => patternsModule.upgrade(...parts),

  /** @type {(name: string, request: string, file: Blob, progress: (share: number) => void) => Promise<Uint8Array>} */
  async ask(name, request, file, progress) {
    const { worker, pending } = await channel(name);
    worker.postMessage({ request, file });
    return new Promise((resolve, reject) => pending.push({ resolve, reject, progress }));
  },

  /** @type {(name: string, reason: string) => void} */
  cancel(name, reason) {
    channels.get(name)?.worker.terminate();
    channels
      .get(name)
      ?.pending.splice(0)
      .forEach(({ reject }) => reject(reason));
    channels.delete(name);
  },

  /** @type {(name: string, content: BlobPart) => void} */
  download(name, content) {
    const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },

  /** @param {string} text */
  copy: async (text) => navigator.clipboard.writeText(text),

  /** Lets the browser handle input and paint. Unlike a timer, it is not slowed in a hidden tab. */
  breathe: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    }),

  /** Draws the stage's elements through an SVG image, and its canvas on top. */
  async savePicture() {
    const stage = /** @type {HTMLElement} */ (document.querySelector('.stage'));
    const { width, height } = stage.getBoundingClientRect();
    const style = document.createElement('style');
    style.textContent = [...document.styleSheets]
      .flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText))
      .join('');
    const frame = document.createElement('div');
    frame.className = `picture ${document.querySelector('.app')?.className}`;
    frame.style.cssText = `width:${width}px;height:${height}px;font-size:${getComputedStyle(stage).fontSize}`;
    const copy = /** @type {HTMLElement} */ (stage.cloneNode(true));
    // What has been typed or chosen is a property, and only attributes are serialized.
    for (const input of copy.querySelectorAll('input')) input.setAttribute('value', input.value);
    const choices = [...stage.querySelectorAll('option')];
    copy
      .querySelectorAll('option')
      .forEach((option, index) => option.toggleAttribute('selected', choices[index].selected));
    frame.append(style, copy);
    const content = new XMLSerializer().serializeToString(frame);
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${innerWidth}" height="${Math.max(innerHeight, height)}"><foreignObject width="100%" height="100%">${content}</foreignObject></svg>`;
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    const canvas = new OffscreenCanvas(2 * width, 2 * height);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.scale(2, 2);
    context.drawImage(image, 0, 0);
    for (const flights of stage.querySelectorAll('canvas')) context.drawImage(flights, 0, 0, width, height);
    host.download('partition-lab.png', await canvas.convertToBlob());
  },

  /** @type {(name: string, start: number, end: number) => void} */
  measure(name, start, end) {
    performance.clearMeasures(name);
    performance.measure(name, { start, end });
  },

  /** @param {string} scenario */
  keep(scenario) {
    kept = scenario;
  },

  /** Shows the failure screen, which works without wasm.
   * @param {unknown} cause */
  fail(cause) {
    const screen = /** @type {HTMLElement} */ (document.getElementById('failure'));
    const [save, reset] = screen.querySelectorAll('button');
    const storageKey = 'partition-lab.work';
    try {
      kept ||= JSON.parse(sessionStorage.getItem(storageKey) ?? '{}').scenario ?? '';
    } catch {
      // Without storage there is nothing from before this visit to offer.
    }
    /** @type {HTMLElement} */ (screen.querySelector('pre')).textContent ||= String(cause);
    save.hidden = reset.hidden = !kept;
    save.onclick = () => host.download('scenario.json', kept);
    reset.onclick = () => {
      addEventListener('pagehide', () => sessionStorage.removeItem(storageKey));
      location.replace(location.pathname + location.search);
    };
    screen.hidden = false;
    document.getElementById('app')?.setAttribute('hidden', '');
  },

  /** Publishes the script API over one function that takes and gives JSON.
   * @param {(name: string, json: string, file?: Blob) => string | Promise<string>} call */
  expose(call) {
    /** @type {(name: string, input?: unknown, file?: Blob) => any} */
    const run = (name, input, file) => {
      const json = JSON.stringify(input ?? null, (_, value) => (typeof value === 'bigint' ? String(value) : value));
      const result = call(name, json, file);
      return typeof result === 'string' ? JSON.parse(result) : result.then(JSON.parse);
    };
    /** @type {PartitionLab.Api} */
    const api = {
      partition: (input) => run('partition', input),
      whichClient: (input) => run('whichClient', input),
      readDescribe: (text) => run('readDescribe', text),
      assign: (input) => run('assign', input),
      load: (scenario) => run('load', scenario),
      scenario: () => run('scenario'),
      stats: () => run('stats'),
      simulate: (scenario, seconds) => run('simulate', { scenario, seconds }),
      analyzeKeys: (file, options) => run('analyzeKeys', options, file instanceof Blob ? file : undefined),
    };
    window.partitionLab = Object.freeze(api);
  },
};

/** Running out of memory or stack ends the wasm with a trap, which no panic hook sees. @param {unknown} error */
const failOnTrap = (error) =>
  (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) && host.fail(error);
addEventListener('error', (event) => failOnTrap(event.error));
addEventListener('unhandledrejection', (event) => failOnTrap(event.reason));

const module = Promise.all([compile('page.wasm'), firstCatalogue]).then(([module]) => module);
pageModule.default({ module_or_path: module }).catch(host.fail);
