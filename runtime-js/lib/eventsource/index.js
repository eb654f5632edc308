// The EventSource class of the HTML standard, on `fetch`.

import { globalTimers } from 'native:timers';
import { Buffer } from '../buffer/buffer.js';
import { AbortController } from '../events/abort.js';
import { Event } from '../events/event.js';
import { defineEventHandler, EventTarget } from '../events/event-target.js';
import { fetchResource } from '../fetch/fetch.js';
import { DOMException } from '../internal/dom-exception.js';
import { toUSVString } from '../internal/web-idl/arguments.js';
import { defineConstants, defineInterface } from '../internal/web-idl/interface.js';
import { requireArgumentCount, toDictionary } from '../internal/web-idl/undici.js';
import { URL } from '../url/url.js';
import { MessageEvent } from '../worker_threads/message-event.js';
import { EventParser } from './parser.js';

const STATES = { CONNECTING: 0, OPEN: 1, CLOSED: 2 };
const { CONNECTING, OPEN, CLOSED } = STATES;
const DEFAULT_RETRY_MS = 3000;
const LONGEST_RETRY_MS = 2 ** 31 - 1;
const EVENT_STREAM = /^text\/event-stream\s*(;|$)/i;

let hasWarned = false;

export class EventSource extends EventTarget {
  #url;
  #withCredentials;
  #dispatcher;
  #retryDelay;
  #state = CONNECTING;
  #lastId = '';
  #stopper = new AbortController();
  #retryTimer;

  /** @param {{ withCredentials?: boolean, node?: { dispatcher?: object, reconnectionTime?: number } }} [options] */
  constructor(url, options = undefined) {
    super();
    requireArgumentCount(arguments.length, 1, 'EventSource constructor');
    if (!hasWarned) {
      process.emitWarning('EventSource is experimental, expect them to change at any time.', {
        code: 'UNDICI-ES',
      });
    }
    hasWarned = true;
    const { withCredentials, dispatcher, node } = toDictionary(options, 'EventSource constructor');
    this.#url = URL.parse(toUSVString(url));
    if (!this.#url) throw new DOMException('TypeError: Invalid URL', 'SyntaxError');
    this.#withCredentials = Boolean(withCredentials);
    this.#dispatcher = node?.dispatcher ?? dispatcher;
    this.#retryDelay = node?.reconnectionTime ?? DEFAULT_RETRY_MS;
    this.#connect();
  }

  async #connect() {
    const headers = { accept: 'text/event-stream' };
    if (this.#lastId !== '') headers['last-event-id'] = Buffer.from(this.#lastId).toString('latin1');
    const init = { headers, cache: 'no-store', dispatcher: this.#dispatcher, signal: this.#stopper.signal };
    try {
      await this.#listen(await fetchResource(this.#url, init, 2));
    } catch {
      // The standard tells a program no more of a lost connection than the 'error' event below.
    }
    if (this.#state === CLOSED) return;
    this.#state = CONNECTING;
    const delay = Math.min(this.#retryDelay, LONGEST_RETRY_MS);
    this.#retryTimer = globalTimers.setTimeout(() => this.#connect(), delay).unref();
    this.dispatchEvent(new Event('error'));
  }

  async #listen(response) {
    if (this.#state === CLOSED) return;
    if (response.status !== 200 || !EVENT_STREAM.test(response.headers.get('content-type'))) {
      this.close();
      this.dispatchEvent(new Event('error'));
      return;
    }
    const { origin } = new URL(response.url);
    const parser = new EventParser(this.#lastId, {
      onRetry: (delay) => {
        this.#retryDelay = delay;
      },
      onEvent: (type, data, lastEventId) => {
        this.#lastId = lastEventId;
        if (data === undefined || this.#state === CLOSED) return;
        this.dispatchEvent(new MessageEvent(type, { data, origin, lastEventId }));
      },
    });
    this.#state = OPEN;
    this.dispatchEvent(new Event('open'));
    for await (const chunk of response.body) parser.write(chunk);
  }

  close() {
    this.#state = CLOSED;
    globalTimers.clearTimeout(this.#retryTimer);
    this.#stopper.abort();
  }

  get url() {
    return this.#url.href;
  }

  get readyState() {
    return this.#state;
  }

  get withCredentials() {
    return this.#withCredentials;
  }
}

for (const type of ['open', 'message', 'error']) defineEventHandler(EventSource.prototype, type);
defineConstants(EventSource, Object.entries(STATES));
defineInterface(EventSource);
