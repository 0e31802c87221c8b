// What the page needs from the browser before wasm runs, or that only JavaScript can do. The build puts the glue of
// the `page` and `patterns` modules before it.

import { FluentBundle, FluentNumber, FluentResource } from '@fluent/bundle';

const version = document.documentElement.dataset.version;

/** The one loader for lazy assets. The single offline file carries them inside itself.
 * @param {string} path */
async function respond(path) {
  if (document.documentElement.dataset.offline) {
    const embedded = document.getElementById(`asset:${path}`)?.textContent;
    if (!embedded) throw new Error(`404 ${path}`);
    const packed = new Blob([Uint8Array.from(atob(embedded), (character) => character.charCodeAt(0))]);
    return new Response(packed.stream().pipeThrough(new DecompressionStream('gzip')));
  }
  const response = await fetch(`${path}?v=${version}`);
  if (!response.ok) throw new Error(`${response.status} ${path}`);
  return response;
}

/** @param {string} path */
const compile = async (path) => WebAssembly.compile(await (await respond(path)).arrayBuffer());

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
  const [module, source] = await Promise.all([compile('keys.wasm'), host.text('keys.js')]);
  return { module, url: URL.createObjectURL(new Blob([source], { type: 'text/javascript' })) };
});

/** @typedef {{resolve(bytes: Uint8Array): void, reject(error: string): void, progress(share: number): void}} Pending */
/** @type {Map<string, {worker: Worker, pending: Pending[]}>} */
const channels = new Map();

/** @param {string} name */
async function channel(name) {
  const { module, url } = await workerParts();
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

// Fluent's JavaScript build is a tenth the size of its Rust one, since the browser already has the plural rules.
let catalogue = new FluentBundle('en');
/** The variables of the next message. @type {Record<string, string | FluentNumber>} */
let variables = {};

const host = {
  /** @type {(language: string, source: string) => void} */
  useCatalogue(language, source) {
    catalogue = new FluentBundle(language, { useIsolating: false });
    catalogue.addResource(new FluentResource(source));
    document.documentElement.lang = language;
  },

  /** @type {(name: string, value: string | number) => void} */
  setVariable(name, value) {
    variables[name] = typeof value === 'number' ? new FluentNumber(value, { useGrouping: false }) : value;
  },

  /** @param {string} id */
  say(id) {
    const pattern = catalogue.getMessage(id)?.value;
    const errors = pattern ? [] : [new Error('no such message')];
    const text = catalogue.formatPattern(pattern ?? id, variables, errors);
    if (errors.length > 0) console.error(id, ...errors);
    variables = {};
    return text;
  },

  /** @param {string} path */
  text: async (path) => (await respond(path)).text(),

  loadPatterns: once(async () => {
    await patternsModule({ module_or_path: await compile('patterns.wasm') });
  }),

  /** The consumers of a group usually ask the same thing one after another. @param {string} query */
  matches(query) {
    if (query !== lastMatch.query) lastMatch = { query, answer: patternsModule.matches(query) };
    return lastMatch.answer;
  },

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

  /** `FileReader`, unlike `Blob.text()`, honours a byte-order mark.
   * @param {Blob} file */
  readText: (file) =>
    new Promise((resolve, onerror) => {
      const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror });
      reader.readAsText(file);
    }),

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
    frame.append(style, stage.cloneNode(true));
    const content = new XMLSerializer().serializeToString(frame);
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${innerWidth}" height="${Math.max(innerHeight, height)}"><foreignObject width="100%" height="100%">${content}</foreignObject></svg>`;
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
    await image.decode();
    const canvas = new OffscreenCanvas(2 * width, 2 * height);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.scale(2, 2);
    context.drawImage(image, 0, 0);
    context.drawImage(/** @type {HTMLCanvasElement} */ (stage.querySelector('canvas')), 0, 0, width, height);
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

pageModule({ module_or_path: compile('page.wasm') }).catch(host.fail);
