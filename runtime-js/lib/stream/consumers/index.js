// Reading the whole of a stream or an async iterable.

import { load } from 'native:loader';
import { Buffer } from '../../buffer/buffer.js';

async function blob(stream) {
  const parts = [];
  for await (const chunk of stream) parts.push(chunk);
  return new (load('buffer/blob.js').Blob)(parts);
}

const arrayBuffer = async (stream) => (await blob(stream)).arrayBuffer();

const buffer = async (stream) => Buffer.from(await arrayBuffer(stream));

const bytes = async (stream) => new Uint8Array(await arrayBuffer(stream));

async function text(stream) {
  const decoder = new (load('encoding/index.js').TextDecoder)();
  const parts = [];
  for await (const chunk of stream) {
    parts.push(typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true }));
  }
  return parts.join('') + decoder.decode();
}

const json = async (stream) => JSON.parse(await text(stream));

export default { arrayBuffer, blob, buffer, bytes, text, json };
