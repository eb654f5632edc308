// What HTTP/2 tells those who watch: `diagnostics_channel`, `perf_hooks` and `NODE_DEBUG`.

import { load } from 'native:loader';
import { activeChannels } from '../diagnostics_channel/active.js';
import { entryRecorders, startEntry } from '../perf_hooks/node-entries.js';

/** Without `NODE_DEBUG` there is no log, and `util` stays unloaded. */
export const debug = process.env.NODE_DEBUG ? load('util/debuglog.js').debuglog('http2') : undefined;

/** Callers on a hot path look at `activeChannels.size` first. */
export function publish(exchange, topic, details) {
  const name = `http2.${exchange.connection.side}.stream.${topic}`;
  activeChannels.get(name)?.publish({ stream: exchange.stream, ...details });
}

export class SessionTiming {
  #finish = startEntry('http2', 'Http2Session');
  pingRTT = 0;
  streamCount = 0;
  maxConcurrentStreams = 0;
  totalStreamDuration = 0;

  /** Nothing, unless an observer wants the entries. */
  static start() {
    return entryRecorders.has('http2') ? new SessionTiming() : undefined;
  }

  report({ socket, native, side }) {
    const { pingRTT, streamCount, maxConcurrentStreams } = this;
    const [framesReceived, framesSent] = native.frameCounts();
    this.#finish({
      bytesRead: socket.bytesRead,
      bytesWritten: socket.bytesWritten,
      framesReceived,
      framesSent,
      maxConcurrentStreams,
      pingRTT,
      streamAverageDuration: streamCount > 0 ? this.totalStreamDuration / streamCount : 0,
      streamCount,
      type: side,
    });
  }
}

export class StreamTiming {
  #finish = startEntry('http2', 'Http2Stream');
  #start = performance.now();
  #session;
  #detail;

  constructor({ id, connection }) {
    const times = { timeToFirstByte: 0, timeToFirstByteSent: 0, timeToFirstHeader: 0 };
    this.#detail = { bytesRead: 0, bytesWritten: 0, id, ...times };
    this.#session = connection.timing;
    if (!this.#session) return;
    this.#session.streamCount++;
    this.#session.maxConcurrentStreams = Math.max(
      this.#session.maxConcurrentStreams,
      connection.exchanges.size,
    );
  }

  noteHeaders() {
    this.#detail.timeToFirstHeader ||= performance.now() - this.#start;
  }

  noteRead(size) {
    this.#detail.timeToFirstByte ||= performance.now() - this.#start;
    this.#detail.bytesRead += size;
  }

  noteWrite(size) {
    this.#detail.timeToFirstByteSent ||= performance.now() - this.#start;
    this.#detail.bytesWritten += size;
  }

  report() {
    if (this.#session) this.#session.totalStreamDuration += performance.now() - this.#start;
    this.#finish?.(this.#detail);
  }
}
