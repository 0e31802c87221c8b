import js from '@eslint/js';
import globals from 'globals';

const glue = { pageModule: 'readonly', patternsModule: 'readonly', keysModule: 'readonly', INTEGRITY: 'readonly' };

export default [
  { ignores: ['dist/', 'target/'] },
  js.configs.recommended,
  { files: ['src/**'], languageOptions: { globals: { ...globals.browser, ...globals.worker, ...glue } } },
  { ignores: ['src/**'], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
];
