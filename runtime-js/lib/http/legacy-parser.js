// `HTTPParser`, Node's undocumented interface to its parser, which mocking and proxy packages use.

import { close, createParser, execute, finish, listFields, methods } from 'native:http';
import { KEEP_ALIVE, LEAVE_HTTP, READ_BODY, SKIP_BODY, WANTS_UPGRADE } from './parser.js';
import { maxHeaderSize } from './settings.js';

const METHODS = methods();

function sinkOf(parser, isResponse) {
  return {
    fault: undefined,
    onHead(traits, lines, first, second, version) {
      const start = isResponse
        ? [undefined, undefined, first, second]
        : [METHODS.indexOf(first), second, undefined, undefined];
      const upgrade = (traits & WANTS_UPGRADE) !== 0;
      const head = [Math.floor(version / 10), version % 10, listFields(lines), ...start];
      parser[HTTPParser.kOnMessageBegin]?.();
      const answer = parser[HTTPParser.kOnHeadersComplete]?.(...head, upgrade, (traits & KEEP_ALIVE) !== 0);
      if (upgrade || answer === 2) return LEAVE_HTTP;
      return answer === 1 ? SKIP_BODY : READ_BODY;
    },
    onBody(chunk) {
      parser[HTTPParser.kOnBody]?.(chunk);
    },
    onEnd(trailers) {
      if (trailers) parser[HTTPParser.kOnHeaders]?.(listFields(trailers), '');
      parser[HTTPParser.kOnMessageComplete]?.();
    },
    onUpgrade(rest) {
      this.unparsed = rest.length;
    },
    onFault(code, reason, bytesParsed) {
      this.fault = Object.assign(new Error('Parse Error'), { bytesParsed, code, reason });
    },
  };
}

export class HTTPParser {
  static REQUEST = 1;
  static RESPONSE = 2;
  static kOnMessageBegin = 0;
  static kOnHeaders = 1;
  static kOnHeadersComplete = 2;
  static kOnBody = 3;
  static kOnMessageComplete = 4;
  static kOnExecute = 5;
  static kOnTimeout = 6;
  static kLenientNone = 0;
  static kLenientAll = 1023;

  #reader;
  #sink;

  initialize(type, resource, maxSize, leniency) {
    const isResponse = type === HTTPParser.RESPONSE;
    this.#sink = sinkOf(this, isResponse);
    const size = maxSize || maxHeaderSize;
    this.#reader = createParser(isResponse, size, Number.MAX_SAFE_INTEGER, Boolean(leniency), resource);
  }

  /** Gives the number of bytes that were parsed, or an error. */
  execute(bytes) {
    this.#sink.unparsed = 0;
    execute(this.#reader, this.#sink, bytes);
    return this.#sink.fault ?? bytes.byteLength - this.#sink.unparsed;
  }

  finish() {
    return finish(this.#reader, this.#sink) ? undefined : this.#sink.fault;
  }

  close() {
    if (this.#reader) close(this.#reader);
  }

  free() {
    this.close();
  }
}
