// net.SocketAddress.

import { load } from 'native:loader';
import { canonicalAddress } from 'native:net';
import { codedError, invalidArgValue } from '../internal/errors.js';
import { kClone, kDeserialize } from '../internal/transfer.js';
import { validateObject, validateString, validateUint32 } from '../internal/validators.js';
import { INSPECT, showFields } from '../internal/web-idl/interface.js';
import { toPort } from './arguments.js';

export class SocketAddress {
  #fields;

  static isSocketAddress(value) {
    return typeof value === 'object' && value !== null && #fields in value;
  }

  /** Reads `1.2.3.4:80` or `[::1]:80`, and gives `undefined` for anything else. */
  static parse(input) {
    validateString(input, 'input');
    // Each scheme hides its own default port, so one of the two shows it.
    const [url, other] = ['http', 'https'].map((scheme) =>
      load('url/url.js').URL.parse(`${scheme}://${input}`),
    );
    if (!url) return undefined;
    const family = url.hostname.startsWith('[') ? 'ipv6' : 'ipv4';
    const address = family === 'ipv6' ? url.hostname.slice(1, -1) : url.hostname;
    if (canonicalAddress(address, family === 'ipv6') === undefined) return undefined;
    return new SocketAddress({ address, family, port: Number(url.port || other.port) });
  }

  constructor(options = {}) {
    validateObject(options, 'options');
    const { family: givenFamily = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family = typeof givenFamily === 'string' ? givenFamily.toLowerCase() : givenFamily;
    if (family !== 'ipv4' && family !== 'ipv6') throw invalidArgValue('options.family', givenFamily);
    const isV6 = family === 'ipv6';
    const { address: text = isV6 ? '::' : '127.0.0.1' } = options;
    validateString(text, 'options.address');
    const portNumber = toPort(port, 'options.port');
    validateUint32(flowlabel, 'options.flowlabel');
    const address = canonicalAddress(text, isV6);
    if (address === undefined) throw codedError(Error, 'ERR_INVALID_ADDRESS', 'Invalid socket address');
    this.#fields = { address, port: portNumber, family, flowlabel: isV6 ? flowlabel & 0xfffff : 0 };
  }

  get address() {
    return this.#fields.address;
  }

  get port() {
    return this.#fields.port;
  }

  get family() {
    return this.#fields.family;
  }

  get flowlabel() {
    return this.#fields.flowlabel;
  }

  [kClone]() {
    return { data: this.#fields, deserializeInfo: 'net/socket-address.js:SocketAddress' };
  }

  static [kDeserialize](fields) {
    return new SocketAddress(fields);
  }

  toJSON() {
    return { ...this.#fields };
  }

  [INSPECT](depth, options, inspect) {
    return showFields(this, this.toJSON(), depth, options, inspect);
  }
}
