// Runs inside index.html, before the first paint. It picks the language of the first screen, hides that screen if
// something else is about to open, and holds on to what is done there until the wasm takes over.

const app = /** @type {HTMLElement} */ (document.getElementById('app'));
const query = new URLSearchParams(location.search);

/** @param {'localStorage' | 'sessionStorage'} storage @param {string} name */
function stored(storage, name) {
  try {
    return window[storage].getItem(`partition-lab.${name}`);
  } catch {
    return null;
  }
}

const screens = [...document.querySelectorAll('template')];
const tags = [document.documentElement.lang, ...screens.map((screen) => screen.lang)];
const wishes = [query.get('lang'), stored('localStorage', 'language'), ...navigator.languages];
const known = wishes.map((wish) => tags.find((tag) => tag.slice(0, 2) === wish?.slice(0, 2).toLowerCase()));
document.documentElement.lang = known.find(Boolean) ?? tags[0];
const translated = screens.find((screen) => screen.lang === document.documentElement.lang);
if (translated) app.replaceChildren(translated.content);

const isOpening = Boolean(location.hash || stored('sessionStorage', 'work'));
if (isOpening) app.querySelector('.playground')?.remove();
app.querySelector('.opening')?.toggleAttribute('hidden', !isOpening);
if ((query.get('embed') ?? '0') !== '0') app.querySelectorAll('.top > :not(h1)').forEach((part) => part.remove());

window.firstScreen = { isOpening, submitted: false };
const shown = app.firstElementChild;
shown?.classList.add('early');
shown?.addEventListener('submit', (event) => {
  event.preventDefault();
  window.firstScreen.submitted = true;
});
// The working that is shown belongs to the key that was filled in.
shown?.addEventListener('input', () => shown.classList.add('outdated'));
shown?.addEventListener('compositionstart', () => {
  window.firstScreen.composed = new Promise((resolve) => shown.addEventListener('compositionend', resolve));
});
