// The pages of the `render` example.

import { PassThrough } from 'node:stream';
import { products } from 'shop';
import { createElement as h, Suspense, use } from 'react';
import { renderToPipeableStream, renderToString } from 'react-dom/server';

/** @typedef {{ name: string, cents: number }} Product */

/** @param {{ items: Product[] }} props */
function List({ items }) {
  const row = ({ name, cents }) => h('li', { key: name }, `${name}: ${(cents / 100).toFixed(2)}`);
  return h('ul', null, items.map(row));
}

/** @param {{ items: Promise<Product[]> }} props */
function LateList({ items }) {
  return h(List, { items: use(items) });
}

/** @param {{ shelf: string, children: import('react').ReactNode }} props */
function Page({ shelf, children }) {
  return h('html', null, h('body', null, h('h1', null, shelf), children));
}

/**
 * @param {string} shelf
 * @returns {Promise<string>}
 */
export async function whole(shelf) {
  return renderToString(h(Page, { shelf }, h(List, { items: await products(shelf) })));
}

/**
 * Sends the shell at once, and the list when the database has answered.
 * @param {string} shelf
 * @param {AbortSignal} signal
 * @returns {PassThrough}
 */
export function streamed(shelf, signal) {
  const body = new PassThrough();
  const list = h(Suspense, { fallback: 'Loading' }, h(LateList, { items: products(shelf) }));
  const rendering = renderToPipeableStream(h(Page, { shelf }, list), {
    onShellReady: () => rendering.pipe(body),
    onShellError: (error) => body.destroy(error),
    onError(error) {
      if (!signal.aborted) console.error(error);
    },
  });
  signal.addEventListener('abort', () => {
    console.log(`stopped rendering ${shelf}`);
    rendering.abort();
  });
  return body;
}
