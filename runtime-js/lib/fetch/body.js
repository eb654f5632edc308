// The body of a request or a response. It only becomes a web stream when a program asks for one.

import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';

const webStreams = () => load('stream/web/index.js').default;
const isDisturbed = (stream) => load('stream/status.js').isDisturbed(stream);

/**
 * @typedef {object} Supply Chunks on demand.
 * @property {() => Promise<Chunk | undefined> | Chunk | undefined} next Nothing at the end.
 * @property {(onFailure: (reason: unknown) => void) => void} [watch] Tells of a failure while nobody reads.
 * @property {(reason: unknown) => unknown} cancel
 */

/** @typedef {Uint8Array | string} Chunk Only an upload takes text. */

const notBytes = () => new TypeError('Received non-Uint8Array chunk');

async function nextBytes(supply) {
  const chunk = await supply.next();
  if (typeof chunk === 'string') throw notBytes();
  return chunk;
}

/** @returns {Supply} */
function supplyOfStream(stream) {
  const reader = stream.getReader();
  return {
    async next() {
      const { done, value } = await reader.read();
      if (done) return undefined;
      if (value instanceof Uint8Array || typeof value === 'string') return value;
      throw notBytes();
    },
    cancel: (reason) => reader.cancel(reason),
  };
}

function supplyOfIterable(iterable) {
  const iterator = iterable[Symbol.asyncIterator]();
  return {
    async next() {
      const { done, value } = await iterator.next();
      if (done) return undefined;
      return value instanceof Uint8Array ? value : Buffer.from(value);
    },
    cancel: (reason) => iterator.return?.(reason),
  };
}

function supplyOfSource(source) {
  if (!(source instanceof Uint8Array)) return supplyOfStream(source.stream());
  const chunks = [source];
  return { next: () => chunks.pop(), cancel() {} };
}

function streamOf(supply) {
  return new (webStreams().ReadableStream)({
    type: 'bytes',
    start(controller) {
      supply.watch?.((reason) => controller.error(reason));
    },
    async pull(controller) {
      let chunk = await nextBytes(supply);
      while (chunk?.length === 0) chunk = await nextBytes(supply);
      if (this.isCancelled) return;
      if (chunk) {
        // The stream takes the memory of what it is given, and a chunk may share that with others.
        controller.enqueue(new Uint8Array(chunk));
      } else {
        controller.close();
        controller.byobRequest?.respond(0);
      }
    },
    async cancel(reason) {
      this.isCancelled = true;
      await supply.cancel(reason);
    },
  });
}

export class Body {
  /** @type {Uint8Array | Blob | undefined} The content, if it can be sent again after a redirect. */
  source;
  /** The same, if the program gave a string or a FormData. */
  given;
  #supply;
  #stream;
  #isTaken = false;

  /** @param {{ source?: Uint8Array | Blob, supply?: Supply, stream?: ReadableStream }} content One of the three. */
  constructor({ source, given, supply, stream }) {
    this.source = source;
    this.given = given;
    this.#supply = supply;
    this.#stream = stream;
  }

  get length() {
    return this.source?.byteLength ?? this.source?.size;
  }

  get stream() {
    if (!this.#stream) {
      this.#stream = streamOf(this.#isTaken ? supplyOfSource(new Uint8Array()) : this.#open());
      if (this.#isTaken) this.#stream.getReader().read();
    }
    return this.#stream;
  }

  get isUsed() {
    return this.#isTaken || (this.#stream !== undefined && isDisturbed(this.#stream));
  }

  get isUnusable() {
    return this.isUsed || Boolean(this.#stream?.locked);
  }

  #open() {
    return this.#supply ?? supplyOfSource(this.source);
  }

  /** Uses the body up. @returns {Supply} */
  take() {
    this.#isTaken = true;
    return this.#stream ? supplyOfStream(this.#stream) : this.#open();
  }

  /** Uses the body up, and gives another with its content. */
  transfer() {
    const supply = this.take();
    return new Body(this.source ? { source: this.source, given: this.given } : { supply });
  }

  clone() {
    if (this.source) return new Body({ source: this.source, given: this.given });
    const [kept, stream] = this.stream.tee();
    this.#stream = kept;
    return new Body({ stream });
  }

  /** @returns {Promise<Buffer>} It may share its memory. */
  async readAll() {
    const supply = this.take();
    const chunks = [];
    for (let chunk = await nextBytes(supply); chunk; chunk = await nextBytes(supply)) chunks.push(chunk);
    return chunks.length === 1 && Buffer.isBuffer(chunks[0]) ? chunks[0] : Buffer.concat(chunks);
  }
}

const textBody = (text, type) => ({ body: new Body({ source: Buffer.from(text), given: text }), type });

/**
 * Takes what a program gives as a body. Objects are known by their tags, since packages bring their own.
 * @returns {{ body: Body, type?: string }}
 */
export function extractBody(value) {
  if (typeof value === 'string') return textBody(value, 'text/plain;charset=UTF-8');
  if (ArrayBuffer.isView(value)) {
    const source = Buffer.from(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    return { body: new Body({ source }) };
  }
  switch (value[Symbol.toStringTag]) {
    case 'ArrayBuffer':
      return extractBody(new Uint8Array(value));
    case 'URLSearchParams':
      return textBody(`${value}`, 'application/x-www-form-urlencoded;charset=UTF-8');
    case 'Blob':
    case 'File':
      return { body: new Body({ source: value }), type: value.type };
    case 'FormData': {
      const { blob, type } = load('fetch/multipart.js').encodeForm(value);
      return { body: new Body({ source: blob, given: value }), type };
    }
  }
  if (typeof value[Symbol.asyncIterator] !== 'function') return extractBody(`${value}`);
  if (value.locked || isDisturbed(value))
    throw new TypeError('Response body object should not be disturbed or locked');
  const isWebStream = value[Symbol.toStringTag] === 'ReadableStream';
  return { body: new Body(isWebStream ? { stream: value } : { supply: supplyOfIterable(value) }) };
}

const decodeText = (bytes) =>
  bytes.toString('utf8', bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);

function decodeForm(bytes, type) {
  if (/^multipart\/form-data\s*(;|$)/i.test(type)) return load('fetch/multipart.js').decodeForm(bytes, type);
  if (!/^application\/x-www-form-urlencoded\s*(;|$)/i.test(type)) {
    throw new TypeError(
      'Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".',
    );
  }
  const form = new (load('fetch/form-data.js').FormData)();
  for (const [name, value] of new URLSearchParams(bytes.toString())) form.append(name, value);
  return form;
}

const DECODERS = {
  arrayBuffer: (bytes) => new Uint8Array(bytes).buffer,
  blob: (bytes, type) => new (load('buffer/blob.js').Blob)([bytes], { type: type.replace(/;\s+/g, ';') }),
  bytes: (bytes) => new Uint8Array(bytes),
  formData: decodeForm,
  json: (bytes) => JSON.parse(decodeText(bytes)),
  text: decodeText,
};

/** Adds what `Request` and `Response` share. `stateOf(instance)` has `body`, which may be null, and `headers`. */
export function addBodyMembers(Class, stateOf) {
  const members = {
    get body() {
      return stateOf(this).body?.stream ?? null;
    },
    get bodyUsed() {
      return stateOf(this).body?.isUsed ?? false;
    },
  };
  for (const [name, decode] of Object.entries(DECODERS)) {
    Object.assign(members, {
      async [name]() {
        const { body, headers } = stateOf(this);
        if (body?.isUnusable) throw new TypeError('Body is unusable: Body has already been read');
        return decode(body ? await body.readAll() : Buffer.alloc(0), headers.get('content-type') ?? '');
      },
    });
  }
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}
