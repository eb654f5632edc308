// The URLs that `fetch` answers without a network: `data:` and `blob:`.

import { requireBuiltin } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import { Body } from './body.js';
import { HeaderList } from './headers.js';

const DATA_URL = /^data:\s*([^,#]*?)\s*(;\s*base64\s*)?,([^#]*)/i;

const percentDecoded = (text) =>
  text.replace(/%([\da-f]{2})/gi, (_escape, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

function found(source, headers, status = 200, statusText = 'OK') {
  return { status, statusText, headers: HeaderList.fromRaw(headers), body: new Body({ source }) };
}

function mediaType(text) {
  try {
    return `${new (requireBuiltin('util').MIMEType)(text.startsWith(';') ? `text/plain${text}` : text)}`;
  } catch {
    return 'text/plain;charset=US-ASCII';
  }
}

function readData({ url }) {
  try {
    const [, type, isBase64, encoded] = DATA_URL.exec(url.href);
    const content = isBase64 ? atob(percentDecoded(encoded)) : percentDecoded(encoded);
    return found(Buffer.from(content, 'latin1'), ['content-type', mediaType(type)]);
  } catch {
    throw new Error('failed to fetch the data URL');
  }
}

function readBlob({ url, method, headers }) {
  const blob = url.search ? undefined : requireBuiltin('buffer').resolveObjectURL(url.href);
  if (!blob || method !== 'GET') throw new Error('invalid method');
  const describe = ({ size }) => ['content-length', `${size}`, 'content-type', blob.type];
  if (!headers.has('range')) return found(blob, describe(blob));

  const [, from, to] = /^bytes\s*=\s*(\d*)\s*-\s*(\d*)$/.exec(headers.get('range')) ?? [];
  const start = from ? Number(from) : Math.max(blob.size - to, 0);
  const last = from && to ? Math.min(Number(to), blob.size - 1) : blob.size - 1;
  if (!(start <= last)) throw new Error('failed to fetch the data URL');
  const part = blob.slice(start, last + 1, blob.type);
  return found(
    part,
    [...describe(part), 'content-range', `bytes ${start}-${last}/${blob.size}`],
    206,
    'Partial Content',
  );
}

export function readLocal(request) {
  if (request.url.protocol === 'data:') return readData(request);
  if (request.url.protocol === 'blob:') return readBlob(request);
  if (request.url.protocol === 'about:') throw new Error('about scheme is not supported');
  throw new Error(request.url.protocol === 'file:' ? 'not implemented... yet...' : 'unknown scheme');
}
