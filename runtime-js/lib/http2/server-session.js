// `ServerHttp2Session`, which can also tell a client of other services and origins.

import { invalidCharacter } from '../http/errors.js';
import { invalidArgType, outOfRange } from '../internal/errors.js';
import { validateString } from '../internal/validators.js';
import { URL } from '../url/url.js';
import { http2Error } from './errors.js';
import { acceptRequest } from './server-stream.js';
import { Http2Session, usable } from './session.js';

const SERVER = { side: 'server', acceptStream: acceptRequest };
/** The payload of the smallest frame that every peer takes, less the length of an origin. */
const MAX_TEXT_SIZE = 16382;
const LENGTH_SIZE = 2;
const QUOTABLE = /^[\t\x20-\x5b\x5d-\x7e\x80-\xff]*$/;

const originIn = (given) => (typeof given === 'string' ? new URL(given).origin : given?.origin);

export class ServerHttp2Session extends Http2Session {
  #server;

  constructor(duplex, options, server) {
    super(SERVER, duplex, options);
    this.#server = server;
  }

  get server() {
    return this.#server;
  }

  altsvc(alt, originOrStream) {
    const connection = usable(this);
    validateString(alt, 'alt');
    if (!QUOTABLE.test(alt)) throw invalidCharacter('alt');
    const id = typeof originOrStream === 'number' ? originOrStream : 0;
    const origin = typeof originOrStream === 'number' ? '' : originIn(originOrStream);
    if (typeof originOrStream === 'number') {
      if (id === 0 || id >>> 0 !== id) throw outOfRange('originOrStream', `> 0 && < ${2 ** 32}`, id);
    } else if (typeof origin !== 'string') {
      throw invalidArgType('originOrStream', ['string', 'number', 'URL', 'object'], originOrStream);
    } else if (origin === 'null' || origin === '') {
      throw http2Error('ALTSVC_INVALID_ORIGIN');
    }
    if (alt.length + origin.length > MAX_TEXT_SIZE) throw http2Error('ALTSVC_LENGTH');
    connection.whenOpen(() => connection.native.altsvc(id | 0, origin, alt));
  }

  origin(...given) {
    const connection = usable(this);
    const origins = given.map((item) => {
      const origin = typeof item === 'string' || typeof item === 'object' ? originIn(item) : item;
      validateString(origin, 'origin');
      if (origin === 'null') throw http2Error('INVALID_ORIGIN');
      return origin;
    });
    const size = origins.reduce((total, origin) => total + LENGTH_SIZE + origin.length, 0);
    if (size > MAX_TEXT_SIZE + LENGTH_SIZE) throw http2Error('ORIGIN_LENGTH');
    if (origins.length > 0) connection.whenOpen(() => connection.native.origins(origins));
  }
}
