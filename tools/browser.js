// Starts Chromium for the browser tests and the benchmarks.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** @param {string[]} names */
export function findProgram(names) {
  const candidates = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  return candidates.find(existsSync);
}

export const launch = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? findProgram(['chromium', 'chromium-browser', 'google-chrome']),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
  });
