// `respondWithFile` and `respondWithFD`. The file is read a piece at a time, as the peer's window allows.

import { load } from 'native:loader';
import { Buffer } from '../buffer/buffer.js';
import fs from '../fs/index.js';
import { invalidArgType, invalidArgValue } from '../internal/errors.js';
import { validateObject } from '../internal/validators.js';
import { http2Error, INTERNAL_ERROR } from './errors.js';
import { completeResponse, copyHeaders, forbidsBody } from './headers.js';

const PIECE_SIZE = 64 * 1024;
const OPTION_TYPES = Object.entries({ offset: 'number', length: 'number', statCheck: 'function' });

class FileResponse {
  #exchange;
  #headers;
  #options;
  #fd;
  #ownsFile = false;

  constructor(exchange, headers, options = {}) {
    validateObject(options, 'options');
    for (const [name, type] of OPTION_TYPES) {
      const value = options[name];
      if (value !== undefined && typeof value !== type) throw invalidArgValue(`options.${name}`, value);
    }
    this.#exchange = exchange;
    this.#options = { ...options };
    this.#headers = copyHeaders(headers);
    const status = completeResponse(this.#headers, options.sendDate ?? true);
    if (forbidsBody(status) || exchange.isHead) throw http2Error('PAYLOAD_FORBIDDEN', status);
  }

  /** A range that is not given starts at the descriptor's own position, and runs to the end. */
  get #range() {
    const { offset = -1, length = -1 } = this.#options;
    return { offset, length };
  }

  sendDescriptor(fd) {
    this.#fd = fd;
    const { offset, length } = this.#range;
    if (!this.#options.statCheck) {
      this.#start(offset, length);
      return;
    }
    fs.fstat(fd, (error, stats) => {
      if (error) this.#exchange.stream.destroy(error);
      else if (this.#passes(stats)) this.#start(offset, length);
    });
  }

  sendPath(path) {
    fs.open(path, 'r', (openError, fd) => {
      if (openError) return this.#refuse(openError);
      this.#fd = fd;
      this.#ownsFile = true;
      fs.fstat(fd, (error, stats) => (error ? this.#refuse(error) : this.#sendOpened(stats)));
    });
  }

  #sendOpened(stats) {
    const { offset, length } = this.#range;
    if (stats.isDirectory()) return this.#refuse(http2Error('SEND_FILE'));
    if (!stats.isFile() && (offset > 0 || length >= 0)) return this.#refuse(http2Error('SEND_FILE_NOSEEK'));
    if (!this.#passes(stats)) return this.#release();
    if (!stats.isFile()) return this.#start(-1, -1);
    const rest = Math.max(stats.size - Math.max(offset, 0), 0);
    const size = length < 0 ? rest : Math.min(length, rest);
    for (const name of Object.keys(this.#headers))
      if (/^content-length$/i.test(name)) delete this.#headers[name];
    this.#headers['content-length'] = size;
    this.#start(offset, size);
  }

  /** `statCheck` may change the headers, turn the file down, or answer by itself. */
  #passes(stats) {
    const exchange = this.#exchange;
    if (exchange.isClosed) return false;
    let verdict = false;
    try {
      verdict = this.#options.statCheck?.call(exchange.stream, stats, this.#headers, this.#range);
    } finally {
      if (verdict === false) this.#release();
    }
    return verdict !== false && !exchange.isClosed && !exchange.sentHeaders;
  }

  #refuse(error) {
    this.#release();
    if (this.#options.onError) this.#options.onError(error);
    else this.#exchange.stream.destroy(error);
  }

  #release() {
    // Nothing was written, so a failure to close loses nothing.
    if (this.#ownsFile) fs.close(this.#fd, () => {});
    this.#ownsFile = false;
  }

  #start(offset, length) {
    const exchange = this.#exchange;
    try {
      exchange.respond(this.#headers, this.#headers, true, Boolean(this.#options.waitForTrailers));
    } catch (error) {
      this.#release();
      exchange.stream.destroy(error);
      return;
    }
    exchange.hasOwnSource = true;
    exchange.stream.end();
    this.#sendFrom(offset < 0 ? null : offset, length < 0 ? Number.POSITIVE_INFINITY : length);
  }

  #sendFrom(position, left) {
    const exchange = this.#exchange;
    if (exchange.isClosed) return this.#release();
    if (left === 0) {
      this.#release();
      return exchange.finishOutput();
    }
    const piece = Buffer.allocUnsafe(Math.min(left, PIECE_SIZE));
    fs.read(this.#fd, piece, 0, piece.length, position, (error, count) => {
      if (error) exchange.stream.close(INTERNAL_ERROR);
      if (exchange.isClosed || count === 0) return this.#sendFrom(position, 0);
      const next = () => this.#sendFrom(position === null ? null : position + count, left - count);
      exchange.write(piece.subarray(0, count), 'buffer', next);
      if (count === left) exchange.endOutput();
    });
  }
}

export function respondWithFile(exchange, path, headers, options) {
  new FileResponse(exchange, headers, options).sendPath(path);
}

export function respondWithFD(exchange, file, headers, options) {
  if (typeof file !== 'number' && !(file instanceof load('fs/promises/file-handle.js').FileHandle)) {
    throw invalidArgType('fd', ['number', 'FileHandle'], file);
  }
  new FileResponse(exchange, headers, options).sendDescriptor(file.fd ?? file);
}
